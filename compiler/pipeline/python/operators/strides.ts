/** The positions that a slice or an integer picks along one axis. */
import type { Size } from "../../../../runtime/program.ts";
import { ceilDivide, least } from "../../../math/sizes.ts";
import type { Stride } from "../../arrays/axes.ts";
import { sumOfSizes } from "../../arrays/unknown-sizes.ts";
import { refuse } from "../refusal.ts";
import { toBigInteger, toInteger } from "../values/arguments.ts";
import type { Context } from "../values/context.ts";
import { type Slice, showSize, UnknownSize, type Value } from "../values/values.ts";
import { knownDifference } from "./null-sizes.ts";

const BOUND = "A slice's bound";

function stepOf({ bounds: [, , given] }: Slice): number {
  const step = given === null ? 1 : toInteger(given, "A slice's step");
  return step === 0 ? refuse("A slice's step cannot be 0. Leave it out for a step of 1.") : step;
}

/** Python's `slice.indices`. The start is not negative. */
export function fixedStride(slice: Slice, size: number): Stride & { count: number } {
  const step = stepOf(slice);
  const [low, high] = step > 0 ? [0, size] : [-1, size - 1];
  const [start, stop] = (step > 0 ? [low, high] : [high, low]).map((fallback, index) => {
    if (slice.bounds[index] === null) return fallback;
    const bound = Number(toBigInteger(slice.bounds[index], BOUND));
    return Math.min(high, Math.max(low, bound < 0 ? bound + size : bound));
  });
  return { start: Math.max(0, start), step, count: Math.max(0, Math.ceil((stop - start) / step)) };
}

/** Where a forward slice of a null axis stops. The axis must then reach a stop that is a number. */
function stopOf(context: Context, bound: Value, size: Size): Size {
  if (bound === null) return size;
  if (bound instanceof UnknownSize) {
    context.require(bound.size, 0);
    const excess = knownDifference(bound.size, size);
    return excess === undefined ? least(bound.size, size) : excess > 0 ? size : bound.size;
  }
  const stop = toInteger(bound, BOUND);
  context.require(size, Math.abs(stop));
  return stop < 0 ? sumOfSizes(size, stop) : stop;
}

function nullStride(context: Context, slice: Slice, size: Size): Stride {
  const [[first, last], step] = [slice.bounds, stepOf(slice)];
  const refuseSlice = (): never =>
    refuse(
      `This slice of the null size ${showSize(size)} is not supported. Slice one end at a time, or flip with \`::-1\`.`,
    );
  if (step < 0)
    return first === null && last === null ? { start: -1, step, count: ceilDivide(size, -step) } : refuseSlice();
  const start = first === null ? 0 : toInteger(first, BOUND);
  const stop = stopOf(context, last, size);
  context.require(size, -start);
  const span = start < 0 ? (knownDifference(stop, sumOfSizes(size, start)) ?? refuseSlice()) : sumOfSizes(stop, -start);
  if (typeof span === "number") return { start, step, count: Math.max(0, Math.ceil(span / step)) };
  context.require(span, 1);
  return { start, step, count: ceilDivide(span, step) };
}

export const sliceStride = (context: Context, slice: Slice, size: Size): Stride =>
  typeof size === "number" ? fixedStride(slice, size) : nullStride(context, slice, size);

/** The position that an integer index names. It stays negative along a null axis. */
export function position(context: Context, value: Value, size: Size): number {
  const index = toInteger(value, "An index");
  const needed = index < 0 ? -index : index + 1;
  if (typeof size !== "number") {
    context.require(size, needed);
    return index;
  }
  if (needed > size) refuse(`Index ${index} is outside an axis of size ${size}. Use an index within it.`);
  return index < 0 ? index + size : index;
}
