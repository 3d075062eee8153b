/**
 * An arithmetic of integer operations, which no float optimiser or rounding mode can touch.
 *
 * A working value is a 64-bit two's complement integer m whose lowest byte holds an exponent e in place of digits. It
 * stands for m * 2^(e - 188). The magnitude of m is at most 2^62, and at least 2^61 unless more than 29 bits have just
 * cancelled. Results have 54 bits. A product is made of 14-bit limbs, as WGSL has no wide multiply.
 */
import { PLAIN_TWINS, UNFUSED, WORDS } from "./arithmetic-words.ts";
import { wideIntegers } from "./wide.ts";

/** The lines that differ between the accuracies. */
interface Rounding {
  /** Ends `fft_float`, where the digits `m` must move up by `n`. */
  float: string;
  /** The lowest column of a product that is kept. */
  fourth: string;
  constant: string;
  /** What rounds a result of 54 bits to a double's 53. */
  half: string;
}

const HIGH_WORD = "(m.y << n) | ((m.x >> 1u) >> (31u - n))";
const PLACE = "u32(max(place - i32(n), 0))";

/** As good as pairs need to be: results are rounded down, and a constant has 48 bits. */
const TRUNCATING: Rounding = {
  float: `return Real(((m.x << n) & 0xffffff00u) | ${PLACE}, ${HIGH_WORD});`,
  fourth: "dot(p, q.wzyx)",
  constant: "fft_from_table(bitcast<Real>(vec2f(high, middle)))",
  half: "1u",
};

/** Ties go to even, since a bias would add up over the stages of a transform. */
const TO_NEAREST: Rounding = {
  float: `let low = m.x << n;
  let rounded = fft_i64_sum(vec2u(low, ${HIGH_WORD}), vec2u(0x7fu + ((low >> 8u) & 1u), 0u));
  return Real((rounded.x & 0xffffff00u) | ${PLACE}, rounded.y);`,
  fourth: "dot(p, q.wzyx) + (dot(p.yzw, q.wzy) >> 14u)",
  constant: "fft_add(fft_single(bitcast<u32>(high)), fft_from_table(bitcast<Real>(vec2f(middle, low))))",
  half: "(halves.x >> 1u) & 1u",
};

const prelude = ({
  float,
  fourth,
  constant,
  half,
}: Rounding): string => /* wgsl */ `${WORDS}${wideIntegers("fft_i64_sum", "fft_i64_shift")}
fn fft_start(zero: u32) {}
fn fft_digits(a: Real) -> vec2u { return vec2u(a.x & 0xffffff00u, a.y); }
fn fft_place(a: Real) -> i32 { return i32(a.x & 0xffu); }
fn fft_float(m: vec2u, place: i32) -> Real {
  let n = u32(29 - firstLeadingBit(i32(m.y)));
  ${float}
}
fn fft_neg(a: Real) -> Real { return fft_i64_sum(Real(a.x ^ 0xffffff00u, ~a.y), vec2u(0x100u, 0u)); }
fn fft_signed(a: Real, sign: u32) -> Real { return select(a, fft_neg(a), sign >= 0x80000000u); }
fn fft_add(a: Real, b: Real) -> Real {
  let ordered = fft_place(a) >= fft_place(b);
  let large = select(b, a, ordered);
  let small = select(a, b, ordered);
  let place = fft_place(large) + 2;
  let aligned = fft_i64_shift(fft_digits(small), place - fft_place(small));
  return fft_float(fft_i64_sum(fft_i64_shift(fft_digits(large), 2), aligned), place);
}
fn fft_sub(a: Real, b: Real) -> Real { return fft_add(a, fft_neg(b)); }
fn fft_limbs(a: Real) -> vec4i {
  let lower = vec3u(a.y >> 2u, (a.y << 12u) | (a.x >> 20u), a.x >> 6u) & vec3u(0x3fffu, 0x3fffu, 0x3ffcu);
  return vec4i(i32(a.y) >> 16u, vec3i(lower));
}
fn fft_mul(a: Real, b: Real) -> Real {
  let p = fft_limbs(a);
  let q = fft_limbs(b);
  let fourth = ${fourth};
  let third = dot(p.xyz, q.zyx) + (fourth >> 14u);
  let second = dot(p.xy, q.yx) + (third >> 14u);
  let low = (u32(second) << 18u) | (u32(third & 0x3fff) << 4u) | (u32(fourth & 0x3fff) >> 10u);
  return fft_float(vec2u(low, u32(p.x * q.x + (second >> 14u))), fft_place(a) + fft_place(b) - 124);
}${UNFUSED}${PLAIN_TWINS}
fn fft_mul_exact(a: Real, factor: f32) -> Real {
  let bits = bitcast<u32>(factor);
  return fft_signed(fft_digits(a) | Real(u32(max(fft_place(a) + i32((bits >> 23u) & 0xffu) - 127, 0)), 0u), bits);
}
fn fft_single(bits: u32) -> Real {
  let place = (bits >> 23u) & 0xffu;
  return fft_signed(Real(place, select(0x20000000u | ((bits << 9u) >> 3u), 0u, place == 0u)), bits);
}
fn fft_from_table(word: Real) -> Real { return fft_add(fft_single(word.x), fft_single(word.y)); }
fn fft_constant(high: f32, middle: f32, low: f32) -> Real { return ${constant}; }
fn fft_normal(a: Real) -> Real {
  let once = fft_float(fft_i64_shift(fft_digits(a), 1), fft_place(a) + 1);
  return fft_float(fft_digits(once), fft_place(once));
}
fn fft_estimate(a: Real) -> f32 {
  let normal = fft_normal(a);
  return f32(i32(normal.y)) * bitcast<f32>(u32(max(fft_place(normal) - 29, 0)) << 23u);
}
fn fft_decode(x: Real, exponent: i32) -> Real {
  let binade = max(x.y & 0x7ff00000u, 0x100000u);
  let place = i32(binade >> 20u) - exponent + 127;
  let size = Real((x.x << 9u) | u32(place), ((x.y - binade + 0x100000u) << 9u) | (x.x >> 23u));
  return fft_signed(select(Real(), size, place > 0), x.y);
}
fn fft_encode(a: Real, exponent: i32, invalid: bool) -> Real {
  let size = fft_normal(fft_signed(a, a.y));
  let e = fft_place(size) - 127 + exponent;
  let halves = fft_i64_shift(fft_digits(size), 8 + max(1 - e, 0));
  let rounded = fft_i64_shift(fft_i64_sum(halves, vec2u(${half}, 0u)), 1);
  let words = rounded + vec2u(0u, u32(select(clamp(e, 1, 2047), 2200, invalid) - 1) << 20u);
  let nonzero = size.y != 0u && fft_place(size) > 0;
  return fft_assemble(vec2u(select(0u, words.x, nonzero), words.y), a.y, nonzero, invalid);
}
`;

export const integerArithmetic = (full: boolean): string => prelude(full ? TO_NEAREST : TRUNCATING);
