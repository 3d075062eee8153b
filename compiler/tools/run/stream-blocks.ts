/** Moves blocks through a plan a piece at a time, so that neither the staging nor the result is ever whole in memory. */

import { setImmediate } from "node:timers/promises";
import { scalarBytes } from "../../../runtime/binding/job.ts";
import type { CpuPlan } from "../../../runtime/cpu/plan.ts";
import type { ConvolutionPlan, Plan } from "../../../runtime/plan.ts";
import type { Port } from "../../../runtime/program.ts";
import {
  isInSafeRange,
  isTooWideToScale,
  restoreScale,
  type Scaling,
  scaleIntoRange,
} from "../../api/arrays/f32-range.ts";
import type { Problem } from "../../descriptor/problem.ts";
import { resolve } from "../../descriptor/resolve.ts";
import { productOf } from "../../math/number-theory.ts";
import { type Floats, readLine, readRows, type StoredArray } from "../files/arrays/stored-array.ts";
import { floatsIn, readBlock, stored } from "./block-values.ts";
import type { Block } from "./blocks.ts";
import { carrierOf } from "./carriers.ts";

const PIECE_BYTES = 2 ** 25;

/** Whether some block of an STFT in f32 spans more than any one scale can bring into the kernels' accurate range. */
export function needsDoubles(problem: Problem, array: StoredArray, blocks: Block[]): boolean {
  if (problem.precision !== "f32" || problem.task.kind !== "shortTime" || Object.keys(problem.hooks).length > 0)
    return false;
  const { complex } = problem.input;
  let spare: Floats | undefined;
  for (const block of blocks) {
    const data = readBlock("f32", complex, array, block, spare);
    if (!isInSafeRange(problem, data) && isTooWideToScale(problem, { data, shape: block.shape, complex })) return true;
    spare ??= data;
  }
  return false;
}

/** Resolves to the scaling that the kernel was given, if it needed one. */
async function setKernelFrom(
  plan: Plan | CpuPlan,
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
  /** Half-precision results come widened to single. A piece lasts only for this call. */
  values(piece: Floats): void;
  /** The fraction of all uploads and read-backs that is done. */
  progress(fraction: number): void;
}

export async function streamBlocks(plan: Plan | CpuPlan, source: Source, receiver: Receiver): Promise<void> {
  const { program } = plan;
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
  using carrier = carrierOf(plan);

  async function download(shape: number[], inputScaling?: Scaling, kept = productOf(shape)): Promise<void> {
    const { complex } = program.ports.output;
    const scalars = kept * (complex ? 2 : 1);
    const bytes = scalars * scalarBytes(precision);
    for (let at = 0; at < bytes; at += PIECE_BYTES) {
      const piece = await carrier.read(at, Math.min(PIECE_BYTES, bytes - at));
      const data = floatsIn(precision, piece);
      restoreScale(problem, { data, shape, complex }, [inputScaling, kernelScaling], at / scalarBytes(precision));
      receiver.values(data);
      advance(piece.byteLength);
      // The CPU never waits, so this is when Ctrl-C is heard.
      await setImmediate();
    }
  }

  let values: Floats | undefined;
  for (const [index, block] of blocks.entries()) {
    const needsKernel = index === 0 || block.kernelLine !== blocks[index - 1].kernelLine;
    if (source.kernel && needsKernel)
      kernelScaling = await setKernelFrom(plan, problem, source.kernel, block.kernelLine);
    const { complex } = problem.input;
    const data = readBlock(precision, complex, source.input, block, (await carrier.open(block.free)) ?? values);
    values ??= data;
    const array = { data, shape: block.shape, complex };
    const scaling = isInSafeRange(problem, data) ? undefined : scaleIntoRange(problem, array);
    await carrier.transform(stored(precision, data), advance);
    await download([...sizes[index].outputShape], scaling, block.kept);
  }
  // Results that were not kept were not read back.
  if (moved < total) receiver.progress(1);
}
