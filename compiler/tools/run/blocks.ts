/** Cuts a file's transform into slabs that fit memory. Their results, end to end, are the whole result. */

import { scalarBytes } from "../../../runtime/binding/job.ts";
import type { FreeSizes } from "../../../runtime/plan.ts";
import { axesOf, type Problem } from "../../descriptor/problem.ts";
import { productOf } from "../../math/number-theory.ts";
import { type Floats, readLine, readRows, type StoredArray } from "../files/arrays/stored-array.ts";

export interface Slab {
  free: FreeSizes;
  elements: number;
  fill(out: Floats): void;
}

/** The first slab is the largest. */
export interface SlabPlan {
  descriptor: Record<string, unknown>;
  slabs: Slab[];
}

const SLAB_BYTES = 2 ** 26;

function cut(total: number, most: number): { first: number; count: number }[] {
  const size = Math.max(1, Math.floor(most));
  return Array.from({ length: Math.ceil(total / size) }, (_, index) => ({
    first: index * size,
    count: Math.min(size, total - index * size),
  }));
}

/** The leading axes that nothing ties together become one null batch. */
function byRows(problem: Problem, array: StoredArray, pieces: number): SlabPlan | undefined {
  const { task, descriptor } = problem;
  const kernelShape = task.kind === "convolution" ? task.kernelShape : undefined;
  const tied = [...axesOf(task), ...(kernelShape ?? []).flatMap((taps, axis) => (taps > 1 ? axis : []))];
  const rank = Math.min(...tied, array.columnMajor ? 1 : Number.POSITIVE_INFINITY);
  if (rank === 0 || descriptor.mode === "stream") return;
  const rows = productOf(array.shape.slice(0, rank));
  const rowShape = array.shape.slice(rank);
  return {
    descriptor: {
      ...descriptor,
      shape: [null, ...rowShape],
      axes: axesOf(task).map((axis) => axis - rank + 1),
      kernelShape: kernelShape?.slice(rank),
    },
    slabs: cut(rows, rows / pieces).map(({ first, count }) => ({
      free: { batch: count },
      elements: count * productOf(rowShape),
      fill: (out) => readRows(array, rank, first, out),
    })),
  };
}

/** Samples from `start` on, of a signal that is reflected at both ends. */
function readReflected(array: StoredArray, line: number, start: number, out: Floats): void {
  const length = array.shape[array.shape.length - 1];
  const before = Math.min(out.length, Math.max(0, -start));
  const inside = Math.min(out.length, Math.max(before, length - start));
  readLine(array, line, start + before, out.subarray(before, inside));
  readLine(array, line, 1 - start - before, out.subarray(0, before));
  readLine(array, line, 2 * length - 1 - start - out.length, out.subarray(inside));
  out.subarray(0, before).reverse();
  out.subarray(inside).reverse();
}

/** A long recording's STFT, a run of frames at a time. */
function byFrames({ task, descriptor, output }: Problem, array: StoredArray, pieces: number): SlabPlan | undefined {
  const rank = array.shape.length;
  const lines = productOf(array.shape.slice(0, -1));
  if (task.kind !== "shortTime" || task.inverse || task.axis !== rank - 1 || lines >= pieces) return;
  if (array.columnMajor && rank > 2) return;
  const frames = output.shape[task.axis] as number;
  const runs = cut(frames, (frames * lines) / pieces);
  const slabsOf = (line: number): Slab[] =>
    runs.map(({ first, count }) => {
      const length = (count - 1) * task.hop + task.frame;
      return {
        free: { length },
        elements: length,
        fill: (out) => readReflected(array, line, first * task.hop - task.padding, out),
      };
    });
  return {
    descriptor: { ...descriptor, shape: [null], axes: [0], center: false, frames: undefined },
    slabs: Array.from({ length: lines }, (_, line) => slabsOf(line)).flat(),
  };
}

export function scheduleOf(problem: Problem, array: StoredArray, slabBytes = SLAB_BYTES): SlabPlan {
  const scalars = [problem.input, problem.output].map(
    ({ shape, complex }) => productOf(shape as number[]) * (complex ? 2 : 1),
  );
  const pieces = (Math.max(...scalars) * scalarBytes(problem.precision)) / slabBytes;
  const whole: Slab = { free: {}, elements: productOf(array.shape), fill: (out) => readRows(array, 0, 0, out) };
  // A hook is told positions in the whole array.
  const divisible = pieces > 1 && Object.keys(problem.hooks).length === 0;
  const divided = divisible ? (byFrames(problem, array, pieces) ?? byRows(problem, array, pieces)) : undefined;
  return divided ?? { descriptor: problem.descriptor, slabs: [whole] };
}
