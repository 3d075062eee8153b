/** A file's numbers, in the form that a plan takes. */
import { Float16Array } from "@petamoriken/float16";
import type { HostArray } from "../../../runtime/plan.ts";
import type { Precision } from "../../../runtime/program.ts";
import { productOf } from "../../math/number-theory.ts";
import type { Floats, StoredArray } from "../files/arrays/stored-array.ts";
import type { Block } from "./blocks.ts";

const floatsOf = (precision: Precision) => (precision === "f64" ? Float64Array : Float32Array);

/** Reads a block of `array` in the form that the plan takes. `spare` is reused, and must be large enough. */
export function readBlock(
  precision: Precision,
  complex: boolean,
  array: StoredArray,
  block: Omit<Block, "free">,
  spare?: Floats,
): Floats {
  const elements = productOf(block.shape);
  const scalars = elements * (complex ? 2 : 1);
  const values = spare?.subarray(0, scalars) ?? new (floatsOf(precision))(scalars);
  const promoted = complex && !array.complex;
  block.fill(promoted ? values.subarray(0, elements) : values);
  // Real values become complex in place, from the end so that none is overwritten before it is read.
  for (let index = promoted ? elements - 1 : -1; index >= 0; index--) {
    values[2 * index] = values[index];
    values[2 * index + 1] = 0;
  }
  return values;
}

/** The numbers in the bytes of a plan's result. Halves are widened to single precision. */
export function floatsIn(precision: Precision, { buffer, byteOffset, byteLength }: ArrayBufferView): Floats {
  const Stored = (precision === "f16" ? Float16Array : floatsOf(precision)) as Float32ArrayConstructor;
  const values = new Stored(buffer as ArrayBuffer, byteOffset, byteLength / Stored.BYTES_PER_ELEMENT);
  return precision === "f16" ? Float32Array.from(values) : values;
}

export const stored = (precision: Precision, values: Floats): HostArray =>
  precision === "f16" ? new Uint16Array(new Float16Array(values).buffer) : values;
