/**
 * Double-float arithmetic: a working value is the sum of two f32, `x` high and `y` low.
 *
 * WGSL lets a compiler reassociate, which would simplify every error term to zero. So each step whose rounding matters
 * is *guarded*: it involves a number that is known only at run time.
 *
 * Sums are not renormalised, which saves operations. Where the high word cancels, the low word stays near 2^-24 of the
 * line's typical value, and an FFT's error is measured against that value anyway. A product adds its cross terms to the
 * high word, at the cost of one operation, so that low words do not grow from stage to stage.
 */
import { UNFUSED, WORDS } from "./arithmetic-words.ts";

/** Writes a guarded sum or difference. `site` picks the run-time constant, which must differ within one formula. */
type Step = (a: string, b: string, site: number) => string;

export interface Style {
  /** Declares `fft_start`, and `fft_product_error(a, b, product)`: the exact a * b - product. */
  declarations: string;
  /** Whether it takes `fma` to round once. */
  trustsFma: boolean;
  plus: Step;
  minus: Step;
  /** A product that is rounded just here. Unguarded, its factors could be regrouped with the next product's. */
  scaled(a: string, b: string): string;
  /** Guards a result of `fma` from which error terms are computed. */
  fused(value: string): string;
}

/**
 * A sum is written as an `fma` by a run-time one, so its guard is free. Each site has its own one, or a compiler could
 * factor it out. This works only where `fma` rounds once, which WGSL does not promise.
 */
export const FMA: Style = {
  declarations: /* wgsl */ `
var<private> fft_nought: f32;
var<private> fft_one: vec3f;
var<private> fft_minus_one: vec4f;
fn fft_start(zero: u32) {
  fft_nought = bitcast<f32>(zero);
  fft_one = bitcast<vec3f>(zero * vec3u(3u, 5u, 7u) + 0x3f800000u);
  fft_minus_one = bitcast<vec4f>(zero * vec4u(9u, 11u, 13u, 15u) + 0xbf800000u);
}
fn fft_product_error(a: f32, b: f32, product: f32) -> f32 { return fma(a, b, -product); }`,
  trustsFma: true,
  plus: (a, b, site) => `fma(${a}, fft_one.${"xyz"[site]}, ${b})`,
  minus: (a, b, site) => `fma(${b}, fft_minus_one.${"xyzw"[site]}, ${a})`,
  scaled: (a, b) => `fma(${a}, ${b}, fft_nought)`,
  fused: (value) => value,
};

/** A guard ORs the bits with a run-time zero, which stops float rewrites. The product is Dekker's, from 12-bit halves. */
export const SPLIT: Style = {
  declarations: /* wgsl */ `
var<private> fft_zero: u32;
fn fft_start(zero: u32) { fft_zero = zero; }
fn fft_guard(x: f32) -> f32 { return bitcast<f32>(bitcast<u32>(x) | fft_zero); }
fn fft_halves(x: f32) -> vec2f {
  let top = bitcast<f32>((bitcast<u32>(x) + 0x800u) & 0xfffff000u);
  return vec2f(top, fft_guard(x - top));
}
fn fft_product_error(a: f32, b: f32, product: f32) -> f32 {
  let p = fft_halves(a);
  let q = fft_halves(b);
  return fft_guard(fft_guard(fft_guard(fft_guard(p.x * q.x - product) + p.x * q.y) + p.y * q.x) + p.y * q.y);
}`,
  trustsFma: false,
  // The other sites only add error terms, which are guarded already.
  plus: (a, b, site) => (site === 0 ? `fft_guard(${a} + ${b})` : `(${a} + (${b}))`),
  minus: (a, b) => `fft_guard(${a} - ${b})`,
  scaled: (a, b) => `fft_guard(${a} * ${b})`,
  fused: (value) => `fft_guard(${value})`,
};

