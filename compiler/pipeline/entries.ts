/**
 * The runtime may cut a job between its entries, which its leading axes number. This finds how many axes those can be,
 * and which nodes have a part for each entry. Every chunk needs all of any other node.
 */
import type { Size } from "../../runtime/program.ts";
import { followsOn } from "../descriptor/layout/entries.ts";
import { sameShape, sizeForCost, volume } from "../math/sizes.ts";
import { type Computation, constantNodes, type Entries, type NamedArray } from "./computation.ts";
import { type ArrayNode, isView, nodesOf, rootsOf } from "./graph/nodes.ts";

/** A node of the array graph or of a lowered one. Its operation names the axes that it works along in one of these fields. */
type Node = ArrayNode<{ kind: string; order?: (number | null)[]; axes?: (number | { axis: number })[]; axis?: number }>;

/** Whether each position along the first `rank` axes of a result comes from the same position of its operands. */
function keepsLeadingAxes({ operation: { order, axes = [], axis } }: Node, rank: number): boolean {
  if (order) return order.slice(0, rank).every((from, to) => from === to);
  return [...axes, axis ?? rank].every((each) => (typeof each === "number" ? each : each.axis) >= rank);
}

/** The nodes that are needed entry by entry, and those that are needed whole. A valid cut has none in both. */
export function splitByEntries<N extends Node>(
  nodes: N[],
  roots: N[],
  shape: Size[],
  isConstant: (node: N) => boolean,
) {
  const perEntry = new Set<Node>(roots);
  const whole = new Set<Node>();
  const hasEntries = (node: Node): boolean => sameShape(node.shape.slice(0, shape.length), shape);
  for (const node of nodes.toReversed()) {
    const passesEntriesOn = perEntry.has(node) && keepsLeadingAxes(node, shape.length);
    for (const operand of node.operands as N[]) {
      if (isConstant(operand)) continue;
      const isPerEntry = passesEntriesOn && hasEntries(operand);
      if (isPerEntry) perEntry.add(operand);
      if (!isPerEntry || whole.has(node)) whole.add(operand);
    }
  }
  return { perEntry, whole, isValid: roots.every(hasEntries) && ![...whole].some((node) => perEntry.has(node)) };
}

/** Takes up to `mostAxes` leading axes, and fewer where the graph mixes them. */
export function entriesOf(computation: Pick<Computation, "graph" | "arrays">, mostAxes: number): Entries {
  const { graph, arrays } = computation;
  const results = rootsOf(graph);
  const nodes = nodesOf(results);
  const constants = constantNodes(nodes, computation);
  const inputNamed = (name: string): ArrayNode[] =>
    nodes.filter(({ operation }) => operation.kind === "input" && operation.name === name);
  // State is read in the parts that it is written in.
  const roots = [...results, ...Object.keys(graph.nextState).flatMap(inputNamed)];
  const elementsOf = (node: Node): number => sizeForCost(volume(node.shape));

  for (let rank = mostAxes; ; rank--) {
    const shape = results[0].shape.slice(0, rank);
    const { perEntry, whole, isValid } = splitByEntries(nodes, roots, shape, (node) => constants.has(node));
    const isCut = ({ role, name }: NamedArray): boolean =>
      role === "output" ||
      role === "state" ||
      (role === "input" && inputNamed(name).some((node) => perEntry.has(node)));
    const cut = Object.keys(arrays).filter((id) => isCut(arrays[id]));
    if (rank === 0) return { shape, arrays: cut };

    const mixesEntries = [...perEntry].some(
      (node) => !isView(node) && !constants.has(node as ArrayNode) && !keepsLeadingAxes(node, rank),
    );
    // Each chunk computes again what is whole, so that had better be the smaller part.
    const largest = [...perEntry].reduce((most, node) => Math.max(most, elementsOf(node)), 0);
    const repeatsMuch = [...whole].some((node) => 2 * elementsOf(node) > largest);
    if (isValid && !mixesEntries && !repeatsMuch && cut.every((id) => followsOn(arrays[id], rank)))
      return { shape, arrays: cut };
  }
}
