/** The arguments that the one-line functions and the helpers share: lengths and axes. */
import * as v from "valibot";
import { LIMITS } from "../../descriptor/limits.ts";
import { refuse, showList } from "../../descriptor/refuse.ts";

export const integer = v.pipe(v.number(), v.integer());
export const finite = v.pipe(v.number(), v.finite());
export const positiveInteger = v.pipe(integer, v.minValue(1), v.maxValue(LIMITS.integer));
export const transformLength = v.pipe(integer, v.minValue(1), v.maxValue(LIMITS.length));

/** As in SciPy, a number stands for a list of one. */
export const numberOrList = (item: v.GenericSchema<number>) =>
  v.pipe(
    v.union([item, v.array(item)]),
    v.transform((given) => [given].flat()),
  );

export const axesOption = v.optional(numberOrList(integer));

export interface AxesOption {
  /** Negative axes count from the end. Default: all. */
  axes?: number | readonly number[];
}

/** An axis counted from the front. `option` is the caller's name for it. */
export function axisFromFront(option: string, axis: number, rank: number): number {
  if (axis >= -rank && axis < rank) return (axis + rank) % rank;
  const fix = rank === 0 ? "Pass an array, not one number." : `Use ${-rank} to ${rank - 1}.`;
  return refuse(option, `names axis ${axis}, but the input has ${rank} ${rank === 1 ? "axis" : "axes"}. ${fix}`);
}

/** The `axes` option counted from the front, in its own order. Default: all. */
export function distinctAxes(axes: number[] | undefined, shape: number[]): number[] {
  if (axes === undefined) return [...shape.keys()];
  const counted = axes.map((axis) => axisFromFront("axes", axis, shape.length));
  const repeated = counted.find((axis, index) => counted.indexOf(axis) < index);
  if (repeated !== undefined) refuse("axes", `${showList(axes)} names axis ${repeated} twice. List it once.`);
  return counted;
}
