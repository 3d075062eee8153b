/**
 * Finds the members and the arrays in memory that a lazy expression reads, and the axes that it passes through
 * unchanged.
 */
import { type AxisMap, axesKept } from "../../../pipeline/graph/axes-kept.ts";
import type { LoweredNode } from "../lowering/lowered-graph.ts";
import type { Scope } from "./scope.ts";

/** For each member or array that a node reads, the map from the node's axes to that source's. */
export type Feeds = Map<LoweredNode, AxisMap>;

export function feedsOf(scope: Scope, isMember: (node: LoweredNode) => boolean): (operand: LoweredNode) => Feeds {
  const known = new Map<LoweredNode, Feeds>();
  const seenFrom = (node: LoweredNode): Feeds => known.get(node) as Feeds;
  for (const node of scope.nodes) {
    const isSource = scope.isGiven(node) || isMember(node);
    known.set(node, isSource ? new Map([[node, [...node.shape.keys()]]]) : feedsThrough(node, seenFrom));
  }
  return seenFrom;
}

/** What feeds a lazy node. Where several paths lead to one source, an axis is kept only if all of them keep it alike. */
export function feedsThrough(node: LoweredNode, seenFrom: (operand: LoweredNode) => Feeds): Feeds {
  const feeds: Feeds = new Map();
  for (const operand of node.operands) {
    const kept = axesKept(node, operand);
    for (const [source, further] of seenFrom(operand)) {
      const axes = kept.map((axis) => (axis === undefined ? undefined : further[axis]));
      const before = feeds.get(source) ?? axes;
      feeds.set(
        source,
        axes.map((axis, place) => (axis === before[place] ? axis : undefined)),
      );
    }
  }
  return feeds;
}
