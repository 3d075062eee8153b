/** Reorders axes, and adds or drops those of size 1. */
import type { GraphBuilder } from "../graph/builder.ts";
import type { ArrayNode } from "../graph/nodes.ts";

type Order = readonly (number | null)[];

/** `order` has the operand's axis for each of the result's, or null for a new one. Two permutes become one. */
export function permute(builder: GraphBuilder, x: ArrayNode, order: Order): ArrayNode {
  const { operation, shape } = x;
  if (operation.kind === "permute") {
    const composed = order.map((axis) => (axis === null ? null : operation.order[axis]));
    return permute(builder, x.operands[0], composed);
  }
  const isUnit = (axis: number | null): boolean => axis === null || shape[axis] === 1;
  const staysPut = (from: number | null, to: number): boolean => from === to || (isUnit(from) && isUnit(to));
  if (order.length === shape.length && order.every(staysPut)) return x;
  return builder.node({ kind: "permute", order: [...order] }, x);
}

/** Adds leading axes of size 1, as NumPy's broadcasting does. */
export const withRank = (builder: GraphBuilder, x: ArrayNode, rank: number): ArrayNode =>
  x.shape.length === rank ? x : permute(builder, x, [...Array(rank - x.shape.length).fill(null), ...x.shape.keys()]);

/** Lays a vector along one axis of an array of `rank` axes. */
export function alongAxis(builder: GraphBuilder, vector: ArrayNode, axis: number, rank: number): ArrayNode {
  return permute(builder, vector, Array(rank).fill(null).with(axis, 0));
}

export function insertAxis(builder: GraphBuilder, x: ArrayNode, axis: number): ArrayNode {
  const order: Order = [...x.shape.keys()];
  return permute(builder, x, order.toSpliced(axis, 0, null));
}

/** The axes must have size 1. */
export function dropAxes(builder: GraphBuilder, x: ArrayNode, axes: readonly number[]): ArrayNode {
  const kept = [...x.shape.keys()].filter((axis) => !axes.includes(axis));
  return permute(builder, x, kept);
}
