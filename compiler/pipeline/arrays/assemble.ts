/** Arrays that are put together from parts: each part is padded with zeros to the whole, then added or chosen. */
import type { Size } from "../../../runtime/program.ts";
import type { GraphBuilder } from "../graph/builder.ts";
import type { ArrayNode } from "../graph/nodes.ts";
import { broadcastTo, flip, pad, resize, type Stride } from "./axes.ts";
import { isNumber, number } from "./numbers.ts";
import { alongAxis, insertAxis } from "./permute.ts";
import { pointwise } from "./pointwise.ts";
import { merge } from "./reshape.ts";
import { sumOfSizes } from "./unknown-sizes.ts";

/** The parts agree along the other axes. Along this one, only the last may have an unknown size. */
export function concatenate(builder: GraphBuilder, parts: readonly ArrayNode[], axis: number): ArrayNode {
  const total = parts.map(({ shape }) => shape[axis]).reduce(sumOfSizes);
  const { type } = parts.find((part) => part.type === "complex") ?? parts[0];
  let whole = broadcastTo(builder, number(builder, 0, type), parts[0].shape.with(axis, total));
  let start = 0;
  for (const part of parts) {
    const size = part.shape[axis];
    const addsNothing = size === 0 || isNumber(part, 0);
    if (!addsNothing) whole = pointwise(builder, "add", whole, resize(builder, part, axis, total, start));
    start += size as number;
  }
  return whole;
}

/** The inverse of a slice: `size` positions, with `x` at those of the stride and zeros at the others. */
function scatter(builder: GraphBuilder, x: ArrayNode, axis: number, stride: Stride, size: Size): ArrayNode {
  const { start, step, count } = stride;
  if (step < 0) {
    const forward = { start: start + step * ((count as number) - 1), step: -step, count };
    return scatter(builder, flip(builder, x, axis), axis, forward, size);
  }
  if (step === 1 || count === 1) return resize(builder, x, axis, size, start);
  const spaced = resize(builder, insertAxis(builder, x, axis + 1), axis + 1, step);
  return resize(builder, merge(builder, spaced, axis, 2), axis, size, start);
}

/** 1 at the positions of the stride and 0 at the others, along one axis of `shape`. */
function strideMask(builder: GraphBuilder, shape: readonly Size[], axis: number, stride: Stride): ArrayNode {
  const ones = broadcastTo(builder, number(builder, 1), [stride.count]);
  return alongAxis(builder, scatter(builder, ones, 0, stride, shape[axis]), axis, shape.length);
}

/**
 * `x` with `values` at the positions of the strides, whose starts are not negative. `values` has the rank of `x` and
 * broadcasts to their counts. Each axis has its own mask, so that no mask is as large as the array.
 */
export function overwrite(
  builder: GraphBuilder,
  x: ArrayNode,
  strides: readonly Stride[],
  values: ArrayNode,
): ArrayNode {
  const place = (y: ArrayNode, stride: Stride, axis: number): ArrayNode =>
    y.shape[axis] === 1 ? y : scatter(builder, y, axis, stride, x.shape[axis]);
  const choose = (y: ArrayNode, stride: Stride, axis: number): ArrayNode =>
    pointwise(builder, "where", strideMask(builder, x.shape, axis, stride), y, x);
  return strides.reduce(choose, strides.reduce(place, values));
}

/** Pads an axis with `value`, which has rank 0. */
export function padWith(
  builder: GraphBuilder,
  x: ArrayNode,
  axis: number,
  widths: readonly [number, Size],
  value: ArrayNode,
): ArrayNode {
  const padded = pad(builder, x, axis, widths);
  if (isNumber(value, 0)) return padded;
  const inside = strideMask(builder, padded.shape, axis, { start: widths[0], step: 1, count: x.shape[axis] });
  return pointwise(builder, "where", inside, padded, value);
}
