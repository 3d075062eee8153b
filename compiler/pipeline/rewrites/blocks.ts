/** Cuts an axis into blocks as early in a graph as that can be done, so that the nodes after it work block by block. */
import { insertAxis } from "../arrays/permute.ts";
import { type RemapRequest, remap } from "../arrays/remap.ts";
import type { GraphBuilder } from "../graph/builder.ts";
import type { ArrayNode, ArrayOperation } from "../graph/nodes.ts";

/** More nodes than this would not fit one pass. */
const LARGEST_REGION = 64;

/** The nodes that only `ends` depend on, and that treat each position along the axis alone. */
export function regionAbove(
  ends: ArrayNode[],
  axis: number,
  usersOf: (node: ArrayNode) => ArrayNode[] | undefined,
): Set<ArrayNode> {
  const region = new Set<ArrayNode>();
  const isAlongAxis = ({ operation, shape }: ArrayNode): boolean =>
    shape[axis] !== 1 &&
    (operation.kind === "pointwise" ||
      ((operation.kind === "transform" || operation.kind === "reduce") && !operation.axes.includes(axis)));
  const isOwn = (user: ArrayNode): boolean => region.has(user) || ends.includes(user);
  const pending = ends.flatMap(({ operands }) => operands);
  while (pending.length > 0 && region.size < LARGEST_REGION) {
    // All of a node's users are later nodes, so the latest is decided first.
    const node = pending.sort((a, b) => a.id - b.id).pop() as ArrayNode;
    if (region.has(node) || !isAlongAxis(node) || !usersOf(node)?.every(isOwn)) continue;
    region.add(node);
    pending.push(...node.operands);
  }
  return region;
}

/** Gives a function from a node to its values in blocks. `blocks` is a remap of two digits, applied to the region's operands. */
export function blocksOf(
  builder: GraphBuilder,
  region: Set<ArrayNode>,
  blocks: RemapRequest,
  rebuilt: (node: ArrayNode) => ArrayNode,
): (node: ArrayNode) => ArrayNode {
  const { axis } = blocks;
  const shifted = (operation: ArrayOperation): ArrayOperation =>
    operation.kind === "transform" || operation.kind === "reduce"
      ? { ...operation, axes: operation.axes.map((each) => each + Number(each > axis)) }
      : operation;
  const done = new Map<ArrayNode, ArrayNode>();
  function make(node: ArrayNode): ArrayNode {
    if (node.shape[axis] === 1) return insertAxis(builder, rebuilt(node), axis);
    if (!region.has(node)) return remap(builder, rebuilt(node), blocks);
    const operands = node.operands.map(inBlocks);
    builder.line = node.line;
    return builder.node(shifted(node.operation), ...operands);
  }
  function inBlocks(node: ArrayNode): ArrayNode {
    const result = done.get(node) ?? make(node);
    done.set(node, result);
    return result;
  }
  return inBlocks;
}
