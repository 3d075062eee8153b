/** Moves slabs through the GPU a piece at a time, so that neither the staging nor the result is ever whole in memory. */

import { Float16Array } from "@petamoriken/float16";
import { bytesOf, submit, upload } from "../../../runtime/device/gpu.ts";
import { createMemory } from "../../../runtime/device/memory.ts";
import { readBuffer } from "../../../runtime/device/read.ts";
import type { ConvolutionPlan, HostArray, Plan } from "../../../runtime/plan.ts";
import type { Precision } from "../../../runtime/program.ts";
import { productOf } from "../../math/number-theory.ts";
import { type Floats, readRows, type StoredArray } from "../files/arrays/stored-array.ts";
import type { Slab } from "./blocks.ts";

const PIECE_BYTES = 2 ** 25;
/** Dawn reuses its staging memory only for small writes, which makes them several times as fast. */
const WRITE_BYTES = 2 ** 21;

const floatsOf = (precision: Precision) => (precision === "f64" ? Float64Array : Float32Array);

/** Reads elements of `array` into the form that a port takes. `spare` is reused if it is large enough. */
function hostData(
  precision: Precision,
  complex: boolean,
  array: StoredArray,
  slab: Omit<Slab, "free">,
  spare?: Floats,
): Floats {
  const scalars = slab.elements * (complex ? 2 : 1);
  const values = spare?.subarray(0, scalars) ?? new (floatsOf(precision))(scalars);
  const promoted = complex && !array.complex;
  slab.fill(promoted ? values.subarray(0, slab.elements) : values);
  for (let index = promoted ? slab.elements - 1 : -1; index >= 0; index--) {
    values[2 * index] = values[index];
    values[2 * index + 1] = 0;
  }
  return values;
}

const stored = (precision: Precision, values: Floats): HostArray =>
  precision === "f16" ? new Uint16Array(new Float16Array(values).buffer) : values;

export function setKernelFrom(plan: Plan, kernel: StoredArray): Promise<void> {
  const { precision, kernel: port } = plan.program;
  const whole = { elements: productOf(kernel.shape), fill: (out: Floats) => readRows(kernel, 0, 0, out) };
  return (plan as ConvolutionPlan).setKernel(
    stored(precision, hostData(precision, Boolean(port?.complex), kernel, whole)),
  );
}

export interface Receiver {
  /** Half-precision results come widened to single. */
  values(piece: Floats): void;
  /** The fraction of all uploads and read-backs that is done. */
  progress(fraction: number): void;
}

export async function convey(plan: Plan, array: StoredArray, slabs: Slab[], receiver: Receiver): Promise<void> {
  const { device, program } = plan;
  const { precision } = program;
  const sizes = slabs.map(({ free }) => plan.sizes(free));
  const total = sizes.reduce((sum, { inputBytes, outputBytes }) => sum + inputBytes + outputBytes, 0);
  let moved = 0;
  const advance = (bytes: number): void => {
    moved += bytes;
    receiver.progress(moved / total);
  };
  const memory = createMemory(device);
  let input!: GPUBuffer;
  let output!: GPUBuffer;

  async function uploadInput(bytes: Uint8Array): Promise<void> {
    for (let at = 0; at < bytes.length; at += WRITE_BYTES) {
      const piece = bytes.subarray(at, at + WRITE_BYTES);
      await memory.guard(() => upload(device, input, piece, at));
      await device.queue.onSubmittedWorkDone();
      advance(piece.length);
    }
  }

  async function download(scalars: number): Promise<void> {
    const Stored = precision === "f16" ? Float16Array : floatsOf(precision);
    const bytes = scalars * Stored.BYTES_PER_ELEMENT;
    for (let at = 0; at < bytes; at += PIECE_BYTES) {
      const piece = await readBuffer(device, output, at, Math.min(PIECE_BYTES, bytes - at));
      receiver.values(
        precision === "f16" ? Float32Array.from(new Float16Array(piece)) : new (floatsOf(precision))(piece),
      );
      advance(piece.byteLength);
    }
  }

  try {
    await memory.guard(() => {
      input = memory.allocate(sizes[0].inputBytes);
      output = memory.allocate(sizes[0].outputBytes);
    });
    let values: Floats | undefined;
    for (const [index, slab] of slabs.entries()) {
      const bound = plan.bind({ input, output, ...slab.free });
      await bound.ready;
      const data = hostData(precision, Boolean(program.input?.complex), array, slab, values);
      values ??= data;
      await uploadInput(bytesOf(stored(precision, data)));
      await memory.guard(() => submit(device, bound.encode));
      await download(productOf(sizes[index].outputShape) * (program.output.complex ? 2 : 1));
      bound.destroy();
    }
  } finally {
    memory.free();
  }
}
