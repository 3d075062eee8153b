/** Conversions between number formats. Those of pairs serve only f64. */
import type { Node } from "../code/function.ts";
import type { Vectors } from "../lower/vectors.ts";

const narrowed = (v: Vectors, x: Node): Node => v.code.op("f32x4.demote_f64x2_zero", x);
const widened = (v: Vectors, x: Node): Node => v.code.op("f64x2.promote_low_f32x4", x);

function toPair(v: Vectors, x: Node): Node {
  const high = narrowed(v, x);
  const rest = v.op("sub", x, widened(v, high));
  const isOrdinary = v.op("lt", v.op("abs", rest), v.constant(Number.POSITIVE_INFINITY));
  return v.shuffle(high, narrowed(v, v.code.op("v128.and", rest, isOrdinary)), [0, 4, 1, 5]);
}

function fromPair(v: Vectors, pair: Node): Node {
  const [high, low] = [0, 1].map((word) => widened(v, v.shuffle(pair, pair, [word, word + 2, word, word + 2])));
  return v.op("add", high, low);
}

export const FORMAT_FUNCTIONS = {
  real_from_i32: (v: Vectors, integers: Node): Node => v.fromIntegers(integers),
  fft_nearest_i32: (v: Vectors, x: Node): Node => v.toIntegers(v.op("nearest", x)),
  real_to_f32: (v: Vectors, x: Node): Node => (v.double ? widened(v, narrowed(v, x)) : x),
  fft_of_words: (v: Vectors, upper: Node, lower: Node): Node =>
    v.double ? v.shuffle(lower, upper, [0, 4, 1, 5]) : upper,
  fft_lift: (v: Vectors, x: Node, exponent: Node): Node =>
    v.op("mul", x, v.code.op("i32x4.shl", v.code.op("i32x4.add", exponent, v.word(127)), v.code.i32(23))),
  fft_from_pair: fromPair,
  fft_to_pair: toPair,
};
