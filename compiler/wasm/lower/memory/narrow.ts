/** Numbers of 8 and 16 bits in memory, which are reals in a vector. In between, each has a 32-bit lane. */
import type { NarrowFormat } from "../../../ir/kernel.ts";
import { SAMPLE_RANGES } from "../../../math/samples.ts";
import type { Node } from "../../code/function.ts";
import type { Vectors } from "../vectors.ts";

const SIGN = 0x80000000;
const EXPONENT = 0x7f800000;

export const narrowBytes = (format: NarrowFormat): number => (format === "f16" ? 2 : SAMPLE_RANGES[format].bits / 8);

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

/** To the lower 16 bits, in the way that `templates/halves.ts` explains. */
function toHalf(v: Vectors, x: Node): Node {
  const { code } = v;
  const size = v.op("abs", x);
  const bounded = v.select(v.op("ne", x, x), v.word(0x47c00000), code.op("i32x4.min_s", size, v.word(0x47800000)));
  const binade = code.op("i32x4.max_s", masked(v, bounded, EXPONENT), v.word(0x38800000));
  const sum = v.op("add", v.scale(binade, 8194), bounded);
  const half = masked(v, code.op("i32x4.add", sum, shifted(v, sum, -13)), 0x7fff);
  return code.op("v128.or", half, shifted(v, masked(v, x, SIGN), -16));
}

/** From the upper bytes of each lane. The others may hold anything. */
export function widen(v: Vectors, format: NarrowFormat, words: Node): Node {
  if (format === "f16") return fromHalf(v, words);
  const { bits, least } = SAMPLE_RANGES[format];
  return v.fromIntegers(v.code.op(least < 0 ? "i32x4.shr_s" : "i32x4.shr_u", words, v.code.i32(32 - bits)));
}

/** To the lower bytes of each lane, rounded to nearest even and clamped. NaN gives 0. */
export function narrow(v: Vectors, format: NarrowFormat, x: Node): Node {
  if (format === "f16") return toHalf(v, x);
  const { least, most } = SAMPLE_RANGES[format];
  const number = v.code.op("v128.and", x, v.op("eq", x, x));
  const clamped = v.op("pmin", v.op("pmax", number, v.constant(least)), v.constant(most));
  // The sum rounds, and leaves the integer in its last bits.
  const bits = v.op("add", clamped, v.constant(1.5 * 2 ** (v.double ? 52 : 23)));
  return v.double ? v.shuffle(bits, bits, [0, 2, 0, 2]) : bits;
}
