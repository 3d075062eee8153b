/** The nodes that depend on no input, as operations on reals. So the runtime needs no complex arithmetic. */
import { productOf } from "../../../math/number-theory.ts";
import type { ArrayNode, PointwiseFunction, ReductionFunction } from "../../graph/nodes.ts";
import { commonShape, type Part, type Parts } from "./parts.ts";

/** The real part and, of a complex array, the imaginary part. */
export type Constant = readonly Part[];

/** The elements of a table that holds it. */
export const elementsOf = (constant: Constant): number => productOf(commonShape(constant));

const LEAST_DECIBELS = -300;

function product(parts: Parts, x: Constant, y: Constant): Constant {
  const times = (a: Part, b: Part): Part => parts.pointwise("multiply", a, b);
  if (y.length === 1) return x.map((part) => times(part, y[0]));
  if (x.length === 1) return y.map((part) => times(x[0], part));
  return [
    parts.pointwise("subtract", times(x[0], y[0]), times(x[1], y[1])),
    parts.pointwise("add", times(x[0], y[1]), times(x[1], y[0])),
  ];
}

export function pointwiseConstant(parts: Parts, name: PointwiseFunction, operands: readonly Constant[]): Constant {
  const make = (other: PointwiseFunction, ...given: Constant[]): Constant => pointwiseConstant(parts, other, given);
  const [x, y, z] = operands;
  const [re, im] = x;
  const imaginary = (value: Constant): Part => value[1] ?? parts.number(0, re.shape.length);
  switch (name) {
    case "add":
    case "subtract": {
      const real = parts.pointwise(name, re, y[0]);
      return y[1] ? [real, parts.pointwise(name, imaginary(x), y[1])] : x.with(0, real);
    }
    case "multiply":
      return product(parts, x, y);
    case "divide": {
      if (y.length === 1) return x.map((part) => parts.pointwise(name, part, y[0]));
      // Two divisions by the modulus, as its square could overflow.
      const modulus = make("abs", y);
      return make(name, product(parts, x, make(name, make("conj", y), modulus)), modulus);
    }
    case "negative":
      return x.map((part) => parts.pointwise(name, part));
    case "where": {
      const real = parts.pointwise(name, re, y[0], z[0]);
      return y[1] || z[1] ? [real, parts.pointwise(name, re, imaginary(y), imaginary(z))] : [real];
    }
    case "real":
    case "asReal":
    case "asInteger":
      return [re];
    case "imag":
      return [imaginary(x)];
    case "abs":
      return [im ? parts.pointwise("hypot", re, im) : parts.pointwise(name, re)];
    case "squaredAbs":
      return x.map((part) => product(parts, [part], [part])).reduce((sum, square) => make("add", sum, square));
    case "angle":
      return [parts.pointwise("arctan2", imaginary(x), re)];
    case "decibels": {
      const [bels] = make("log10", make("squaredAbs", x));
      return [parts.pointwise("maximum", parts.pointwise("multiply", bels, 10), LEAST_DECIBELS)];
    }
    case "complex":
      return [re, y[0]];
    case "cis":
      return [parts.pointwise("cos", re), parts.pointwise("sin", re)];
    case "conj":
      return im ? [re, parts.pointwise("negative", im)] : [re, imaginary(x)];
    default:
      return [parts.pointwise(name, ...operands.map(([real]) => real))];
  }
}

const COMBINED_BY = { sum: "add", max: "maximum", min: "minimum" } as const;

function reduced(parts: Parts, name: ReductionFunction, x: Constant, axes: number[], shape: number[]): Constant {
  const over = (reduction: keyof typeof COMBINED_BY, part: Part): Part =>
    axes.reduce((y, axis) => parts.reduce(COMBINED_BY[reduction], y, axis, shape[axis]), part);
  if (name !== "peak") return x.map((part) => over(name, part));
  const [values, indices] = x;
  const peak = over("max", values);
  const isPeak = parts.pointwise(
    "where",
    parts.pointwise("equal", values, values),
    parts.pointwise("equal", values, peak),
    1,
  );
  return [peak, over("min", parts.pointwise("where", isPeak, indices, Infinity))];
}

/** Nothing, for an operation that only the GPU performs. The node and its operands have fixed sizes. */
export function constantOf(parts: Parts, node: ArrayNode, operands: readonly Constant[]): Constant | undefined {
  const { operation, type } = node;
  const [x] = operands;
  const shape = node.operands[0]?.shape as number[];
  const partIndices = type === "complex" ? ([0, 1] as const) : ([0] as const);
  switch (operation.kind) {
    case "number":
      return partIndices.map((part) => parts.number(part ? operation.im : operation.re, 0));
    case "positions": {
      const size = operation.size as number;
      return [parts.leaf({ kind: "positions", size }, [size])];
    }
    case "table":
      return partIndices.map((part) => parts.leaf({ kind: "part", of: operation.formula, part }, operation.shape));
    case "pointwise":
      return pointwiseConstant(parts, operation.name, operands);
    case "remap":
      return x.map((part) => parts.remap(part, operation, shape[operation.axis]));
    case "merge":
      return x.map((part) => parts.merge(part, operation.axis, shape.slice(operation.axis).slice(0, operation.count)));
    case "permute":
      return x.map((part) => parts.permute(part, operation.order));
    case "reduce":
      return reduced(parts, operation.name, x, operation.axes, shape);
    default:
      return undefined;
  }
}
