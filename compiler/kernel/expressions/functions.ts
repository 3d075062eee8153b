/** The graph's pointwise functions and reductions, on single values. */
import { type Complex, fromReal, join, select, split } from "../../ir/complex.ts";
import { type Real, real } from "../../ir/graph.ts";
import type { LibraryName } from "../../ir/library.ts";
import type { ElementType, PointwiseFunction, ReductionFunction } from "../../pipeline/graph/nodes.ts";
import { fromInteger, HALF_WORD, integerFunction, toInteger } from "./integers.ts";
import type { PlainArithmetic } from "./plain.ts";

export interface Typed {
  value: Complex;
  type: ElementType;
}

type Calls = Partial<Record<PointwiseFunction, LibraryName>>;

const OF_REALS: Calls = {
  sqrt: "fft_sqrt",
  exp: "fft_exp",
  log: "fft_log",
  log10: "fft_log10",
  log1p: "fft_log1p",
  sin: "fft_sin",
  cos: "fft_cos",
  tanh: "fft_tanh",
  arctan2: "fft_arctan2",
  power: "fft_pow",
  floor: "fft_floor",
  sign: "fft_sign",
  maximum: "fft_maximum",
  minimum: "fft_minimum",
  floorDivide: "fft_floor_divide",
  remainder: "fft_remainder",
};
const COMPARISONS: Calls = { less: "fft_less", lessEqual: "fft_less_equal", equal: "fft_equal" };
const OF_COMPLEX: Calls = {
  squaredAbs: "fft_power",
  decibels: "fft_decibels",
  angle: "fft_phase",
};

function divide(plain: PlainArithmetic, a: Typed, b: Typed): Complex {
  const { graph } = plain;
  if (b.type === "complex") return split(graph, graph.call("complex_div", join(graph, a.value), join(graph, b.value)));
  const over = (part: Real): Real => plain.divide(part, b.value.re);
  return a.type === "complex" ? { re: over(a.value.re), im: over(a.value.im) } : fromReal(over(a.value.re));
}

/** The upper and the lower half of a whole real. */
function halves(plain: PlainArithmetic, whole: Real): Complex {
  const upper = real(plain.call("fft_floor", plain.multiply(whole, plain.number(2 ** -HALF_WORD))));
  return { re: upper, im: plain.add(whole, plain.multiply(upper, plain.number(-(2 ** HALF_WORD)))) };
}

function ofIntegers(plain: PlainArithmetic, name: PointwiseFunction, operands: Typed[]): Complex {
  const { graph } = plain;
  const integers = operands.map(({ value }) => toInteger(graph, value));
  if (name === "asInteger") return operands[0].value;
  if (name === "asReal") return fromReal(real(graph.call("real_from_i32", integers[0])));
  const result = integerFunction(graph, name, integers);
  return result.type === "bool" ? plain.fromBool(result) : fromInteger(graph, result);
}

export function pointwiseFunction(plain: PlainArithmetic, name: PointwiseFunction, operands: Typed[]): Complex {
  const { graph } = plain;
  const [a, b, c] = operands.map(({ value }) => value);
  const negative = ({ re, im }: Complex): Complex => ({ re: plain.negate(re), im: plain.negate(im) });
  if (name === "where") return select(graph, plain.toBool(a.re), b, c);
  if (operands[0].type === "integer") return ofIntegers(plain, name, operands);
  const reals = operands.map(({ value }) => value.re);
  if (OF_REALS[name]) return fromReal(real(plain.call(OF_REALS[name], ...reals)));
  if (COMPARISONS[name]) return plain.fromBool(plain.call(COMPARISONS[name], ...reals));
  if (name === "abs" && operands[0].type === "real") return fromReal(real(plain.call("fft_abs", a.re)));
  if (name === "abs") return fromReal(plain.magnitude(a));
  if (OF_COMPLEX[name]) return fromReal(real(graph.call(OF_COMPLEX[name], join(graph, a))));
  switch (name) {
    case "add":
      return plain.complexAdd(a, b);
    case "subtract":
      return plain.complexAdd(a, negative(b));
    case "negative":
      return negative(a);
    case "multiply":
      return plain.complexMultiply(a, b);
    case "divide":
      return divide(plain, operands[0], operands[1]);
    case "conj":
      return { re: a.re, im: plain.negate(a.im) };
    case "imag":
      return fromReal(a.im);
    case "complex":
      return { re: a.re, im: b.re };
    case "cis":
      return split(graph, plain.call("fft_cis", a.re));
    case "asInteger":
      return halves(plain, a.re);
    case "real":
    case "asReal":
      return fromReal(a.re);
    default:
      throw new Error(`fftgen has a bug: no kernel computes ${name}`);
  }
}

const COMBINATIONS = { sum: "add", max: "maximum", min: "minimum" } as const;

/** Pairwise, which keeps a sum's error small. */
export function combineAll(
  plain: PlainArithmetic,
  name: ReductionFunction,
  type: ElementType,
  values: Complex[],
): Complex {
  const half = values.length >> 1;
  if (half === 0) return values[0];
  const [low, high] = [values.slice(0, half), values.slice(half)].map((part) => combineAll(plain, name, type, part));
  return combine(plain, name, type, low, high);
}

/** One step of a reduction. */
export function combine(
  plain: PlainArithmetic,
  name: ReductionFunction,
  type: ElementType,
  a: Complex,
  b: Complex,
): Complex {
  const { graph } = plain;
  if (name === "peak") return split(graph, graph.call("fft_peak", join(graph, a), join(graph, b)));
  return pointwiseFunction(
    plain,
    COMBINATIONS[name],
    [a, b].map((value) => ({ value, type })),
  );
}
