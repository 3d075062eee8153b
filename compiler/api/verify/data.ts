/** What a check feeds to a plan, and which parts of the job it looks at. */

import { arrayTypeOf, scalarBytes } from "../../../runtime/binding/job.ts";
import { readBuffer } from "../../../runtime/device/read.ts";
import { StateError } from "../../../runtime/errors.ts";
import type { ConvolutionPlan, FreeSizes, HostArray } from "../../../runtime/plan.ts";
import type { Port, Program } from "../../../runtime/program.ts";
import { axesOf, broadcastAxesOf, type Problem } from "../../descriptor/problem.ts";
import { packedStrides } from "../../math/sizes.ts";
import { sizeOf } from "../../reference/index.ts";
import { seededRandom } from "../../reference/random.ts";
import { type ArrayLayout, fill, type Snapshot } from "./layout.ts";

/** A relative error means little over fewer values than this, so a tiny transform is run several times. */
const ENOUGH_VALUES = 128;
const MOST_BLOCKS = 512;
const SMALLEST_NORMAL_HALF = 2 ** -14;

/** Uniform in plus or minus `amplitude`. A shader may flush subnormal halves, so f16 gets none. */
export function noise({ precision }: Problem, seed: number, amplitude = 1): () => number {
  const random = seededRandom(seed);
  return () => {
    const value = amplitude * (2 * random() - 1);
    return precision === "f16" && Math.abs(value) < SMALLEST_NORMAL_HALF ? 0 : value;
  };
}

/** For f16 and texture outputs, which have little range: the input amplitude that gives results near 1. */
export function amplitudeFor({ task, scale, precision, output }: Problem): number {
  if (precision !== "f16" && !output.texture) return 1;
  const terms =
    task.kind === "shortTime"
      ? task.frame
      : task.kind === "convolution"
        ? sizeOf(task.axes.map(({ axis }) => task.kernelShape?.[axis] ?? 1))
        : sizeOf(task.axes.map(({ length }) => (task.kind === "trigonometric" ? 2 * length : length)));
  return Math.min(1 / (scale * Math.sqrt(terms)), 2 ** 10);
}

/** Sizes for the null axes that the caller leaves open: an odd batch, and several frames. */
export function defaultFreeSizes({ parameters: { batch, length }, task }: Problem): FreeSizes {
  const step = task.kind === "shortTime" && !task.inverse ? task.hop : 1;
  return { batch: batch && Math.min(5, batch[1]), length: length && Math.min(length[0] + 10 * step + 1, length[1]) };
}

export function kernelLayoutOf({ task, precision, input }: Problem): ArrayLayout | undefined {
  const shape = task.kind === "convolution" && task.kernelShape;
  if (!shape) return undefined;
  const strides = packedStrides(shape) as number[];
  return { precision, shape, strides, offset: 0, complex: input.complex, planar: false, pairs: false };
}

/** A random kernel, or the one that a plan holds. */
export async function kernelOf(layout: ArrayLayout, source: ConvolutionPlan | (() => number)): Promise<Snapshot> {
  const elementBytes = scalarBytes(layout.precision) * (layout.complex ? 2 : 1);
  const bytes = sizeOf(layout.shape) * elementBytes;
  const snapshotOf = (buffer: ArrayBufferLike): Snapshot => ({ origin: 0, planes: [new DataView(buffer)] });
  if (typeof source === "function") {
    const snapshot = snapshotOf(new ArrayBuffer(bytes));
    fill(layout, snapshot, source);
    return snapshot;
  }
  const { kernel, device } = source;
  if (!kernel) throw new StateError("This convolution has no kernel to verify with: call setKernel first.");
  if ("offset" in kernel)
    return snapshotOf(await readBuffer(device, kernel.buffer, kernel.offset * elementBytes, bytes));
  return snapshotOf(kernel.buffer.slice(kernel.byteOffset, kernel.byteOffset + bytes));
}

/** A kernel as `setKernel` takes it. */
export const kernelArray = ({ precision, ports: { kernel } }: Program, { planes }: Snapshot): HostArray =>
  new (arrayTypeOf(precision, kernel as Port))(planes[0].buffer as ArrayBuffer) as HostArray;

export const streamAxisOf = ({ task }: Problem): number | undefined =>
  task.kind === "convolution" && task.mode === "stream" ? task.axes[0].axis : undefined;

/** A stream runs until its first block has passed through the whole kernel. */
export function runsFor(problem: Problem, output: ArrayLayout): number {
  const axis = streamAxisOf(problem);
  const taps = axis === undefined ? undefined : kernelLayoutOf(problem)?.shape[axis];
  const blocks = taps ? Math.min(Math.ceil(taps / output.shape[axis as number]) + 3, MOST_BLOCKS) : 1;
  return Math.max(blocks, Math.ceil(ENOUGH_VALUES / sizeOf(output.shape)));
}

/** Up to `count` indices of the first axis, spread from its first to its last; or one `undefined`, for everything. */
export function sampledEntries(problem: Problem, entries: number, count = entries): (number | undefined)[] {
  const { task, input, output } = problem;
  const indivisible = [...axesOf(task), ...broadcastAxesOf(problem)].includes(0) || input.texture || output.texture;
  if (indivisible || count >= entries) return [undefined];
  return Array.from(
    { length: count },
    (_, index) => entries - 1 - Math.round((index * (entries - 1)) / (count - 1 || 1)),
  );
}

/** The layout of one index of the first axis. An axis of size 1 is broadcast, so it is returned whole. */
export function entryOf(layout: ArrayLayout, entry: number | undefined): ArrayLayout {
  if (entry === undefined || layout.shape[0] === 1) return layout;
  return { ...layout, shape: layout.shape.with(0, 1), offset: layout.offset + entry * layout.strides[0] };
}
