/**
 * Double-float arithmetic: a working value is the sum of two f32, `x` high and `y` low.
 *
 * WGSL lets a compiler reassociate, which cancels every error term. So each intermediate whose rounding matters goes
 * through `fft_guard`, which no float optimiser can see through.
 *
 * Sums are not renormalised. The low word stays near 2^-24 of the *line's* typical size, even where the high word
 * cancels, and an FFT's error is measured against that size. A product folds its cross terms into the high word, which
 * for one more operation stops the low words from growing stage by stage.
 */
import { WORDS } from "./arithmetic-words.ts";

export interface FloatParts {
  /** Declares `fft_start` and `fft_guard`. */
  guard: string;
  /** Declares `fft_pair_sum`, on two pairs. */
  sum: string;
  /** Declares `fft_product_error(a, b, product)`: a * b - product, for a product that is close. */
  product: string;
}

const GUARD = /* wgsl */ `
var<private> fft_zero: u32;
fn fft_start(zero: u32) { fft_zero = zero; }
fn fft_guard(x: f32) -> f32 { return bitcast<f32>(bitcast<u32>(x) | fft_zero); }`;

/** Knuth's two-sum. */
const SUM = /* wgsl */ `
fn fft_pair_sum(a: vec2f, b: vec2f) -> vec2f {
  let sum = fft_guard(a.x + b.x);
  let b_part = fft_guard(sum - a.x);
  let a_part = fft_guard(sum - b_part);
  return vec2f(sum, (a.y + b.y) + (fft_guard(a.x - a_part) + fft_guard(b.x - b_part)));
}`;

/** Right only where `fma` rounds once, which WGSL does not promise. */
export const FMA_PARTS: FloatParts = {
  guard: GUARD,
  sum: SUM,
  product: /* wgsl */ `
fn fft_product_error(a: f32, b: f32, product: f32) -> f32 { return fft_guard(fma(a, b, -product)); }`,
};

/** Dekker's product, from halves of 12 bits whose products are exact. */
export const SPLIT_PARTS: FloatParts = {
  ...FMA_PARTS,
  product: /* wgsl */ `
fn fft_halves(x: f32) -> vec2f {
  let top = bitcast<f32>(bitcast<u32>(x) & 0xfffff000u);
  return vec2f(top, fft_guard(x - top));
}
fn fft_product_error(a: f32, b: f32, product: f32) -> f32 {
  let p = fft_halves(a);
  let q = fft_halves(b);
  return fft_guard(fft_guard(fft_guard(fft_guard(p.x * q.x - product) + p.x * q.y) + p.y * q.x) + p.y * q.y);
}`,
};

/**
 * Raising the exponent to `least` serves twice: a subnormal loses its implicit bit, and a number 2^97 times smaller
 * than its line's largest gets a unit of zero. The top 31 digits are rounded to f32; the rest is what that left.
 */
const DECODE = /* wgsl */ `
fn fft_decode(x: Real, exponent: i32) -> Real {
  let base = (exponent - 97) * 0x100000;
  let least = max(base, 0x100000);
  let binade = max(i32(x.y & 0x7ff00000u), least);
  let unit = bitcast<f32>((u32(binade - base) << 3u) | (x.y & 0x80000000u));
  let high = fft_guard(f32(((x.y - u32(binade) + 0x100000u) << 10u) | (x.x >> 22u)));
  let rest = f32(i32(x.x - (u32(high) << 22u)));
  return bitcast<Real>(vec2f(high * unit, fft_guard(rest * 0x1p-22f) * unit));
}`;

/**
 * Both words become integers in units of the result's last place: 30 digits and a signed 23 more. That place is fixed
 * among the subnormals, and halves when the high word is a power of two and the low word pulls it down.
 */
const ENCODE = /* wgsl */ `
fn fft_encode(a: Real, exponent: i32, invalid: bool) -> Real {
  let e = clamp(exponent, -100, 2200);
  let bits = fft_normal(a);
  let pair = bitcast<vec2f>(bits);
  let binade = max((bits.x - ((bits.x ^ bits.y) >> 31u)) & 0x7f800000u, u32(max(128 - e, 30)) << 23u);
  let scaled = pair * bitcast<f32>((0x8d800000u - binade) | (bits.x & 0x80000000u));
  let whole = trunc(scaled.x);
  let rest = i32(round((fft_guard(scaled.x - whole) + scaled.y) * 0x1p23f));
  let top = i32(whole);
  let high = u32((top + (rest >> 23u)) >> 9u) + (binade >> 3u) + (u32(e - 128) << 20u);
  return fft_assemble(vec2u((u32(top) << 23u) + u32(rest), high), bits.x, abs(pair.x) > 0x1p-97f, invalid);
}`;

export const floatArithmetic = ({
  guard,
  sum,
  product,
}: FloatParts): string => /* wgsl */ `${WORDS}${guard}${sum}${product}
fn fft_add(a: Real, b: Real) -> Real { return bitcast<Real>(fft_pair_sum(bitcast<vec2f>(a), bitcast<vec2f>(b))); }
fn fft_sub(a: Real, b: Real) -> Real { return bitcast<Real>(fft_pair_sum(bitcast<vec2f>(a), -bitcast<vec2f>(b))); }
fn fft_neg(a: Real) -> Real { return bitcast<Real>(-bitcast<vec2f>(a)); }
fn fft_mul(a: Real, b: Real) -> Real {
  let p = bitcast<vec2f>(a);
  let q = bitcast<vec2f>(b);
  let crossed = fma(p.y, q.x, p.x * q.y);
  let high = fft_guard(fma(p.x, q.x, crossed));
  return bitcast<Real>(vec2f(high, fft_product_error(p.x, q.x, high) + crossed));
}
fn fft_mul_exact(a: Real, factor: f32) -> Real { return bitcast<Real>(bitcast<vec2f>(a) * factor); }
fn fft_constant(high: f32, middle: f32, low: f32) -> Real { return bitcast<Real>(vec2f(high, middle)); }
fn fft_from_table(word: Real) -> Real { return word; }
fn fft_estimate(a: Real) -> f32 { return fft_guard(bitcast<f32>(a.x) + bitcast<f32>(a.y)); }
fn fft_normal(a: Real) -> Real {
  let high = fft_estimate(a);
  return bitcast<Real>(vec2f(high, fft_guard(bitcast<f32>(a.y) - fft_guard(high - bitcast<f32>(a.x)))));
}${DECODE}${ENCODE}
`;
