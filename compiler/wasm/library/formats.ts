/** Conversions between number formats. Those of f16 serve only f32, and those of pairs only f64. */
import type { Node } from "../code/function.ts";
import type { Vectors } from "../lower/vectors.ts";

const SIGN = 0x80000000;
const EXPONENT = 0x7f800000;

const shifted = ({ code }: Vectors, x: Node, left: number): Node =>
  code.op(left > 0 ? "i32x4.shl" : "i32x4.shr_u", x, code.i32(Math.abs(left)));
const masked = (v: Vectors, x: Node, bits: number): Node => v.code.op("v128.and", x, v.word(bits));

/** From the upper 16 bits. The product moves the exponent's bias, and so also normalizes a subnormal. */
function fromHalf(v: Vectors, word: Node): Node {
  const { code } = v;
  const size = shifted(v, masked(v, word, 0x7fff0000), -3);
  const unlessFinite = masked(v, code.op("i32x4.gt_s", size, v.word(0x0f7fffff)), EXPONENT);
  return [v.scale(size, 2 ** 112), unlessFinite, masked(v, word, SIGN)].reduce((a, b) => code.op("v128.or", a, b));
}

/** To the lower 16 bits, in the way that `templates/formats.ts` explains. */
function toHalf(v: Vectors, x: Node): Node {
  const { code } = v;
  const size = v.op("abs", x);
  const bounded = v.select(v.op("ne", x, x), v.word(0x47c00000), code.op("i32x4.min_s", size, v.word(0x47800000)));
  const binade = code.op("i32x4.max_s", masked(v, bounded, EXPONENT), v.word(0x38800000));
  const sum = v.op("add", v.scale(binade, 8194), bounded);
  const half = masked(v, code.op("i32x4.add", sum, shifted(v, sum, -13)), 0x7fff);
  return code.op("v128.or", half, shifted(v, masked(v, x, SIGN), -16));
}

const packHalves = (v: Vectors, re: Node, im: Node): Node =>
  v.code.op("v128.or", toHalf(v, re), shifted(v, toHalf(v, im), 16));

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
    v.op("mul", x, shifted(v, v.code.op("i32x4.add", exponent, v.word(127)), 23)),
  fft_unpack_half: (v: Vectors, word: Node): Node[] => [fromHalf(v, shifted(v, word, 16)), fromHalf(v, word)],
  fft_has_native_pack: (v: Vectors): Node => v.word(0),
  fft_native_pack: packHalves,
  fft_round_half: packHalves,
  fft_pack_half: packHalves,
  fft_from_pair: fromPair,
  fft_to_pair: toPair,
};
