/**
 * An integer travels through a tile as a complex value: its upper and its lower 16 bits, which a real of any precision
 * holds exactly. So maps and exchanges know one type of value, and only arithmetic and buffers see an i32.
 */
import type { Complex } from "../../ir/complex.ts";
import { type Graph, type Node, type Real, real } from "../../ir/graph.ts";
import { index } from "../../ir/integer.ts";
import type { PointwiseFunction } from "../../pipeline/graph/nodes.ts";

export const HALF_WORD = 16;

export function fromInteger(graph: Graph, integer: Node): Complex {
  const upper = graph.binary("shiftRight", integer, index(HALF_WORD));
  const lower = graph.binary("and", integer, graph.constant("i32", 2 ** HALF_WORD - 1));
  const [re, im] = [upper, lower].map((half) => real(graph.call("real_from_i32", half)));
  return { re, im };
}

export function toInteger(graph: Graph, { re, im }: Complex): Node {
  const whole = (part: Real): Node => graph.cast("convert", "i32", graph.call("real_to_f32", graph.node(part)));
  return graph.binary("add", graph.binary("mul", whole(re), graph.constant("i32", 2 ** HALF_WORD)), whole(im));
}

/** The quotient and the remainder as NumPy has them: rounded down, and both 0 where the divisor is. */
function divided(graph: Graph, a: Node, b: Node): [quotient: Node, remainder: Node] {
  const [zero, one] = [0, 1].map((value) => graph.constant("i32", value));
  const isByZero = graph.compare(b, "==", zero);
  const divisor = graph.choose(isByZero, one, b);
  const [quotient, remainder] = (["div", "remainder"] as const).map((kind) => graph.binary(kind, a, divisor));
  const signsDiffer = graph.compare(graph.binary("xor", remainder, divisor), "<", zero);
  const roundedUp = graph.binary("and", signsDiffer, graph.compare(remainder, "!=", zero));
  return [
    graph.choose(isByZero, zero, graph.binary("sub", quotient, graph.choose(roundedUp, one, zero))),
    graph.binary("add", remainder, graph.choose(roundedUp, divisor, zero)),
  ];
}

/** A pointwise function of integers: an i32, or a bool for a comparison. */
export function integerFunction(graph: Graph, name: PointwiseFunction, [a, b]: Node[]): Node {
  const constant = (value: number): Node => graph.constant("i32", value);
  switch (name) {
    case "add":
      return graph.binary("add", a, b);
    case "subtract":
      return graph.binary("sub", a, b);
    case "multiply":
      return graph.binary("mul", a, b);
    case "negative":
      return graph.binary("sub", constant(0), a);
    case "maximum":
      return graph.binary("max", a, b);
    case "minimum":
      return graph.binary("min", a, b);
    case "abs":
      return graph.unary("abs", a);
    case "sign":
      return graph.binary("max", constant(-1), graph.binary("min", a, constant(1)));
    case "floorDivide":
      return divided(graph, a, b)[0];
    case "remainder":
      return divided(graph, a, b)[1];
    case "less":
      return graph.compare(a, "<", b);
    case "lessEqual":
      return graph.compare(b, ">=", a);
    case "equal":
      return graph.compare(a, "==", b);
    default:
      throw new Error(`fftgen has a bug: ${name} is not a function of integers`);
  }
}
