/** Pointwise operations with NumPy's broadcasting, simplified as they are made. */
import type { GraphBuilder } from "../graph/builder.ts";
import { resultOf } from "../graph/inference.ts";
import type { ArrayNode, PointwiseFunction } from "../graph/nodes.ts";
import { broadcastTo, unbroadcast } from "./axes.ts";
import { FOLDS, number, numberOf } from "./numbers.ts";
import { withRank } from "./permute.ts";
import { RULES, type RuleContext } from "./simplify.ts";

/** `pointwise` for one builder, to write formulas with. */
export const pointwiseOf =
  (builder: GraphBuilder): RuleContext["make"] =>
  (name, ...operands) =>
    pointwise(builder, name, ...operands);

export const asComplex = (builder: GraphBuilder, x: ArrayNode): ArrayNode =>
  x.type === "complex" ? x : pointwise(builder, "complex", x, 0);

function simplified(builder: GraphBuilder, name: PointwiseFunction, operands: ArrayNode[]): ArrayNode {
  const operation = { kind: "pointwise", name } as const;
  const { type } = resultOf(operation, operands);
  const values = operands.map(numberOf);
  if (values.every((value) => value !== undefined)) {
    const { re, im } = FOLDS[name](...values);
    return number(builder, re, type, type === "complex" ? im : 0);
  }
  const context = { builder, make: pointwiseOf(builder) };
  for (const rule of RULES[name] ?? []) {
    const simpler = rule(context, ...operands);
    if (simpler) return type === "complex" ? asComplex(builder, simpler) : simpler;
  }
  return builder.node(operation, ...operands);
}

/**
 * The shapes must broadcast. A plain number is an integer beside an integer, and otherwise a real. The work is done
 * before any broadcast that can wait, on the fewest elements.
 */
export function pointwise(builder: GraphBuilder, name: PointwiseFunction, ...given: (ArrayNode | number)[]): ArrayNode {
  const hasInteger = given.some((operand) => typeof operand !== "number" && operand.type === "integer");
  const nodes = given.map((operand) =>
    typeof operand === "number" ? number(builder, operand, hasInteger ? "integer" : "real") : operand,
  );
  const rank = Math.max(...nodes.map(({ shape }) => shape.length));
  const ranked = (x: ArrayNode): ArrayNode => withRank(builder, x, rank);
  const { shape } = resultOf({ kind: "pointwise", name }, nodes.map(ranked));
  const operands = nodes.map((node) => {
    const operand = ranked(unbroadcast(node));
    // An unknown size may be spelled in several ways, and the operands must agree on one.
    const spelled = operand.shape.map((size, axis) => (size === 1 ? 1 : shape[axis]));
    return broadcastTo(builder, operand, spelled);
  });
  return broadcastTo(builder, simplified(builder, name, operands), shape);
}
