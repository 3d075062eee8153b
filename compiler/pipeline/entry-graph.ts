/** The part of a graph that makes one index of its outputs' first axis. */
import { dependsOn } from "../math/sizes.ts";
import { axesKept } from "./graph/axes-kept.ts";
import { GraphBuilder } from "./graph/builder.ts";
import { type ArrayGraph, type ArrayNode, type ArrayOperation, nodesOf } from "./graph/nodes.ts";

/** The axis along which only one index of a node is needed, or `undefined` for the whole node. */
type SlicedAxis = number | undefined;

export interface EntryGraph {
  graph: ArrayGraph;
  /** For each input of which only the one index is read: along which axis. */
  inputAxes: Map<string, number>;
}

interface SliceRule {
  operation: ArrayOperation;
  /** For each operand. */
  axes: SlicedAxis[];
}

/** How to make one index of a node from its operands or their slices. Undefined if that takes the whole node. */
function sliceRuleFor(node: ArrayNode, axis: number, entry: number): SliceRule | undefined {
  const { operation, operands } = node;
  if (operation.kind === "remap" && operation.digits[axis - operation.axis]) {
    const place = axis - operation.axis;
    const digits = operation.digits.with(place, { size: 1, weight: 1 });
    const offset = operation.offset + entry * operation.digits[place].weight;
    return { operation: { ...operation, digits, offset }, axes: [undefined] };
  }
  const axes = operands.map((operand) => axesKept(node, operand)[axis]);
  return axes.some((each) => each !== undefined) ? { operation, axes } : undefined;
}

/** Each output must have a first axis that `entry` lies in. There must be no state. */
export function entryGraphOf({ outputs }: ArrayGraph, entry: number): EntryGraph {
  const nodes = nodesOf(Object.values(outputs));
  const wanted = new Map(nodes.map((node) => [node, new Set<SlicedAxis>()]));
  const slicesOf = (node: ArrayNode) => wanted.get(node) as Set<SlicedAxis>;
  for (const node of Object.values(outputs)) slicesOf(node).add(0);
  const inputAxes = new Map<string, number>();
  for (const node of nodes.toReversed()) {
    const slices = slicesOf(node);
    const axes = [...slices].filter((sliced) => sliced !== undefined);
    if (node.operation.kind === "input" && slices.size === 1 && axes.length === 1) {
      inputAxes.set(node.operation.name, axes[0]);
      continue;
    }
    if (axes.some((axis) => !sliceRuleFor(node, axis, entry))) slices.add(undefined);
    // What is made whole anyway is then sliced.
    const operandSlices = slices.has(undefined)
      ? [[]]
      : axes.map((axis) => sliceRuleFor(node, axis, entry)?.axes ?? []);
    for (const each of operandSlices)
      node.operands.forEach((operand, index) => void slicesOf(operand).add(each[index]));
  }

  const builder = new GraphBuilder();
  const made = new Map<string, ArrayNode>();
  const madeOf = ({ id }: ArrayNode, sliced: SlicedAxis) => made.get(`${id} ${sliced}`) as ArrayNode;
  function make(node: ArrayNode, sliced: SlicedAxis): ArrayNode {
    const { operation, operands } = node;
    if (sliced === undefined) return builder.node(operation, ...operands.map((operand) => madeOf(operand, undefined)));
    if (slicesOf(node).has(undefined)) {
      const digits = [{ size: 1, weight: 1 }];
      return builder.node(
        { kind: "remap", axis: sliced, digits, offset: entry, edge: "zero" },
        madeOf(node, undefined),
      );
    }
    if (operation.kind === "input") return builder.node({ ...operation, shape: operation.shape.with(sliced, 1) });
    const rule = sliceRuleFor(node, sliced, entry) as SliceRule;
    return builder.node(rule.operation, ...operands.map((operand, index) => madeOf(operand, rule.axes[index])));
  }
  for (const node of nodes) {
    const wholeFirst = slicesOf(node).has(undefined) ? new Set([undefined, ...slicesOf(node)]) : slicesOf(node);
    for (const sliced of wholeFirst) made.set(`${node.id} ${sliced}`, make(node, sliced));
  }
  const slicedOutputs = Object.entries(outputs).map(([name, node]) => [name, madeOf(node, 0)]);
  return { graph: { outputs: Object.fromEntries(slicedOutputs), nextState: {} }, inputAxes };
}

/** Whether each entry of a null batch gives its own entry of every output, whatever the others hold and however many. */
export function hasIndependentEntries(graph: ArrayGraph): boolean {
  const isBatched = Object.values(graph.outputs).every(({ shape }) => shape[0] === "batch");
  if (!isBatched || Object.keys(graph.nextState).length > 0) return false;
  return nodesOf(Object.values(entryGraphOf(graph, 0).graph.outputs)).every(({ operation, shape }) =>
    (operation.kind === "size" ? [operation.size] : shape).every((size) => !dependsOn(size, "batch")),
  );
}
