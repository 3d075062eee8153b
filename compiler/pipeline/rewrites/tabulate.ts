/**
 * Turns the arrays that depend on no input into tables, which the runtime computes in doubles when a plan loads. So a
 * phase made from indices and constants stays accurate however large it grows, and a mask is exact.
 */
import { range } from "../../math/number-theory.ts";
import type { GraphBuilder } from "../graph/builder.ts";
import { type ArrayGraph, type ArrayNode, isView, mapRoots, nodesOf, rootsOf } from "../graph/nodes.ts";
import { type Constant, constantOf } from "./tabulation/constants.ts";
import { type FactoringContext, factoringOf } from "./tabulation/factoring.ts";
import { Parts } from "./tabulation/parts.ts";
import { Tables } from "./tabulation/tables.ts";
import { Terms, valuesOf } from "./tabulation/terms.ts";

export function constantsAmong(nodes: readonly ArrayNode[], parts: Parts): Map<ArrayNode, Constant> {
  const constants = new Map<ArrayNode, Constant>();
  for (const node of nodes) {
    const operands = node.operands.map((operand) => constants.get(operand));
    const hasFixedSize = node.shape.every((size) => typeof size === "number");
    if (!hasFixedSize || !operands.every((operand) => operand !== undefined)) continue;
    const constant = constantOf(parts, node, operands);
    if (constant) constants.set(node, constant);
  }
  return constants;
}

/** The values of a real vector of fixed size, if only pointwise work, views and reductions make it from no input. */
export function vectorValuesOf(vector: ArrayNode): number[] | undefined {
  const parts = new Parts(new Terms());
  const [part] = constantsAmong(nodesOf([vector]), parts).get(vector) ?? [];
  if (!part) return undefined;
  const values = valuesOf(parts.terms.expression([part.term]));
  return range(vector.shape[0] as number).map((index) => values[2 * (index % part.term.length)]);
}

const isPointwise = ({ operation }: ArrayNode, ...names: string[]): boolean =>
  operation.kind === "pointwise" && names.includes(operation.name);

/** The nodes that number a `peak`'s elements. A kernel knows those numbers, and need not read them from memory. */
function peakIndices(nodes: readonly ArrayNode[], constants: Map<ArrayNode, Constant>): Set<ArrayNode> {
  const peaks = nodes.filter((node) => node.operation.kind === "reduce" && node.operation.name === "peak");
  const pairs = new Set(peaks.filter((peak) => !constants.has(peak)).map(({ operands }) => operands[0]));
  for (const pair of pairs) if (isView(pair)) pairs.add(pair.operands[0]);
  const indices = new Set([...pairs].filter((pair) => isPointwise(pair, "complex")).map(({ operands }) => operands[1]));
  const staying = new Set([...pairs].filter((pair) => isView(pair) || isPointwise(pair, "complex")));
  for (const index of indices) {
    if (!isView(index) && !isPointwise(index, "add", "multiply", "asReal")) continue;
    staying.add(index);
    for (const operand of index.operands) indices.add(operand);
  }
  return staying;
}

/** The nodes of the result come from `builder`, which may be the one that made `graph`. */
export function tabulate(graph: ArrayGraph, builder: GraphBuilder): ArrayGraph {
  const nodes = nodesOf(rootsOf(graph));
  const terms = new Terms();
  const parts = new Parts(terms);
  const tables = new Tables(builder, parts);
  const constants = constantsAmong(nodes, parts);
  const indices = peakIndices(nodes, constants);
  const isReplaced = (node: ArrayNode): boolean => constants.has(node) && !indices.has(node);
  const context: FactoringContext = {
    parts,
    constantOf: (node) => constants.get(node) as Constant,
    boundsOf: (constant, type) => tables.boundsOf(constant, type),
  };

  const rewritten = new Map<ArrayNode, ArrayNode>();
  const rewrittenOf = (node: ArrayNode): ArrayNode => rewritten.get(node) as ArrayNode;
  const { line } = builder;
  for (const node of nodesOf(rootsOf(graph), isReplaced)) {
    terms.line = node.line;
    builder.line = node.line;
    const result = isReplaced(node)
      ? tables.nodeOf(factoringOf(context, node))
      : builder.node(node.operation, ...node.operands.map(rewrittenOf));
    rewritten.set(node, result);
  }
  builder.line = line;

  return mapRoots(graph, rewrittenOf);
}
