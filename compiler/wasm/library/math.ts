/** The functions that take more than a few instructions. Most call JavaScript's `Math` for each lane. */
import type { Node } from "../code/function.ts";
import type { Vectors } from "../lower/vectors.ts";

const fromMath =
  (name: string) =>
  (v: Vectors, ...operands: Node[]): Node =>
    v.math(name, ...operands);

const magnitude = fromMath("hypot");
const floorDivide = (v: Vectors, a: Node, b: Node): Node => v.op("floor", v.op("div", a, b));

function complexQuotient(v: Vectors, a: Node, b: Node, c: Node, d: Node): Node[] {
  const size = magnitude(v, c, d);
  const [re, im] = [c, d].map((part) => v.op("div", part, size));
  const parts = [v.add(v.mul(a, re), v.mul(b, im)), v.sub(v.mul(b, re), v.mul(a, im))];
  return parts.map((part) => v.op("div", part, size));
}

export const MATH_FUNCTIONS = {
  fft_magnitude: magnitude,
  fft_over_magnitude: (v: Vectors, x: Node, re: Node, im: Node): Node => v.op("div", x, magnitude(v, re, im)),
  fft_decibels: (v: Vectors, re: Node, im: Node): Node =>
    v.op("max", v.scale(v.math("log10", magnitude(v, re, im)), 20), v.constant(-300)),
  // Adding zero makes -0 count as 0.
  fft_phase: (v: Vectors, re: Node, im: Node): Node =>
    v.math("atan2", ...[im, re].map((part) => v.op("add", part, v.constant(0)))),
  complex_div: complexQuotient,
  fft_exp: fromMath("exp"),
  fft_log: fromMath("log"),
  fft_log10: fromMath("log10"),
  fft_log1p: fromMath("log1p"),
  fft_sin: fromMath("sin"),
  fft_cos: fromMath("cos"),
  fft_tanh: fromMath("tanh"),
  fft_cis: (v: Vectors, angle: Node): Node[] => [v.math("cos", angle), v.math("sin", angle)],
  fft_pow: fromMath("pow"),
  fft_arctan2: fromMath("atan2"),
  fft_floor_divide: floorDivide,
  fft_remainder: (v: Vectors, a: Node, b: Node): Node => v.op("sub", a, v.op("mul", b, floorDivide(v, a, b))),
};
