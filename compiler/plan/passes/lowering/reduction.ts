/**
 * A reduction as a tree of short folds. The order of a sum is then fixed and its error small, and fusion can put the
 * first levels into the pass that makes the values.
 */
import type { Size } from "../../../../runtime/program.ts";
import { ceilDivide, sizeForCost, volume } from "../../../math/sizes.ts";
import type { ReductionFunction } from "../../../pipeline/graph/nodes.ts";
import { LONGEST_FOLD } from "../../../recipe/steps.ts";
import { tileDims } from "../../algorithms/axis-algorithm.ts";
import type { TileBudget } from "../../budget.ts";
import type { LoweredGraph, LoweredNode } from "./lowered-graph.ts";

/** Two levels of folds take so many neighbours. */
const BLOCK = LONGEST_FOLD ** 2;
/** An axis whose size comes from `bind` may be short, so its levels are narrow and take a pass each. A loop does the rest. */
const UNKNOWN_LEVELS = 3;
const UNKNOWN_FOLD = 16;
/** A CPU reduces columns in passes that each run through so many slabs of rows at once, if the columns fill its vectors. */
const SLABS = 8;
const LEAST_COLUMNS = 4;

/** The axes that the tile which makes `x` holds whole, if pointwise work is all that lies between. */
export function axesInTile(x: LoweredNode): number[] {
  let node: LoweredNode | undefined = x;
  while (node?.operation.kind === "pointwise")
    node = node.operands
      .toSorted((a, b) => b.id - a.id)
      .find(({ operation }) => /work|pointwise|filterbank/.test(operation.kind));
  if (node?.operation.kind === "filterbank") {
    const held = axesInTile(node.operands[0]);
    return held.length === 1 && held[0] === node.operation.axis ? held : [];
  }
  if (node?.operation.kind !== "work") return [];
  const { work, to } = node.operation;
  return work.store.some((step) => "map" in step)
    ? []
    : [...to.keys()].filter((axis) => tileDims(work.body).has(to[axis]));
}

export function lowerReduction(
  graph: LoweredGraph,
  name: ReductionFunction,
  x: LoweredNode,
  axes: number[],
  { cpu }: TileBudget,
): LoweredNode {
  /** Past the end lie zeros for a sum, and for the others copies of the last element, which change nothing. */
  function split(y: LoweredNode, axis: number, inner: number): LoweredNode {
    const digits = [
      { size: ceilDivide(y.shape[axis], inner), weight: inner },
      { size: inner, weight: 1 },
    ];
    return graph.node({ kind: "remap", axis, digits, offset: 0, edge: name === "sum" ? "zero" : "edge" }, y);
  }
  const fold = (y: LoweredNode, axis: number, endsPass = false): LoweredNode =>
    graph.fold({ kind: "fold", name, axis, endsPass }, y);

  function foldUnknown(y: LoweredNode, axis: number, levels: number): LoweredNode {
    if (levels === 0) return fold(y, axis);
    return foldUnknown(fold(split(y, axis, UNKNOWN_FOLD), axis + 1, true), axis, levels - 1);
  }

  function foldAway(y: LoweredNode, axis: number): LoweredNode {
    const size: Size = y.shape[axis];
    if (typeof size !== "number") return foldUnknown(y, axis, UNKNOWN_LEVELS);
    const hasColumns = sizeForCost(volume(y.shape.slice(axis + 1))) >= LEAST_COLUMNS;
    if (cpu && hasColumns && size > SLABS && !held.includes(axis))
      return foldAway(fold(split(y, axis, Math.ceil(size / SLABS)), axis, true), axis);
    if (size <= LONGEST_FOLD) return fold(y, axis);
    // Neighbouring invocations take neighbouring elements.
    if (size <= BLOCK) return foldAway(fold(split(y, axis, LONGEST_FOLD), axis), axis);
    const block = LONGEST_FOLD * Math.ceil(size / Math.ceil(size / BLOCK) / LONGEST_FOLD);
    return foldAway(foldAway(split(y, axis, block), axis + 1), axis);
  }

  const held = axesInTile(x);
  const inOrder = axes.toSorted((a, b) => Number(held.includes(b)) - Number(held.includes(a)) || b - a);
  return inOrder.reduce((y, axis) => {
    const order = x.shape.map((_, kept) => (kept === axis ? null : kept - Number(kept > axis)));
    return graph.node({ kind: "permute", order }, foldAway(y, axis));
  }, x);
}
