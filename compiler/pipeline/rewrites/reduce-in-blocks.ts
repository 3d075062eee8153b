/** Starts a reduction over many transforms inside their pass, so that it stores one result for each block of them. */
import { ceilDivide } from "../../math/sizes.ts";
import { broadcastTo } from "../arrays/axes.ts";
import { number } from "../arrays/numbers.ts";
import { dropAxes, permute } from "../arrays/permute.ts";
import { pointwise } from "../arrays/pointwise.ts";
import { type RemapRequest, remap } from "../arrays/remap.ts";
import type { GraphBuilder } from "../graph/builder.ts";
import { type ArrayGraph, type ArrayNode, nodesOf, rootsOf, usersOf } from "../graph/nodes.ts";
import { rebuild } from "../graph/rebuild.ts";
import { blocksOf, largestTransformIn, regionAbove } from "./blocks.ts";

/** The complex values in a block's transforms: a tile that every target has room for, with several at once. */
const BLOCK_VALUES = 4096;
const LONGEST_BLOCK = 16;

/** The innermost axis that a node reduces, if it is a reduction. */
const reducedAxisOf = ({ operation }: ArrayNode): number | undefined =>
  operation.kind === "reduce" ? Math.max(...operation.axes) : undefined;

export function reduceInBlocks(graph: ArrayGraph, builder: GraphBuilder): ArrayGraph {
  const roots = rootsOf(graph);
  const nodes = nodesOf(roots);
  const users = usersOf(nodes);
  const usersUnlessRoot = (node: ArrayNode): ArrayNode[] | undefined =>
    roots.includes(node) ? undefined : users.get(node);

  /** The reductions over the same axis of the same transforms, such as the three spectra of a coherence. */
  function siblingsOf(node: ArrayNode, axis: number): ArrayNode[] {
    const near = new Set(node.operands);
    for (const each of near) {
      if (each.operation.kind === "pointwise") for (const operand of each.operands) near.add(operand);
      for (const user of users.get(each) ?? [])
        if (user.operation.kind === "pointwise" && near.size < 64 && each.shape[axis] !== 1) near.add(user);
    }
    const isSibling = (user: ArrayNode): boolean => reducedAxisOf(user) === axis;
    return [...new Set([node, ...[...near].flatMap((each) => users.get(each)?.filter(isSibling) ?? [])])];
  }

  return rebuild(graph, builder, (node, rebuilt) => {
    const {
      operation,
      operands: [x],
    } = node;
    const axis = reducedAxisOf(node);
    if (operation.kind !== "reduce" || axis === undefined) return undefined;
    const size = x.shape[axis];
    const region = regionAbove(siblingsOf(node, axis), axis, usersUnlessRoot);
    const values = largestTransformIn(region);
    const length = Math.min(LONGEST_BLOCK, 2 ** Math.floor(Math.log2(BLOCK_VALUES / values)));
    if (values === 0 || !region.has(x) || length < 2 || (typeof size === "number" && size <= length)) return undefined;

    const digits = [
      { size: ceilDivide(size, length), weight: length },
      { size: length, weight: 1 },
    ];
    // The last block is filled with copies of the last line. Only a sum would notice them.
    const blocks: RemapRequest = { axis, digits, offset: 0, edge: "edge" };
    let terms = blocksOf(builder, region, blocks, rebuilt)(x);
    builder.line = node.line;
    if (operation.name === "sum" && !(typeof size === "number" && size % length === 0)) {
      const exists = remap(builder, broadcastTo(builder, number(builder, 1), [size]), {
        ...blocks,
        axis: 0,
        edge: "zero",
      });
      const laidOut = permute(
        builder,
        exists,
        terms.shape.map((_, each) => (each === axis || each === axis + 1 ? each - axis : null)),
      );
      terms = pointwise(
        builder,
        "where",
        laidOut,
        terms,
        number(builder, 0, x.type === "integer" ? "integer" : "real"),
      );
    }
    const partial = builder.node({ ...operation, axes: [axis + 1] }, terms);
    return builder.node(operation, dropAxes(builder, partial, [axis + 1]));
  });
}
