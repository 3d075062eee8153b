/**
 * Keeps the phase of an oscillator accurate along a null axis, as in `sin(2 * pi * 440 * arange(len(x)) / 48000)`. No table
 * can hold it, and in f32 it would lose a digit each time that it grows tenfold. So a whole number of turns is taken off
 * first, by a product of 32-bit integers, which wraps around.
 */
import { number, numberOf, onlyRearranges } from "../arrays/numbers.ts";
import { pointwiseOf } from "../arrays/pointwise.ts";
import type { GraphBuilder } from "../graph/builder.ts";
import { type ArrayGraph, type ArrayNode, isPeriodic, nodesOf, rootsOf } from "../graph/nodes.ts";
import { rebuild } from "../graph/rebuild.ts";

/** The angle that one unit of a 32-bit integer stands for. */
const UNIT = (2 * Math.PI) / 2 ** 32;
/** How many operations deep a phase is searched. It keeps the time linear. */
const SEARCH_DEPTH = 8;

/** `radians` times an integer array, less whole turns. */
function reducedProduct(builder: GraphBuilder, integers: ArrayNode, radians: number): ArrayNode {
  const make = pointwiseOf(builder);
  const units = Math.round(radians / UNIT);
  const wrapped = make("asReal", make("multiply", integers, number(builder, units | 0, "integer")));
  const rest = make("multiply", make("asReal", integers), (radians / UNIT - units) * UNIT);
  return make("add", make("multiply", wrapped, UNIT), rest);
}

/** `factor` times `x`, less whole turns. Undefined if no term of `x` is a number times integers. */
function reducedPhase(builder: GraphBuilder, x: ArrayNode, factor: number, depth = 0): ArrayNode | undefined {
  const make = pointwiseOf(builder);
  const { operation, operands } = x;
  const [a, b] = operands;
  const reduced = (operand: ArrayNode, by: number) => reducedPhase(builder, operand, by, depth + 1);
  if (depth > SEARCH_DEPTH || !Number.isFinite(factor)) return undefined;
  if (onlyRearranges(x)) {
    const beneath = reduced(a, factor);
    return beneath && builder.node(operation, beneath);
  }
  if (operation.kind !== "pointwise") return undefined;
  const [first, second] = operands.map((operand) => numberOf(operand)?.re);
  switch (operation.name) {
    case "asReal":
      return a.type === "integer" ? reducedProduct(builder, a, factor) : undefined;
    case "negative":
      return reduced(a, -factor);
    case "multiply":
      if (first !== undefined) return reduced(b, factor * first);
      return second === undefined ? undefined : reduced(a, factor * second);
    case "divide":
      return second === undefined ? undefined : reduced(a, factor / second);
    case "add":
    case "subtract": {
      const terms = operands.map((operand) => reduced(operand, factor));
      if (terms.every((term) => term === undefined)) return undefined;
      return make(operation.name, ...terms.map((term, place) => term ?? make("multiply", operands[place], factor)));
    }
    default:
      return undefined;
  }
}

export function reducePhases(graph: ArrayGraph, builder: GraphBuilder): ArrayGraph {
  const hasNullPositions = nodesOf(rootsOf(graph)).some(
    ({ operation }) => operation.kind === "positions" && typeof operation.size !== "number",
  );
  if (!hasNullPositions) return graph;
  return rebuild(graph, builder, (node, rebuilt) => {
    const phase = isPeriodic(node) ? reducedPhase(builder, rebuilt(node.operands[0]), 1) : undefined;
    return phase && builder.node(node.operation, phase);
  });
}
