/** Slices, padding, rolls, flips, windows and broadcasts. Each is a remap of one axis. */
import type { Size } from "../../../runtime/program.ts";
import { sameSize } from "../../math/sizes.ts";
import type { GraphBuilder } from "../graph/builder.ts";
import type { ArrayNode, Edge } from "../graph/nodes.ts";
import { withRank } from "./permute.ts";
import { remap } from "./remap.ts";
import { sumOfSizes } from "./unknown-sizes.ts";

/** `count` positions, `step` apart, all inside the axis. A negative `start` counts from the end. */
export interface Stride {
  start: number;
  step: number;
  count: Size;
}

export function slice(builder: GraphBuilder, x: ArrayNode, axis: number, { start, step, count }: Stride): ArrayNode {
  const size = x.shape[axis];
  const digits = [{ size: count, weight: step }];
  const offset = start < 0 && typeof size === "number" ? start + size : start;
  // Wrapping around finds the end of an axis whose size is not known.
  return remap(builder, x, { axis, digits, offset, edge: offset < 0 ? "wrap" : "inside" });
}

export function pad(
  builder: GraphBuilder,
  x: ArrayNode,
  axis: number,
  [before, after]: readonly [number, Size],
  edge: Edge = "zero",
): ArrayNode {
  const size = sumOfSizes(sumOfSizes(x.shape[axis], before), after);
  return remap(builder, x, { axis, digits: [{ size, weight: 1 }], offset: 0 - before, edge });
}

/** `size` positions with `x` from `start` on, cropped if it is too long, and zeros around it. */
export const resize = (builder: GraphBuilder, x: ArrayNode, axis: number, size: Size, start = 0): ArrayNode =>
  remap(builder, x, { axis, digits: [{ size, weight: 1 }], offset: 0 - start, edge: "zero" });

export const roll = (builder: GraphBuilder, x: ArrayNode, axis: number, shift: number): ArrayNode =>
  remap(builder, x, { axis, digits: [{ size: x.shape[axis], weight: 1 }], offset: 0 - shift, edge: "wrap" });

export const flip = (builder: GraphBuilder, x: ArrayNode, axis: number): ArrayNode =>
  slice(builder, x, axis, { start: -1, step: -1, count: x.shape[axis] });

/** Replaces the axis by [count, length]: frames that lie `hop` apart, all inside it. */
export function frames(
  builder: GraphBuilder,
  x: ArrayNode,
  axis: number,
  { count, length, hop }: { count: Size; length: number; hop: number },
): ArrayNode {
  const digits = [
    { size: count, weight: hop },
    { size: length, weight: 1 },
  ];
  return remap(builder, x, { axis, digits, offset: 0, edge: "inside" });
}

/** Along each axis, `x` has the size of `shape` or 1. */
export function broadcastTo(builder: GraphBuilder, x: ArrayNode, shape: readonly Size[]): ArrayNode {
  const stretch = (y: ArrayNode, size: Size, axis: number): ArrayNode => {
    if (sameSize(y.shape[axis], size)) return y;
    const weight = y.shape[axis] === 1 ? 0 : 1;
    return remap(builder, y, { axis, digits: [{ size, weight }], offset: 0, edge: "inside" });
  };
  return shape.reduce(stretch, withRank(builder, x, shape.length));
}

/** `x` before the broadcasts that made it. */
export function unbroadcast(x: ArrayNode): ArrayNode {
  const { operation, operands } = x;
  if (operation.kind !== "remap" || operation.digits.length > 1) return x;
  const repeats = operation.digits[0].weight === 0 && operation.offset === 0 && operands[0].shape[operation.axis] === 1;
  return repeats ? unbroadcast(operands[0]) : x;
}
