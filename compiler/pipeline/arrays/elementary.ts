/** The elementary functions and powers of real or complex arrays, composed from the graph's real functions. */
import type { GraphBuilder } from "../graph/builder.ts";
import type { ArrayNode } from "../graph/nodes.ts";
import { broadcastTo } from "./axes.ts";
import { number, numberOf } from "./numbers.ts";
import { asComplex, pointwise, pointwiseOf } from "./pointwise.ts";
import { imaginaryFactor, type RuleContext } from "./simplify.ts";

type Make = RuleContext["make"];
type OfComplex = (make: Make, z: ArrayNode, builder: GraphBuilder) => ArrayNode;

/** sinh is tanh times cosh, as the difference of two exponentials would cancel near zero. */
function hyperbolic(make: Make, x: ArrayNode): { cosh: ArrayNode; sinh: ArrayNode } {
  const cosh = make("multiply", make("add", make("exp", x), make("exp", make("negative", x))), 0.5);
  return { cosh, sinh: make("multiply", make("tanh", x), cosh) };
}

const log = (make: Make, z: ArrayNode): ArrayNode => make("complex", make("log", make("abs", z)), make("angle", z));

/** `x` over `divisor`, where `x` is zero whenever `divisor` is, and the quotient should then be zero too. */
const overNonzero = (make: Make, x: ArrayNode, divisor: ArrayNode): ArrayNode =>
  make("divide", x, make("where", make("equal", divisor, 0), 1, divisor));

const OF_COMPLEX = {
  exp(make, z, builder) {
    const angle = imaginaryFactor(builder, z);
    if (angle) return broadcastTo(builder, make("cis", angle), z.shape);
    return make("multiply", make("exp", make("real", z)), make("cis", make("imag", z)));
  },
  log,
  log10: (make, z) => make("multiply", log(make, z), Math.LOG10E),
  log1p: (make, z) => log(make, make("add", z, 1)),
  /** The larger part comes from a sum that cannot cancel, and the smaller from it by division. */
  sqrt(make, z) {
    const [re, im] = [make("real", z), make("imag", z)];
    const larger = make("sqrt", make("multiply", make("add", make("abs", z), make("abs", re)), 0.5));
    const smaller = overNonzero(make, make("multiply", im, 0.5), larger);
    const signed = make("where", make("less", im, 0), make("negative", larger), larger);
    const onTheLeft = make("complex", make("abs", smaller), signed);
    return make("where", make("less", re, 0), onTheLeft, make("complex", larger, smaller));
  },
  sin(make, z) {
    const [re, { cosh, sinh }] = [make("real", z), hyperbolic(make, make("imag", z))];
    return make("complex", make("multiply", make("sin", re), cosh), make("multiply", make("cos", re), sinh));
  },
  cos(make, z) {
    const [re, { cosh, sinh }] = [make("real", z), hyperbolic(make, make("imag", z))];
    const im = make("negative", make("multiply", make("sin", re), sinh));
    return make("complex", make("multiply", make("cos", re), cosh), im);
  },
  /** The addition theorem, multiplied through by cos(im) so that nothing overflows. */
  tanh(make, z) {
    const [tanh, im] = [make("tanh", make("real", z)), make("imag", z)];
    const [cos, sin] = [make("cos", im), make("sin", im)];
    const numerator = make("complex", make("multiply", tanh, cos), sin);
    return make("divide", numerator, make("complex", cos, make("multiply", tanh, sin)));
  },
  sign: (make, z) => overNonzero(make, z, make("abs", z)),
} satisfies Record<string, OfComplex>;

export type ElementaryFunction = keyof typeof OF_COMPLEX;

export const elementary = (builder: GraphBuilder, name: ElementaryFunction, x: ArrayNode): ArrayNode =>
  x.type === "complex" ? OF_COMPLEX[name](pointwiseOf(builder), x, builder) : pointwise(builder, name, x);

export function equal(builder: GraphBuilder, a: ArrayNode, b: ArrayNode): ArrayNode {
  const make = pointwiseOf(builder);
  if (a.type !== "complex" && b.type !== "complex") return make("equal", a, b);
  const [re, im] = (["real", "imag"] as const).map((part) => make("equal", make(part, a), make(part, b)));
  return make("multiply", re, im);
}

/** By repeated squaring. The exponent is not negative. */
export function wholePower(builder: GraphBuilder, base: ArrayNode, exponent: number): ArrayNode {
  if (exponent === 0) return broadcastTo(builder, number(builder, 1, base.type), base.shape);
  if (exponent === 1) return base;
  const root = wholePower(builder, base, Math.floor(exponent / 2));
  const square = pointwise(builder, "multiply", root, root);
  return exponent % 2 === 0 ? square : pointwise(builder, "multiply", square, base);
}

/** The largest exponents that are done by products. NumPy has the same bound for complex values. */
const MOST_FACTORS = { real: 8, complex: 99 };

/** A power that needs no logarithm. */
function simplePower(builder: GraphBuilder, base: ArrayNode, exponent: number): ArrayNode | undefined {
  const size = Math.abs(exponent);
  const isSmallWhole = Number.isInteger(size) && size <= MOST_FACTORS[base.type === "complex" ? "complex" : "real"];
  if (size !== 0.5 && !isSmallWhole) return undefined;
  const positive = isSmallWhole ? wholePower(builder, base, size) : elementary(builder, "sqrt", base);
  return exponent < 0 ? pointwise(builder, "divide", 1, positive) : positive;
}

/** Of reals or complex values. */
export function power(builder: GraphBuilder, given: ArrayNode, exponent: ArrayNode): ArrayNode {
  const make = pointwiseOf(builder);
  const base = exponent.type === "complex" ? asComplex(builder, given) : given;
  const known = exponent.shape.length === 0 ? numberOf(exponent) : undefined;
  const simple = known?.im === 0 ? simplePower(builder, base, known.re) : undefined;
  if (simple) return simple;
  if (base.type !== "complex") return make("power", base, exponent);
  const general = elementary(builder, "exp", make("multiply", exponent, log(make, base)));
  const zero = number(builder, 0);
  const ofZero = make("where", make("less", 0, make("real", exponent)), 0, make("complex", Number.NaN, Number.NaN));
  return make("where", equal(builder, base, zero), make("where", equal(builder, exponent, zero), 1, ofZero), general);
}