/** The sum is Knuth's two-sum. */
const operations = ({ plus, minus, scaled, fused }: Style): string => /* wgsl */ `
fn fft_pair_sum(a: vec2f, b: vec2f) -> Real {
  let sum = ${plus("a.x", "b.x", 0)};
  let b_part = ${minus("sum", "a.x", 0)};
  let a_part = ${minus("sum", "b_part", 1)};
  let error = ${plus(minus("a.x", "a_part", 2), minus("b.x", "b_part", 3), 1)};
  return bitcast<Real>(vec2f(sum, ${plus("error", "a.y + b.y", 2)}));
}
fn fft_add(a: Real, b: Real) -> Real { return fft_pair_sum(bitcast<vec2f>(a), bitcast<vec2f>(b)); }
fn fft_sub(a: Real, b: Real) -> Real { return fft_pair_sum(bitcast<vec2f>(a), -bitcast<vec2f>(b)); }
fn fft_neg(a: Real) -> Real { return bitcast<Real>(-bitcast<vec2f>(a)); }
fn fft_mul(a: Real, b: Real) -> Real {
  let p = bitcast<vec2f>(a);
  let q = bitcast<vec2f>(b);
  let crossed = fma(p.y, q.x, p.x * q.y);
  let high = ${fused("fma(p.x, q.x, crossed)")};
  return bitcast<Real>(vec2f(high, ${plus("fft_product_error(p.x, q.x, high)", "crossed", 2)}));
}
fn fft_mul_exact(a: Real, factor: f32) -> Real {
  let p = bitcast<vec2f>(a);
  return bitcast<Real>(vec2f(${scaled("p.x", "factor")}, ${scaled("p.y", "factor")}));
}
fn fft_constant(high: f32, middle: f32, low: f32) -> Real { return bitcast<Real>(vec2f(high, middle)); }
fn fft_from_table(word: Real) -> Real { return word; }
fn fft_normal(a: Real) -> Real {
  let p = bitcast<vec2f>(a);
  let high = ${plus("p.y", "p.x", 0)};
  return bitcast<Real>(vec2f(high, ${minus("p.y", minus("high", "p.x", 0), 1)}));
}
fn fft_estimate(a: Real) -> f32 { return bitcast<f32>(fft_normal(a).x); }`;

/**
 * A two-sum of the magnitudes splits them into parts whose sum is exact, and so is their difference. Twins share that
 * work, and take 13 operations in place of 16.
 */
const twins = ({ plus, minus }: Style): string => /* wgsl */ `
fn fft_copy_sign(size: f32, sign: u32) -> f32 { return bitcast<f32>(bitcast<u32>(size) | (sign & 0x80000000u)); }
fn fft_align(a: Real, b: Real) -> vec4f {
  let p = bitcast<vec4f>(Complex(a, b));
  let total = ${plus("abs(p.x)", "abs(p.z)", 0)};
  let b_size = ${minus("total", "abs(p.x)", 0)};
  let a_high = fft_copy_sign(${minus("total", "b_size", 1)}, a.x);
  let b_high = fft_copy_sign(b_size, b.x);
  return vec4f(a_high, ${plus(minus("p.x", "a_high", 2), "p.y", 1)}, b_high, ${plus(minus("p.z", "b_high", 3), "p.w", 2)});
}
fn fft_twin_add(a: Real, b: Real) -> Real {
  let p = fft_align(a, b);
  return bitcast<Real>(vec2f(${plus("p.z", "p.x", 0)}, p.y + p.w));
}
fn fft_twin_sub(a: Real, b: Real) -> Real {
  let p = fft_align(a, b);
  return bitcast<Real>(vec2f(${minus("p.x", "p.z", 0)}, p.y - p.w));
}`;

/**
 * Where a term of a two-sum is a product, the `fma` that finds its part of the sum's error also finds the product's own.
 * So a b + c takes 10 operations in place of 13, and a b + c d takes 13 in place of 18.
 */
