/** Finds the lazy nodes that must be stored after all, to keep each expression short and within a pass's bindings. */

import { isView } from "../../../pipeline/graph/nodes.ts";
import type { LoweredNode } from "../lowering/lowered-graph.ts";
import { bindingsFor, type Scope } from "./scope.ts";

/** What a pass binds beside the arrays that one expression reads: its tables and its result. */
const OTHER_BINDINGS = 3;

interface Extent {
  /** One token for each operation that evaluating it takes. A token that two operands share is computed once. */
  terms: Set<object>;
  arrays: Set<LoweredNode>;
}

export function longExpressions(scope: Scope, isMember: (node: LoweredNode) => boolean): Set<LoweredNode> {
  const stored = new Set<LoweredNode>();
  const extents = new Map<LoweredNode, Extent>();
  const asArray = (node: LoweredNode): Extent => ({ terms: new Set(), arrays: new Set([node]) });
  const extentOf = (node: LoweredNode): Extent => extents.get(node) as Extent;

  function combined(node: LoweredNode): Extent {
    const parts = node.operands.map(extentOf);
    // Through a view, the same operations are at other positions, so nothing is shared.
    if (isView(node)) return { terms: new Set([...parts[0].terms, node].map(() => ({}))), arrays: parts[0].arrays };
    return {
      terms: new Set([node, ...parts.flatMap(({ terms }) => [...terms])]),
      arrays: new Set(parts.flatMap(({ arrays }) => [...arrays])),
    };
  }

  function isTooLong({ terms, arrays }: Extent): boolean {
    return terms.size > scope.fusion.terms || bindingsFor(scope, arrays) > scope.bindings - OTHER_BINDINGS;
  }

  const weightOf = (node: LoweredNode): number => extentOf(node).terms.size + extentOf(node).arrays.size;
  for (const node of scope.nodes) {
    if (scope.isGiven(node) || isMember(node)) {
      extents.set(node, asArray(node));
      continue;
    }
    // What reads no array is a number or a position, which costs less to compute again than to load.
    const storable = node.operands.filter(
      (operand) => extentOf(operand).terms.size > 0 && extentOf(operand).arrays.size > 0,
    );
    storable.sort((a, b) => weightOf(b) - weightOf(a));
    let extent = combined(node);
    for (const operand of storable) {
      if (!isTooLong(extent)) break;
      stored.add(operand);
      extents.set(operand, asArray(operand));
      extent = combined(node);
    }
    extents.set(node, extent);
  }
  return stored;
}
