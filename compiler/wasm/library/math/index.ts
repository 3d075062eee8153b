/** The functions that take more than a few instructions. Each serves f32 and f64, over their whole range. */
import type { Node } from "../../code/function.ts";
import type { Vectors } from "../../lower/vectors.ts";
import { arctan2, cis } from "./angles.ts";
import { floorDivide, remainder } from "./division.ts";
import { exp, log, log1p, log10, logarithmParts, pow, tanh } from "./exponentials.ts";
import { Reals } from "./reals.ts";

const LEAST_DECIBELS = -300;

/** A complex value over a power of two near its larger part, so that it is safe to square. */
function scaledDown(r: Reals, re: Node, im: Node) {
  const exponentBits = r.and(r.atLeast(r.abs(re), r.abs(im)), Number.POSITIVE_INFINITY);
  const binade = r.atMost(r.atLeast(exponentBits, 2 ** (1 - r.bias)), 2 ** (r.bias - 1));
  const reciprocal = r.integers("sub", 2 ** r.bias, binade);
  const [x, y] = [re, im].map((part) => r.mul(part, reciprocal));
  return { x, y, binade, reciprocal, power: r.add(r.mul(x, x), r.mul(y, y)) };
}

function magnitude(r: Reals, re: Node, im: Node): Node {
  const { power, binade } = scaledDown(r, re, im);
  return r.mul(r.sqrt(power), binade);
}

function overMagnitude(r: Reals, x: Node, re: Node, im: Node): Node {
  const { power, reciprocal } = scaledDown(r, re, im);
  return r.div(r.mul(x, reciprocal), r.sqrt(power));
}

function decibels(r: Reals, re: Node, im: Node): Node {
  const { power, binade } = scaledDown(r, re, im);
  // Only a zero has no logarithm here, and its binade alone is below the least level.
  const [k, logarithm] = logarithmParts(r, power);
  const exponent = r.exponentOf(binade);
  const octaves = r.add(k, r.add(exponent, exponent));
  const level = r.add(r.mul(octaves, 10 * Math.log10(2)), r.mul(logarithm, 10 * Math.LOG10E));
  return r.select(r.less(power, Number.POSITIVE_INFINITY), r.atLeast(level, LEAST_DECIBELS), power);
}

/** Adding zero makes -0 count as 0. */
const phase = (r: Reals, re: Node, im: Node): Node =>
  r.select(r.and(r.isFinite(re), r.isFinite(im)), arctan2(r, r.add(im, 0), r.add(re, 0)), Number.NaN);

function complexQuotient(r: Reals, a: Node, b: Node, ...divisor: Node[]): Node[] {
  const { x, y, power, reciprocal } = scaledDown(r, divisor[0], divisor[1]);
  const [c, d] = [x, y].map((part) => r.div(part, power));
  const parts = [r.add(r.mul(a, c), r.mul(b, d)), r.sub(r.mul(b, c), r.mul(a, d))];
  return parts.map((part) => r.mul(part, reciprocal));
}

const onVectors =
  (compute: (r: Reals, ...operands: Node[]) => Node | Node[]) =>
  (vectors: Vectors, ...operands: Node[]): Node | Node[] =>
    compute(new Reals(vectors), ...operands);

export const MATH_FUNCTIONS = {
  fft_magnitude: onVectors(magnitude),
  fft_over_magnitude: onVectors(overMagnitude),
  fft_decibels: onVectors(decibels),
  fft_phase: onVectors(phase),
  complex_div: onVectors(complexQuotient),
  fft_exp: onVectors(exp),
  fft_log: onVectors(log),
  fft_log10: onVectors(log10),
  fft_log1p: onVectors(log1p),
  fft_tanh: onVectors(tanh),
  fft_pow: onVectors(pow),
  fft_cis: onVectors(cis),
  fft_cos: onVectors((r, angle) => cis(r, angle)[0]),
  fft_sin: onVectors((r, angle) => cis(r, angle)[1]),
  fft_arctan2: onVectors(arctan2),
  fft_floor_divide: onVectors(floorDivide),
  fft_remainder: onVectors(remainder),
};
