/** What a check feeds to a plan, and which parts of the job it looks at. */
import type { FreeSizes } from "../../../runtime/plan.ts";
import type { Precision, Program, SampleType } from "../../../runtime/program.ts";
import type { UserArray } from "../../descriptor/problem.ts";
import { SAMPLE_RANGES } from "../../math/samples.ts";
import { seededRandom } from "../../reference/random.ts";
import type { ArrayLayout } from "./layout.ts";

export type Layouts = Record<string, ArrayLayout>;
export type Range = [least: number, most: number];

/** Indices of the outputs' first axis, or one `undefined` for everything. */
export type Entries = (number | undefined)[];

export interface Sampling {
  entries: Entries;
  /** By port id: the axis that the entries lie along. A port that has none is taken whole for each. */
  axes: Record<string, number | undefined>;
}

/** How to check one descriptor. */
export interface Trial {
  /** By port id, as the descriptor gives them. */
  arrays: Record<string, Omit<UserArray, "shift">>;
  /** Sizes for the null axes that the caller leaves open. */
  free: FreeSizes;
  /** Of a port's random numbers. */
  rangeOf(id: string): Range;
  /** `count` is how many entries the caller wants looked at. Default: all. */
  samplingOf(layouts: Layouts, free: FreeSizes, count?: number): Sampling;
  /** How many runs it takes to show what the state does, and to give enough values. */
  runsFor(layouts: Layouts, free: FreeSizes): number;
}

/** A relative error means little over fewer values than this, so a tiny transform is run several times. */
export const ENOUGH_VALUES = 128;
/** The second run reads the state that the first left, and the third shows that this state was carried too. */
export const RUNS_WITH_STATE = 3;
/** Odd, so that the last workgroup is not full. */
export const USUAL_BATCH = 5;
export const WHOLE: Sampling = { entries: [undefined], axes: {} };

const SMALLEST_NORMAL_HALF = 2 ** -14;

/** Uniform in each range that it is asked for. A shader may flush subnormal halves, so f16 gets none. */
export function noise(precision: Precision, seed: number): (range: Range) => () => number {
  const random = seededRandom(seed);
  return ([least, most]) =>
    () => {
      const value = least + (most - least) * random();
      return precision === "f16" && Math.abs(value) < SMALLEST_NORMAL_HALF ? 0 : value;
    };
}

/** The part of an integer type's range that is no further from zero than `amplitude`. */
export function sampleRange(type: SampleType, amplitude = Infinity): Range {
  const { least, most } = SAMPLE_RANGES[type];
  return [Math.max(least, -amplitude), Math.min(most, amplitude)];
}

/** `count` indices of an axis, spread from its last to its first. */
export const spreadOver = (size: number, count: number): number[] =>
  Array.from({ length: count }, (_, index) => size - 1 - Math.round((index * (size - 1)) / (count - 1 || 1)));

/** The layout of one index of an axis. An axis of size 1 is broadcast, so it is returned whole. */
export function entryLayoutOf(layout: ArrayLayout, axis: number | undefined, entry: number | undefined): ArrayLayout {
  if (entry === undefined || axis === undefined || layout.shape[axis] === 1) return layout;
  return { ...layout, shape: layout.shape.with(axis, 1), offset: layout.offset + entry * layout.strides[axis] };
}

/** Several blocks of overlap-save along each null axis of a convolution, and a last one that is partly empty. */
export function usualConvolvedSizes({ length, height, width }: Program["parameters"]): FreeSizes {
  const above = (range: number[] | undefined, extra: number) => range && Math.min(range[0] + extra, range[1]);
  return { length: above(length, 9000), height: above(height, 130), width: above(width, 150) };
}
