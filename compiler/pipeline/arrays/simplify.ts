/**
 * Rules that spare pointwise operations, each of which a kernel would pay for at every element. They change no finite
 * value beyond its rounding and the sign of a zero.
 */
import type { GraphBuilder } from "../graph/builder.ts";
import type { ArrayNode, PointwiseFunction } from "../graph/nodes.ts";
import { isNumber, number, numberOf } from "./numbers.ts";

export interface RuleContext {
  builder: GraphBuilder;
  make: (name: PointwiseFunction, ...operands: (ArrayNode | number)[]) => ArrayNode;
}

/** Gives a simpler node or nothing. The caller restores the result's shape, and makes a real complex if it must be. */
type Rule = (context: RuleContext, ...operands: ArrayNode[]) => ArrayNode | undefined;

/** The operands of `x`, if the function `name` makes it. */
const operandsOf = ({ operation, operands }: ArrayNode, name: PointwiseFunction): readonly ArrayNode[] =>
  operation.kind === "pointwise" && operation.name === name ? operands : [];

/** The real b, where `z` is known to be i b. */
export function imaginaryFactor(builder: GraphBuilder, z: ArrayNode): ArrayNode | undefined {
  if (z.type !== "complex") return undefined;
  const value = numberOf(z);
  if (value) return value.re === 0 ? number(builder, value.im) : undefined;
  const [re, im] = operandsOf(z.operation.kind === "permute" ? z.operands[0] : z, "complex");
  if (!re || !isNumber(re, 0)) return undefined;
  if (z.operation.kind !== "permute") return im;
  return im.shape.every((size, axis) => size === z.operands[0].shape[axis]) ? builder.node(z.operation, im) : undefined;
}

/** The real that `z` equals, where its imaginary part is known to be zero. */
export function realEquivalent(z: ArrayNode): ArrayNode | undefined {
  const [re, im] = operandsOf(z, "complex");
  return im && isNumber(im, 0) ? re : undefined;
}

const eitherOrder =
  (rule: Rule): Rule =>
  (context, a, b) =>
    rule(context, a, b) ?? rule(context, b, a);

const dropsIdentity =
  (identity: number): Rule =>
  (_, x, other) =>
    isNumber(other, identity) ? x : undefined;

const undoes =
  (inner: PointwiseFunction): Rule =>
  (_, x) =>
    operandsOf(x, inner)[0];

const keepsReals: Rule = (_, x) => (x.type === "complex" ? undefined : x);

/** (i b) times or over a real r is i (b r) or i (b / r). So `exp` can tell that its argument is imaginary. */
const staysImaginary =
  (name: "multiply" | "divide" | "negative"): Rule =>
  ({ builder, make }, z, ...reals) => {
    const factor = reals.every(({ type }) => type === "real") ? imaginaryFactor(builder, z) : undefined;
    return factor && make("complex", 0, make(name, factor, ...reals));
  };

/** a + i b needs no arithmetic. */
const joinsParts: Rule = ({ builder, make }, re, z) => {
  const im = re.type === "real" ? imaginaryFactor(builder, z) : undefined;
  return im && make("complex", re, im);
};

const squaresMagnitude: Rule = ({ make }, a, b) => {
  const [z] = operandsOf(a, "abs");
  if (z && a === b) return z.type === "complex" ? make("squaredAbs", z) : make("multiply", z, z);
  return operandsOf(a, "conj")[0] === b ? make("squaredAbs", b) : undefined;
};

const negatesForMinusOne: Rule = ({ make }, x, factor) => (isNumber(factor, -1) ? make("negative", x) : undefined);

/** A reciprocal within 2 ** ±100 is a normal f32. */
const RECIPROCAL_EXPONENTS = 100;

/** A real quotient may be floored or compared, so it must stay exact: only a power of two has an exact reciprocal. */
const multipliesByReciprocal: Rule = ({ make }, x, divisor) => {
  const value = numberOf(divisor);
  if (!value) return undefined;
  const magnitude = Math.hypot(value.re, value.im);
  const exponent = Math.round(Math.log2(magnitude));
  const isSafe = x.type === "complex" || divisor.type === "complex" || magnitude === 2 ** exponent;
  return isSafe && Math.abs(exponent) < RECIPROCAL_EXPONENTS
    ? make("multiply", x, make("divide", 1, divisor))
    : undefined;
};

const choosesKnownBranch: Rule = (_, condition, a, b) => {
  const value = numberOf(condition);
  if (value) return value.re !== 0 ? a : b;
  return a === b ? a : undefined;
};

export const RULES: Partial<Record<PointwiseFunction, Rule[]>> = {
  add: [eitherOrder(dropsIdentity(0)), eitherOrder(joinsParts)],
  subtract: [dropsIdentity(0), ({ make }, a, b) => (isNumber(a, 0) ? make("negative", b) : undefined)],
  multiply: [dropsIdentity(1), negatesForMinusOne, staysImaginary("multiply"), squaresMagnitude].map(eitherOrder),
  divide: [dropsIdentity(1), staysImaginary("divide"), multipliesByReciprocal],
  negative: [undoes("negative"), staysImaginary("negative")],
  where: [choosesKnownBranch],
  real: [keepsReals, undoes("complex")],
  imag: [
    ({ builder }, x) => (x.type === "complex" ? undefined : number(builder, 0)),
    (_, z) => operandsOf(z, "complex")[1],
  ],
  conj: [keepsReals, undoes("conj")],
  asReal: [undoes("asInteger"), (_, x) => (x.type === "real" ? x : undefined)],
  asInteger: [undoes("asReal"), (_, x) => (x.type === "integer" ? x : undefined)],
};
