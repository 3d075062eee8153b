/** Moves blocks through the GPU a piece at a time, so that neither the staging nor the result is ever whole in memory. */

import { Float16Array } from "@petamoriken/float16";
import { createAllocator } from "../../../runtime/device/allocator.ts";
import { bytesOf, submit, upload } from "../../../runtime/device/gpu.ts";
import { readBuffer } from "../../../runtime/device/read.ts";
import type { ConvolutionPlan, Plan } from "../../../runtime/plan.ts";
import type { Port } from "../../../runtime/program.ts";
import { isTooWideToScale, restoreScale, type Scaling, scaleIntoRange } from "../../api/arrays/f32-range.ts";
import type { Problem } from "../../descriptor/problem.ts";
import { resolve } from "../../descriptor/resolve.ts";
import { productOf } from "../../math/number-theory.ts";
import { type Floats, readLine, readRows, type StoredArray } from "../files/arrays/stored-array.ts";
import { floatsOf, readBlock, stored } from "./block-values.ts";
import type { Block } from "./blocks.ts";

const PIECE_BYTES = 2 ** 25;
/** Dawn reuses its staging memory only for small writes, which makes them several times as fast. */
const WRITE_BYTES = 2 ** 21;

/** Whether some block of an STFT in f32 spans more than any one scale can bring into the kernels' accurate range. */
export function needsDoubles(problem: Problem, array: StoredArray, blocks: Block[]): boolean {
  if (problem.precision !== "f32" || problem.task.kind !== "shortTime" || Object.keys(problem.hooks).length > 0)
    return false;
  const { complex } = problem.input;
  let spare: Floats | undefined;
  for (const block of blocks) {
    const data = readBlock("f32", complex, array, block, spare);
    if (isTooWideToScale(problem, { data, shape: block.shape, complex })) return true;
    spare ??= data;
  }
  return false;
}

/** Resolves to the scaling that the kernel was given, if it needed one. */
async function setKernelFrom(
  plan: Plan,
  problem: Problem,
  kernel: StoredArray,
  line?: number,
): Promise<Scaling | undefined> {
  const { precision } = plan.program;
  const port = plan.program.ports.kernel;
  const { shape, complex } = port as Port & { shape: number[] };
  const fill = (out: Floats): void =>
    line === undefined ? readRows(kernel, 0, 0, out) : readLine(kernel, line, 0, out);
  const data = readBlock(precision, complex, kernel, { shape, fill });
  const scaling = scaleIntoRange(problem, { data, shape, complex });
  await (plan as ConvolutionPlan).setKernel(stored(precision, data));
  return scaling;
}

export interface Source {
  input: StoredArray;
  kernel?: StoredArray;
  blocks: Block[];
}

export interface Receiver {
  /** Half-precision results come widened to single. */
  values(piece: Floats): void;
  /** The fraction of all uploads and read-backs that is done. */
  progress(fraction: number): void;
}

export async function streamThroughGpu(plan: Plan, source: Source, receiver: Receiver): Promise<void> {
  const { device, program } = plan;
  const { precision } = program;
  const { blocks } = source;
  const problem = resolve(program.descriptor);
  let kernelScaling: Scaling | undefined;
  const sizes = blocks.map(({ free }) => plan.sizes(free));
  const total = sizes.reduce((sum, { inputBytes, outputBytes }) => sum + inputBytes + outputBytes, 0);
  let moved = 0;
  const advance = (bytes: number): void => {
    moved += bytes;
    receiver.progress(moved / total);
  };
  const memory = createAllocator(device);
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

  async function download(shape: number[], inputScaling?: Scaling, kept = productOf(shape)): Promise<void> {
    const { complex } = program.ports.output;
    const scalars = kept * (complex ? 2 : 1);
    const Stored = precision === "f16" ? Float16Array : floatsOf(precision);
    const bytes = scalars * Stored.BYTES_PER_ELEMENT;
    for (let at = 0; at < bytes; at += PIECE_BYTES) {
      const piece = await readBuffer(device, output, at, Math.min(PIECE_BYTES, bytes - at));
      const data = precision === "f16" ? Float32Array.from(new Float16Array(piece)) : new (floatsOf(precision))(piece);
      restoreScale(problem, { data, shape, complex }, [inputScaling, kernelScaling], at / Stored.BYTES_PER_ELEMENT);
      receiver.values(data);
      advance(piece.byteLength);
    }
  }

  try {
    await memory.guard(() => {
      input = memory.allocate(sizes[0].inputBytes);
      output = memory.allocate(sizes[0].outputBytes);
    });
    let values: Floats | undefined;
    for (const [index, block] of blocks.entries()) {
      const needsKernel = index === 0 || block.kernelLine !== blocks[index - 1].kernelLine;
      if (source.kernel && needsKernel)
        kernelScaling = await setKernelFrom(plan, problem, source.kernel, block.kernelLine);
      const bound = plan.bind({ input, output, ...block.free });
      await bound.ready;
      const { complex } = problem.input;
      const data = readBlock(precision, complex, source.input, block, values);
      const scaling = scaleIntoRange(problem, { data, shape: block.shape, complex });
      values ??= data;
      await uploadInput(bytesOf(stored(precision, data)));
      await memory.guard(() => submit(device, bound.encode));
      await download([...sizes[index].outputShape], scaling, block.kept);
      bound.destroy();
    }
    // Results that were not kept were not read back.
    if (moved < total) receiver.progress(1);
  } finally {
    memory.free();
  }
}
