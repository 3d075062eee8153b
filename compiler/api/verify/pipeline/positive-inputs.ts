/** Which inputs must be positive for a random test to mean something. */
import { type ArrayGraph, type ArrayNode, nodesOf, rootsOf } from "../../../pipeline/graph/nodes.ts";
import { functionOf } from "./rounding.ts";

/** The operand that must be positive, or well away from zero, for each function that has one. */
const DELICATE_OPERAND: Record<string, number> = {
  divide: 1,
  floorDivide: 1,
  remainder: 1,
  sqrt: 0,
  log: 0,
  log10: 0,
  log1p: 0,
  power: 0,
};

const NEVER_NEGATIVE = ["abs", "squaredAbs", "exp"];

const isNeverNegative = (node: ArrayNode): boolean =>
  NEVER_NEGATIVE.includes(functionOf(node)) ||
  (functionOf(node) === "multiply" && node.operands[0] === node.operands[1]);

/**
 * The numbers, and the arrays that reach a root, a logarithm or a divisor with their signs. The others are better left
 * signed, since a large mean would hide errors in the rest of their spectrum.
 */
export function positiveInputsOf(graph: ArrayGraph): Set<string> {
  const delicate = new Set<ArrayNode>();
  const names = new Set<string>();
  for (const node of nodesOf(rootsOf(graph)).reverse()) {
    const { operation, operands, shape } = node;
    if (operation.kind === "input" && (delicate.has(node) || shape.length === 0)) names.add(operation.name);
    if (delicate.has(node) && !isNeverNegative(node)) for (const operand of operands) delicate.add(operand);
    const operand = operands[DELICATE_OPERAND[functionOf(node)]];
    if (operand) delicate.add(operand);
  }
  return names;
}
