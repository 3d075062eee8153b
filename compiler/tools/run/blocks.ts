/** Cuts a file's transform into blocks that fit memory. Their results, end to end, are the whole result. */

import { scalarBytes } from "../../../runtime/binding/job.ts";
import type { FreeSizes } from "../../../runtime/plan.ts";
import { historyLengthOf } from "../../descriptor/ops/short-time-stream.ts";
import { axesOf, type Problem, streamAxisOf } from "../../descriptor/problem.ts";
import { productOf } from "../../math/number-theory.ts";
import { type Floats, readLine, readRows, type StoredArray } from "../files/arrays/stored-array.ts";

export interface Block {
  free: FreeSizes;
  shape: number[];
  /** Reads the block from the file, packed in row-major order. */
  fill(out: Floats): void;
  /** How many elements at the start of its result count. Default: all. */
  kept?: number;
  /** The line of the kernel's file that this block meets. Default: the whole kernel. */
  kernelLine?: number;
}

/** One descriptor serves every block. The first block is the largest. */
export interface BlockSplit {
  descriptor: Record<string, unknown>;
  blocks: Block[];
}

export function cut(total: number, most: number): { first: number; count: number }[] {
  const size = Math.max(1, Math.floor(most));
  return Array.from({ length: Math.ceil(total / size) }, (_, index) => ({
    first: index * size,
    count: Math.min(size, total - index * size),
  }));
}

/** The leading axes that are not transformed, and share one kernel, become one null batch. */
function byRows(problem: Problem, array: StoredArray, blockCount: number): BlockSplit | undefined {
  const { task, descriptor } = problem;
  const kernelShape = task.kind === "convolution" ? task.kernelShape : undefined;
  const unsplittable = [...axesOf(task), ...(kernelShape ?? []).flatMap((taps, axis) => (taps > 1 ? axis : []))];
  const rank = Math.min(...unsplittable, array.columnMajor ? 1 : Number.POSITIVE_INFINITY);
  if (rank === 0 || streamAxisOf(task) !== undefined) return;
  const rows = productOf(array.shape.slice(0, rank));
  const rowShape = array.shape.slice(rank);
  return {
    descriptor: {
      ...descriptor,
      shape: [null, ...rowShape],
      axes: axesOf(task).map((axis) => axis - rank + 1),
      kernelShape: kernelShape?.slice(rank),
    },
    blocks: cut(rows, rows / blockCount).map(({ first, count }) => ({
      free: { batch: count },
      shape: [count, ...rowShape],
      fill: (out) => readRows(array, rank, first, out),
    })),
  };
}

/** Samples from `start` on, of a signal that is padded at both ends. */
function readPadded(array: StoredArray, line: number, start: number, edge: "reflect" | "zero", out: Floats): void {
  const length = array.shape[array.shape.length - 1];
  const parts = array.complex ? 2 : 1;
  const count = out.length / parts;
  const before = Math.min(count, Math.max(0, -start));
  const inside = Math.min(count, Math.max(before, length - start));
  readLine(array, line, start + before, out.subarray(parts * before, parts * inside));
  const readMargin = (from: number, margin: Floats): void => {
    margin.fill(0);
    if (edge === "zero") return;
    readLine(array, line, from, margin);
    margin.reverse();
    // That has swapped the parts of each complex sample too.
    if (array.complex) for (let at = 0; at < margin.length; at += 2) margin.subarray(at, at + 2).reverse();
  };
  readMargin(1 - start - before, out.subarray(0, parts * before));
  readMargin(2 * length - 1 - start - count, out.subarray(parts * inside));
}

/** A long recording's STFT, a run of frames at a time. */
function byFrames(
  { task, descriptor, output }: Problem,
  array: StoredArray,
  blockCount: number,
): BlockSplit | undefined {
  const rank = array.shape.length;
  const lines = productOf(array.shape.slice(0, -1));
  if (task.kind !== "shortTime" || task.inverse || task.axis !== rank - 1 || lines >= blockCount) return;
  if (array.columnMajor && rank > 2) return;
  const frames = output.shape[task.axis] as number;
  const lead = task.stream ? historyLengthOf(task) : task.padding;
  const runs = cut(frames, (frames * lines) / blockCount);
  const blocksOf = (line: number): Block[] =>
    runs.map(({ first, count }) => {
      const length = (count - 1) * task.hop + task.frame;
      return {
        free: { length },
        shape: [length],
        fill: (out) => readPadded(array, line, first * task.hop - lead, task.edge, out),
      };
    });
  return {
    descriptor: {
      ...descriptor,
      shape: [null],
      axes: [0],
      center: false,
      stream: false,
      pad: undefined,
      frames: undefined,
    },
    blocks: Array.from({ length: lines }, (_, line) => blocksOf(line)).flat(),
  };
}

/** A long recording's convolution, by overlap-save: each block has the samples that a run of results depends on. */
function bySegments(
  { task, descriptor, output }: Problem,
  array: StoredArray,
  blockCount: number,
): BlockSplit | undefined {
  const rank = array.shape.length;
  if (task.kind !== "convolution" || !task.kernelShape || rank > 2) return;
  const [{ axis, start }, other] = task.axes;
  const [length, lines = 1] = (output.shape as number[]).toReversed();
  if (other || axis !== rank - 1 || task.border !== "zero" || lines >= blockCount) return;
  const [taps, kernelLines = 1] = task.kernelShape.toReversed();
  const runs = cut(length, Math.max(taps, (length * lines) / blockCount));
  const shape = [runs[0].count + taps - 1];
  const blocksOf = (line: number): Block[] =>
    runs.map(({ first, count }) => ({
      free: {},
      shape,
      kept: count,
      // A single line of either array serves every line of the other.
      kernelLine: line % kernelLines,
      fill: (out) =>
        readPadded(array, line % productOf(array.shape.slice(0, -1)), start + first - taps + 1, "zero", out),
    }));
  return {
    descriptor: { ...descriptor, shape, kernelShape: [taps], axes: [0], mode: "valid" },
    blocks: Array.from({ length: lines }, (_, line) => blocksOf(line)).flat(),
  };
}

export function splitIntoBlocks(problem: Problem, array: StoredArray, blockBytes: number): BlockSplit {
  const scalars = [problem.input, problem.output].map(
    ({ shape, complex }) => productOf(shape as number[]) * (complex ? 2 : 1),
  );
  const blockCount = (Math.max(...scalars) * scalarBytes(problem.precision)) / blockBytes;
  const whole: Block = { free: {}, shape: array.shape, fill: (out) => readRows(array, 0, 0, out) };
  // A hook must see positions in the whole array, not in a block.
  const divisible = blockCount > 1 && Object.keys(problem.hooks).length === 0;
  const ways = divisible ? [byFrames, bySegments, byRows] : [];
  const divided = ways.map((way) => way(problem, array, blockCount)).find(Boolean);
  return divided ?? { descriptor: problem.descriptor, blocks: [whole] };
}
