/**
 * The functions of `ir/library.ts`, on vectors. Each takes and gives the numbers of its values in a row: a complex value
 * is two. An integer is a vector of i32 with the invocations in its first lanes, and a bool is a mask.
 *
 * A double has one form here, so the functions that convert between forms do nothing.
 */
import type { CpuLibraryName } from "../../ir/library.ts";
import type { Node } from "../code/function.ts";
import type { RealOperation, Vectors } from "../lower/vectors.ts";
import { FORMAT_FUNCTIONS } from "./formats.ts";
import { MATH_FUNCTIONS } from "./math/index.ts";

type VectorFunction = (vectors: Vectors, ...operands: Node[]) => Node | Node[];

const instruction =
  (name: RealOperation): VectorFunction =>
  (v, ...operands) =>
    v.op(name, ...operands);

const unchanged: VectorFunction = (_, x) => x;

const complexProduct = (v: Vectors, ...[a, b, c, d]: Node[]): Node[] => [
  v.sub(v.mul(a, c), v.mul(b, d)),
  v.add(v.mul(a, d), v.mul(b, c)),
];

function twiddleDft2(v: Vectors, re: Node, im: Node, ...factors: Node[]): Node[] {
  const [x, y] = complexProduct(v, ...factors);
  return [v.add(re, x), v.add(im, y), v.sub(re, x), v.sub(im, y)];
}

/** A zero gives +0, and NaN itself. */
function sign(v: Vectors, x: Node): Node {
  const [zero, one, minusOne] = [0, 1, -1].map((value) => v.constant(value));
  return v.select(v.op("lt", zero, x), one, v.select(v.op("lt", x, zero), minusOne, v.op("add", x, zero)));
}

function peak(v: Vectors, a: Node, aIndex: Node, b: Node, bIndex: Node): Node[] {
  const { code } = v;
  const isLarger = (x: Node, y: Node): Node =>
    code.op("v128.andnot", code.op("v128.or", v.op("ne", x, x), v.op("lt", y, x)), v.op("ne", y, y));
  const takesB = code.op("v128.or", isLarger(b, a), code.op("v128.andnot", v.op("lt", bIndex, aIndex), isLarger(a, b)));
  return [v.select(takesB, b, a), v.select(takesB, bIndex, aIndex)];
}

export const FUNCTIONS: Record<CpuLibraryName, VectorFunction> = {
  ...FORMAT_FUNCTIONS,
  ...MATH_FUNCTIONS,
  fft_times_i: (v, re, im) => [v.negate(im), re],
  fft_cmul: complexProduct,
  fft_cmul_conj: (v, a, b, c, d) => complexProduct(v, a, b, c, v.negate(d)),
  fft_twiddle_dft2: twiddleDft2,
  complex_mul: complexProduct,
  complex_add: (v, a, b, c, d) => [v.op("add", a, c), v.op("add", b, d)],
  fft_power: (v, re, im) => v.add(v.mul(re, re), v.mul(im, im)),
  fft_peak: peak,
  fft_sign: sign,
  real_add: instruction("add"),
  real_mul: instruction("mul"),
  real_div: instruction("div"),
  real_neg: instruction("neg"),
  fft_sum: instruction("add"),
  fft_product: instruction("mul"),
  fft_quotient: instruction("div"),
  fft_abs: instruction("abs"),
  fft_floor: instruction("floor"),
  fft_sqrt: instruction("sqrt"),
  fft_maximum: instruction("max"),
  fft_minimum: instruction("min"),
  fft_less: instruction("lt"),
  fft_less_equal: instruction("le"),
  fft_equal: instruction("eq"),
  fft_restore_exponent: unchanged,
  fft_from_table: unchanged,
};
