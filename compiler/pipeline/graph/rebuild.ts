import type { GraphBuilder } from "./builder.ts";
import { type ArrayGraph, type ArrayNode, mapRoots, nodesOf, rootsOf } from "./nodes.ts";

/** Makes a graph anew, node by node and operands first. Where `rule` returns undefined, the operation is kept. */
export function rebuild(
  graph: ArrayGraph,
  builder: GraphBuilder,
  rule: (node: ArrayNode, rebuilt: (earlier: ArrayNode) => ArrayNode) => ArrayNode | undefined,
): ArrayGraph {
  const done = new Map<ArrayNode, ArrayNode>();
  const rebuilt = (node: ArrayNode): ArrayNode => done.get(node) as ArrayNode;
  for (const node of nodesOf(rootsOf(graph))) {
    builder.line = node.line;
    done.set(node, rule(node, rebuilt) ?? builder.node(node.operation, ...node.operands.map(rebuilt)));
  }
  return mapRoots(graph, rebuilt);
}
