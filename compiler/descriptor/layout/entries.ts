/**
 * The runtime numbers a job's leading batch axes as one run of *entries*, and may cut that run into chunks which it
 * transforms one after another. This decides which axes those are.
 */
import { UnsupportedError } from "../../../runtime/errors.ts";
import type { Size } from "../../../runtime/program.ts";
import { evaluate } from "../../../runtime/size.ts";
import { lastPassing } from "../../math/bisection.ts";
import { sameSize, span, times, volume } from "../../math/sizes.ts";
import { axesOf, broadcastAxesOf, type Problem, type Task, type UserArray } from "../problem.ts";

type Arrays = Pick<Problem, "task" | "input" | "output">;
type Entries = Pick<Problem, "entryRank" | "parameters">;
type Range = [least: number, most: number];

type Strided = Pick<UserArray, "shape" | "strides">;

/** Whether one stride steps through all of an array's first `rank` axes. */
export function followsOn({ shape, strides }: Strided, rank: number): boolean {
  const axes = [...shape.keys()].filter((axis) => axis < rank && shape[axis] !== 1);
  return axes.every(
    (axis, place) => place === 0 || sameSize(strides[axes[place - 1]], times(strides[axis], shape[axis])),
  );
}

/** How many leading batch axes one stride steps through, in both arrays. */
export function mergeableRank(arrays: Arrays): number {
  const { task, input, output } = arrays;
  const batchRank = Math.min(input.shape.length, ...axesOf(task), ...broadcastAxesOf(arrays));
  return lastPassing(0, batchRank, (rank) => followsOn(input, rank) && followsOn(output, rank));
}

/** In elements: the distance between entries, and from an entry's first element to just past its last. */
export function entryExtentOf({ shape, strides }: Strided, entryRank: number): { entryStride: Size; entrySpan: Size } {
  const innermost = shape.slice(0, entryRank).findLastIndex((size) => size !== 1);
  return {
    entryStride: innermost < 0 ? 0 : strides[innermost],
    entrySpan: span(shape.slice(entryRank), strides.slice(entryRank)),
  };
}

const numbersPerElement = ({ complex, planar }: UserArray): number => (complex && !planar ? 2 : 1);

function haveOneLayout({ input, output }: Arrays, entryRank: number): boolean {
  const [from, to] = [input, output].map((array) => {
    const { shape, strides, offset, complex } = array;
    const { entryStride } = entryExtentOf(array, entryRank);
    return JSON.stringify([shape, entryStride, strides.slice(entryRank), offset, complex]);
  });
  return from === to;
}

/** Of the signals that give an STFT the same number of frames, the shortest leaves the least room for them. */
function shortestAlike(task: Task, length: number): number {
  if (task.kind !== "shortTime" || task.inverse) return length;
  if (task.stream) return length - (length % task.hop);
  return length - ((length - task.frame + 2 * task.padding) % task.hop);
}

/**
 * The lengths within `range` at which each entry's output ends before the next entry's input begins. The room to spare
 * is linear in the number of frames, so those lengths are one interval, and its ends prove it.
 */
function lengthsThatStayApart({ task, input, output }: Arrays, entryRank: number, range: Range): Range | undefined {
  const measure = (array: UserArray, length: number) => {
    const { entryStride, entrySpan } = entryExtentOf(array, entryRank);
    const [stride, start, spanned] = [entryStride, array.offset, entrySpan].map(
      (size) => evaluate(size, { length }) * numbersPerElement(array),
    );
    return { stride, start, end: start + spanned };
  };
  const staysApart = (length: number): boolean => {
    const [from, to] = [measure(input, shortestAlike(task, length)), measure(output, length)];
    return to.stride <= from.stride && to.end <= from.start + from.stride;
  };
  const [least, most] = range;
  if (staysApart(least)) return [least, lastPassing(least, most, staysApart)];
  if (staysApart(most)) return [lastPassing(least, most, (length) => !staysApart(length)) + 1, most];
  return undefined;
}

/**
 * In place, one chunk's output must never land on a later chunk's input. Where it could, a fixed batch becomes a single
 * entry. A null batch cannot, so it keeps only the lengths that are safe.
 */
export function entriesInPlace(arrays: Arrays, { entryRank, parameters }: Entries): Entries {
  const isSingle = volume(arrays.input.shape.slice(0, entryRank)) === 1;
  if (isSingle || haveOneLayout(arrays, entryRank)) return { entryRank, parameters };
  // With no null time axis, no size depends on the length.
  const [least, most] = parameters.length ?? [1, 1];
  const safe = lengthsThatStayApart(arrays, entryRank, [least, most]);
  if (safe?.[0] === least && safe[1] === most) return { entryRank, parameters };
  if (!parameters.batch) return { entryRank: 0, parameters };
  if (safe) return { entryRank, parameters: { ...parameters, length: safe } };
  throw new UnsupportedError(
    "In place with a null batch, an entry's output must end before the next entry's input begins. Give both sides the same batch stride in bytes, wide enough for either, or fix the batch size.",
  );
}
