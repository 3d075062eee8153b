/** Where a port's elements lie in a host array, and whether an array fits that layout. All sizes count bytes. */
import { arrayTypeOf, extentOf, type Job, type Operand } from "../binding/job.ts";
import { kindOf } from "../checks.ts";
import { bytesOf } from "../device/gpu.ts";
import { DataError } from "../errors.ts";
import type { HostArray } from "../plan.ts";
import type { Program } from "../program.ts";

/** f16 and u8 may also come in these arrays, which hold the same bytes. */
export const OTHER_ARRAY_TYPES: Record<string, string> = { f16: "Float16Array", u8: "Uint8ClampedArray" };

export interface HostLayout {
  operand: Operand;
  /** The elements lie in runs of this many adjacent bytes. */
  runBytes: number;
  /** The axes that step from run to run, the largest stride first. There are none if the layout has no gaps. */
  axes: [size: number, stride: number][];
  /** The length up to the end of the last element. */
  needed: number;
  /** The lengths that an array may have. Absent if the descriptor gives gaps or an offset: then it may be longer. */
  lengths?: number[];
}

/** The layout of an array that its elements fill. There is none for one with gaps or an offset, or one that serves in place. */
export function packedLayoutOf({ inPlace }: Program, job: Job<unknown>, operand: Operand): HostLayout | undefined {
  const [, needed] = extentOf(operand, 0, job.entries);
  const isPacked = needed === operand.shape.reduce((product, size) => product * size, operand.elementBytes);
  return isPacked && !inPlace ? { operand, runBytes: needed, axes: [], needed, lengths: [needed] } : undefined;
}

export function checkArrayType({ precision }: Program, { name, port }: Operand, value: unknown): HostArray {
  const wanted = arrayTypeOf(precision, port).name;
  const kind = kindOf(value);
  const format = port.type ?? precision;
  if (kind === wanted || kind === OTHER_ARRAY_TYPES[format]) return value as HostArray;
  throw new DataError(
    `${name} is ${kind}: pass a ${wanted} for ${format}${kind === "GPUBuffer" ? ", or use bind()" : ""}.`,
  );
}

/** Checks an array's type and length, and returns its bytes. */
export function checkArray(program: Program, { operand, needed, lengths }: HostLayout, value: unknown): Uint8Array {
  const { name, shape, port } = operand;
  const array = checkArrayType(program, operand, value);
  const fits = lengths ? lengths.includes(array.byteLength) : array.byteLength >= needed;
  if (!fits) {
    const wanted = `${port.complex ? "complex" : "real"} data of shape [${shape}]`;
    const counts = (lengths ?? [needed]).map((bytes) => bytes / (array as Float32Array).BYTES_PER_ELEMENT);
    throw new DataError(`${name} has length ${array.length}, but ${wanted} needs ${counts.join(" or, padded, ")}.`);
  }
  return bytesOf(array);
}
