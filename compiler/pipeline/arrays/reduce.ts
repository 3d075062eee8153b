/** Reductions. The reduced axes stay, with size 1. */
import type { Size } from "../../../runtime/program.ts";
import type { GraphBuilder } from "../graph/builder.ts";
import type { ArrayNode, ReductionFunction } from "../graph/nodes.ts";
import { number } from "./numbers.ts";
import { pointwise } from "./pointwise.ts";
import { beneathMerges, reshape } from "./reshape.ts";

/** A size as a number of rank 0. */
export function sizeValue(builder: GraphBuilder, size: Size, type: "real" | "integer"): ArrayNode {
  if (typeof size === "number") return number(builder, size, type);
  return pointwise(builder, type === "real" ? "asReal" : "asInteger", builder.node({ kind: "size", size }));
}

/** Reduces the axes that `axes` were merged from, if any, as a kernel then needs no division to find an element. */
export function beforeMerging(
  builder: GraphBuilder,
  x: ArrayNode,
  axes: readonly number[],
  reduction: (source: ArrayNode, longAxes: number[]) => ArrayNode,
): ArrayNode {
  const { source, axes: unmerged } = beneathMerges(x, axes);
  const longAxes = unmerged.filter((axis) => source.shape[axis] !== 1).sort((a, b) => a - b);
  const reduced = reduction(source, longAxes);
  const shape = x.shape.map((size, axis) => (axes.includes(axis) ? 1 : size));
  return source === x ? reduced : reshape(builder, reduced, shape);
}

export const reduce = (
  builder: GraphBuilder,
  name: ReductionFunction,
  x: ArrayNode,
  axes: readonly number[],
): ArrayNode =>
  beforeMerging(builder, x, axes, (source, longAxes) =>
    longAxes.length === 0 ? source : builder.node({ kind: "reduce", name, axes: longAxes }, source),
  );
