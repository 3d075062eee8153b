/** Bounds on a node's values. NumPy's integers have 64 bits and the graph's have 32, so overflow must be foreseen. */
import { evaluate, type Variables } from "../../../../runtime/size.ts";
import { volume } from "../../../math/sizes.ts";
import { onlyRearranges } from "../../arrays/numbers.ts";
import type { ArrayNode, PointwiseFunction } from "../../graph/nodes.ts";

/** For a complex node it bounds the imaginary part, which is where `peak` keeps its index. */
export type Range = readonly [low: number, high: number];

const ANY: Range = [-Infinity, Infinity];

const spanning = (...values: number[]): Range =>
  values.some(Number.isNaN) ? ANY : [Math.min(...values), Math.max(...values)];

const product = ([a, b]: Range, [c, d]: Range): Range => spanning(a * c, a * d, b * c, b * d);
const magnitude = ([low, high]: Range): number => Math.max(-low, high);
const truth = (): Range => [0, 1];
const same = (range: Range): Range => range;

const OF_REALS: Partial<Record<PointwiseFunction, (...operands: Range[]) => Range>> = {
  add: ([a, b], [c, d]) => spanning(a + c, b + d),
  subtract: ([a, b], [c, d]) => spanning(a - d, b - c),
  multiply: product,
  divide: (a, [c, d]) => (c > 0 || d < 0 ? product(a, [1 / d, 1 / c]) : ANY),
  negative: ([a, b]) => [-b, -a],
  where: (_, a, b) => spanning(...a, ...b),
  maximum: ([a, b], [c, d]) => [Math.max(a, c), Math.max(b, d)],
  minimum: ([a, b], [c, d]) => [Math.min(a, c), Math.min(b, d)],
  floorDivide: (a, [c, d]) =>
    c > 0
      ? spanning(...product(a, [1 / d, 1 / c]).flatMap((end) => [Math.floor(end), Math.ceil(end)]))
      : [-magnitude(a), magnitude(a)],
  remainder: (_, [c, d]) => spanning(0, c, d),
  power: (base, [, high]) => {
    const most = Math.max(1, magnitude(base)) ** high;
    return spanning(base[0] < 0 ? -most : 0, most);
  },
  sign: () => [-1, 1],
  abs: (a) => [0, magnitude(a)],
  floor: ([a, b]) => [Math.floor(a), Math.floor(b)],
  less: truth,
  lessEqual: truth,
  equal: truth,
  asReal: same,
  asInteger: same,
};

function pointwiseRange(name: PointwiseFunction, node: ArrayNode, operands: Range[]): Range {
  if (name === "complex") return operands[1];
  if (name === "imag") return operands[0];
  const rule = node.operands.some(({ type }) => type === "complex") ? undefined : OF_REALS[name];
  return rule?.(...operands) ?? ANY;
}

/** It holds where the null sizes are at most `variables`. */
export function rangeOf(node: ArrayNode, operands: Range[], variables: Variables): Range {
  const { operation } = node;
  if (onlyRearranges(node)) return operands[0];
  switch (operation.kind) {
    case "number":
      return spanning(node.type === "complex" ? operation.im : operation.re);
    case "size":
      return spanning(0, evaluate(operation.size, variables));
    case "positions":
      return spanning(0, evaluate(operation.size, variables) - 1);
    case "table": {
      const { formula } = operation;
      if (formula.kind !== "values") return ANY;
      return [formula.values.reduce((a, b) => Math.min(a, b)), formula.values.reduce((a, b) => Math.max(a, b))];
    }
    case "remap":
      return spanning(0, ...operands[0]);
    case "reduce": {
      const count = evaluate(volume(operation.axes.map((axis) => node.operands[0].shape[axis])), variables);
      return operation.name === "sum" ? product(operands[0], [1, count]) : operands[0];
    }
    case "convolve": {
      const terms = evaluate(volume(operation.axes.map(({ axis }) => node.operands[1].shape[axis])), variables);
      return product(product(operands[0], operands[1]), [0, terms]);
    }
    case "pointwise":
      return pointwiseRange(operation.name, node, operands);
    default:
      return ANY;
  }
}

export const overflows = (node: ArrayNode, [low, high]: Range): boolean =>
  node.type === "integer" && (low < -(2 ** 31) || high >= 2 ** 31);
