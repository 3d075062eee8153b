/** The part of a graph that makes one index of its outputs' first axis. */
import { dependsOn } from "../math/sizes.ts";
import { GraphBuilder } from "./graph/builder.ts";
import { type ArrayGraph, type ArrayNode, type ArrayOperation, nodesOf } from "./graph/nodes.ts";

/** The axis along which only one index of a node is needed, or `undefined` for the whole node. */
type Cut = number | undefined;

export interface EntryGraph {
  graph: ArrayGraph;
  /** For each input of which only the one index is read: along which axis. */
  inputAxes: Map<string, number>;
}

/** How to make one index of a node: an operation, and the cut of each operand. Undefined if it needs the whole node. */
function recipeFor(
  { operation, operands }: ArrayNode,
  axis: number,
  entry: number,
): { operation: ArrayOperation; cuts: Cut[] } | undefined {
  const along = (cut: number) => ({
    operation,
    cuts: operands.map(({ shape }) => (shape[cut] === 1 ? undefined : cut)),
  });
  const unless = (mixed: number[]) => (mixed.includes(axis) ? undefined : along(axis));
  switch (operation.kind) {
    case "pointwise":
      return along(axis);
    case "permute":
      return along(operation.order[axis] as number);
    case "reduce":
    case "transform":
      return unless(operation.axes);
    case "convolve":
      return unless(operation.axes.map((each) => each.axis));
    case "filterbank":
      return unless([operation.axis]);
    case "merge":
      return axis > operation.axis ? along(axis + operation.count - 1) : unless([operation.axis]);
    case "overlapAdd":
      return axis > operation.axis ? along(axis + 1) : unless([operation.axis]);
    case "remap": {
      const { digits, offset } = operation;
      const digit = axis - operation.axis;
      if (digit < 0) return along(axis);
      if (digit >= digits.length) return along(axis - digits.length + 1);
      const fixed = {
        digits: digits.with(digit, { size: 1, weight: 1 }),
        offset: offset + entry * digits[digit].weight,
      };
      return { operation: { ...operation, ...fixed }, cuts: [undefined] };
    }
    default:
      return undefined;
  }
}

/** Each output must have a first axis that `entry` lies in. There must be no state. */
export function entryGraphOf({ outputs }: ArrayGraph, entry: number): EntryGraph {
  const nodes = nodesOf(Object.values(outputs));
  const wanted = new Map(nodes.map((node) => [node, new Set<Cut>()]));
  const cutsOf = (node: ArrayNode) => wanted.get(node) as Set<Cut>;
  for (const node of Object.values(outputs)) cutsOf(node).add(0);
  const inputAxes = new Map<string, number>();
  for (const node of nodes.toReversed()) {
    const cuts = cutsOf(node);
    const axes = [...cuts].filter((cut) => cut !== undefined);
    if (node.operation.kind === "input" && cuts.size === 1 && axes.length === 1) {
      inputAxes.set(node.operation.name, axes[0]);
      continue;
    }
    if (axes.some((axis) => !recipeFor(node, axis, entry))) cuts.add(undefined);
    // What is made whole anyway is then sliced.
    const operandCuts = cuts.has(undefined) ? [[]] : axes.map((axis) => recipeFor(node, axis, entry)?.cuts ?? []);
    for (const each of operandCuts) node.operands.forEach((operand, index) => void cutsOf(operand).add(each[index]));
  }

  const builder = new GraphBuilder();
  const made = new Map<string, ArrayNode>();
  const madeOf = ({ id }: ArrayNode, cut: Cut) => made.get(`${id} ${cut}`) as ArrayNode;
  function make(node: ArrayNode, cut: Cut): ArrayNode {
    const { operation, operands } = node;
    if (cut === undefined) return builder.node(operation, ...operands.map((operand) => madeOf(operand, undefined)));
    if (cutsOf(node).has(undefined)) {
      const digits = [{ size: 1, weight: 1 }];
      return builder.node({ kind: "remap", axis: cut, digits, offset: entry, edge: "zero" }, madeOf(node, undefined));
    }
    if (operation.kind === "input") return builder.node({ ...operation, shape: operation.shape.with(cut, 1) });
    const recipe = recipeFor(node, cut, entry) as NonNullable<ReturnType<typeof recipeFor>>;
    return builder.node(recipe.operation, ...operands.map((operand, index) => madeOf(operand, recipe.cuts[index])));
  }
  for (const node of nodes) {
    const wholeFirst = cutsOf(node).has(undefined) ? new Set([undefined, ...cutsOf(node)]) : cutsOf(node);
    for (const cut of wholeFirst) made.set(`${node.id} ${cut}`, make(node, cut));
  }
  const cutOutputs = Object.entries(outputs).map(([name, node]) => [name, madeOf(node, 0)]);
  return { graph: { outputs: Object.fromEntries(cutOutputs), nextState: {} }, inputAxes };
}

/** Whether each entry of a null batch gives its own entry of every output, whatever the others hold and however many. */
export function hasIndependentEntries(graph: ArrayGraph): boolean {
  const isBatched = Object.values(graph.outputs).every(({ shape }) => shape[0] === "batch");
  if (!isBatched || Object.keys(graph.nextState).length > 0) return false;
  return nodesOf(Object.values(entryGraphOf(graph, 0).graph.outputs)).every(({ operation, shape }) =>
    (operation.kind === "size" ? [operation.size] : shape).every((size) => !dependsOn(size, "batch")),
  );
}