const fusedSums = ({ plus, minus, scaled }: Style): string => /* wgsl */ `
fn fft_mul_add(a: Real, b: Real, c: Real) -> Real {
  let p = bitcast<vec4f>(Complex(a, b));
  let r = bitcast<vec2f>(c);
  let crossed = fma(p.y, p.z, fma(p.x, p.w, r.y));
  let sum = ${plus("fma(p.x, p.z, crossed)", "r.x", 0)};
  let part = ${minus("sum", "r.x", 0)};
  let error = ${plus(minus("r.x", minus("sum", "part", 1), 2), "crossed", 1)};
  return bitcast<Real>(vec2f(sum, ${plus("fma(p.x, p.z, -part)", "error", 2)}));
}
fn fft_dot(a: Complex, b: Complex) -> Real {
  let p = bitcast<vec4f>(a);
  let q = bitcast<vec4f>(b);
  let crossed = fma(p.y, q.x, fma(p.x, q.y, fma(p.w, q.z, p.z * q.w)));
  let first = fma(p.x, q.x, crossed);
  let sum = ${plus(scaled("p.z", "q.z"), "first", 0)};
  let part = ${minus("sum", "first", 0)};
  let error = ${plus(`fma(p.x, q.x, -${minus("sum", "part", 1)})`, "crossed", 1)};
  return bitcast<Real>(vec2f(sum, ${plus("fma(p.z, q.z, -part)", "error", 2)}));
}`;

/**
 * Splits an IEEE double: the high word is its first 24 bits, rounded, and the low word is the rest. The exponent is
 * raised to at least `least`, for two reasons. A subnormal then gets no implicit bit, and a number 2^104 times smaller
 * than its line's largest gets a `unit` of zero, where the f32 exponent would otherwise wrap.
 */
const decode = ({ scaled }: Style): string => /* wgsl */ `
fn fft_decode(x: Real, exponent: i32) -> Real {
  let base = (exponent - 104) * 0x100000;
  let least = max(base, 0x100000);
  let binade = u32(max(i32(x.y & 0x7ff00000u), least));
  let unit = bitcast<f32>(((binade - u32(base)) << 3u) | (x.y & 0x80000000u));
  let rest = x.x << 3u;
  let first = (((x.y - binade + 0x100000u) << 3u) | (x.x >> 29u)) + (rest >> 31u);
  return bitcast<Real>(vec2f(${scaled("f32(first)", "unit")}, f32(i32(rest)) * 0x1p-32f * unit));
}`;

/**
 * Builds an IEEE double. The value is scaled so that adding 2^23 rounds its first 23 bits into the bottom of an f32;
 * `rest` is the next 30 bits, with a sign. `binade` is the exponent that sets the scale. It has a floor, for subnormal
 * results, and is one less if the high word is a power of two and the low word has the other sign. The 428 removes a
 * bias of 128, and the 300 that the exponent bits of 2^23 add to the high word.
 */
const encode = ({ minus, fused }: Style): string => /* wgsl */ `
fn fft_encode(a: Real, exponent: i32, invalid: bool) -> Real {
  let e = select(clamp(exponent, -100, 2200), 2200, invalid);
  let bits = fft_normal(a);
  let p = bitcast<vec2f>(bits);
  let binade = max((bits.x - ((bits.x ^ bits.y) >> 31u)) & 0x7f800000u, u32(max(128 - e, 30)) << 23u);
  let scale = bitcast<f32>((0x8a000000u - binade) | (bits.x & 0x80000000u));
  let first = fma(p.x, scale, 0x1p23f);
  let fraction = ${fused(`fma(p.x, scale, ${minus("0x1p23f", "first", 2)})`)};
  let rest = i32(fma(p.y, scale, fraction) * 0x1p30f);
  let top = bitcast<u32>(first);
  let high = ((top + u32(rest >> 30u)) >> 2u) + (binade >> 3u) + (u32(e - 428) << 20u);
  return fft_assemble(vec2u((top << 30u) + u32(rest), high), bits.x, abs(p.x) > 0x1p-97f, invalid);
}`;

export const floatArithmetic = (style: Style): string =>
  `${WORDS}${style.declarations}${operations(style)}${twins(style)}${style.trustsFma ? fusedSums(style) : UNFUSED}${decode(style)}${encode(style)}\n`;
