/** Facts about nodes that depend on their neighbours. */
import { type Computation, constantNodes } from "../../../pipeline/computation.ts";
import { type ArrayNode, nodesOf, rootsOf, type Transform, usersOf } from "../../../pipeline/graph/nodes.ts";
import type { TileBudget } from "../../budget.ts";
import type { Surroundings } from "./site.ts";

type TransformNode = ArrayNode & { operation: Transform };

const isTransform = (node: ArrayNode): node is TransformNode => node.operation.kind === "transform";

function hidesSigns({ operation }: ArrayNode): boolean {
  if (operation.kind === "pointwise") return ["abs", "squaredAbs", "decibels", "real"].includes(operation.name);
  return operation.kind === "transform" || operation.kind === "convolve";
}

function nodesThatShowSigns(nodes: ArrayNode[], roots: ArrayNode[]): Set<ArrayNode> {
  const showing = new Set(roots);
  for (const node of nodes.toReversed()) {
    const isAngle = node.operation.kind === "pointwise" && node.operation.name === "angle";
    if (isAngle || (showing.has(node) && !hidesSigns(node))) for (const operand of node.operands) showing.add(operand);
  }
  return showing;
}

/** For each transform, the latest one that it depends on, if the two have an axis in common. */
function predecessorsOf(nodes: ArrayNode[]): Map<TransformNode, TransformNode> {
  const latest = new Map<ArrayNode, TransformNode>();
  const predecessors = new Map<TransformNode, TransformNode>();
  for (const node of nodes) {
    const [before] = node.operands.flatMap((operand) => latest.get(operand) ?? []).sort((a, b) => b.id - a.id);
    if (isTransform(node)) {
      if (before?.operation.axes.some((axis) => node.operation.axes.includes(axis))) predecessors.set(node, before);
      latest.set(node, node);
    } else if (before?.shape.length === node.shape.length) latest.set(node, before);
  }
  return predecessors;
}

/**
 * A transform that follows another runs the other way, so that it starts on the axis where that one ended. A real
 * transform has no choice: its real axis comes first going forward, and last on the way back.
 */
function backwardTransforms(nodes: ArrayNode[]): Set<ArrayNode> {
  const predecessors = predecessorsOf(nodes);
  const isRealForward = ({ operation }: TransformNode): boolean => operation.family === "real" && !operation.inverse;
  const leadsToReal = new Set([...predecessors].flatMap(([node, before]) => (isRealForward(node) ? [before] : [])));
  const backward = new Set<ArrayNode>();
  for (const node of nodes.filter(isTransform)) {
    const before = predecessors.get(node);
    const meetsNeighbour = before ? !backward.has(before) : leadsToReal.has(node);
    if (node.operation.family === "real" ? node.operation.inverse : meetsNeighbour) backward.add(node);
  }
  return backward;
}

export function surroundingsOf(computation: Computation, budget: TileBudget): Surroundings {
  const roots = rootsOf(computation.graph);
  const nodes = nodesOf(roots);
  const users = usersOf(nodes);
  const constants = constantNodes(nodes, computation);
  const showing = nodesThatShowSigns(nodes, roots);
  const backward = backwardTransforms(nodes);
  return {
    computation,
    budget,
    onlyUser: (node) => (users.get(node)?.length === 1 && !roots.includes(node) ? users.get(node)?.[0] : undefined),
    isConstant: (node) => constants.has(node),
    showsSigns: (node) => showing.has(node),
    runsBackwards: (node) => backward.has(node),
    absorbed: new Set(),
  };
}
