/**
 * Full accuracy from three limbs of f32, after van der Hoeven and Lecerf's "Faster FFTs in medium precision".
 *
 * A working value is x + y + z. It is *on a grid* if x is a multiple of the grid's step g, and y is a multiple of
 * h = g / 2^16. The sum of two such values is three plain additions, of which the first two are exact. A limb is rounded
 * onto its grid by adding and subtracting 1.5 * 2^23 steps, and an `fma` recovers what that dropped from a product.
 *
 * Each butterfly picks its own grid from the magnitudes of its legs, so the error stays near 2^-57 of the values at hand,
 * as in floating point. A root of unity is on the grid g = 2^-16: the first limb of a product then has no bits below h.
 *
 * Every rounding step is guarded as in `arithmetic-float.ts`, and `fma` must round only once.
 */
import type { Style } from "../arithmetic-float.ts";
import { ASSEMBLE, PLAIN_TWINS, UNFUSED } from "../arithmetic-words.ts";
import { ROOT_BITS } from "./grids.ts";

/** An IEEE double fills the first two words. Compilers drop the third where it is a constant zero. */
const TYPES = /* wgsl */ `
alias Real = vec3u;
struct Complex { fft_re: Real, fft_im: Real }
const fft_native = false;
fn complex_re(z: Complex) -> Real { return z.fft_re; }
fn complex_im(z: Complex) -> Real { return z.fft_im; }
fn real_neg(x: Real) -> Real { return Real(x.x, x.y ^ 0x80000000u, 0u); }
fn real_from_double(words: vec2u) -> Real { return Real(words, 0u); }
fn real_to_double(x: Real) -> vec2u { return x.xy; }
alias fft_StoredReal = vec2u;
alias fft_StoredComplex = vec4u;
fn fft_load_real(x: vec2u) -> Real { return Real(x, 0u); }
fn fft_store_real(x: Real) -> vec2u { return x.xy; }
fn fft_load_complex(z: vec4u) -> Complex { return Complex(Real(z.xy, 0u), Real(z.zw, 0u)); }
fn fft_store_complex(z: Complex) -> vec4u { return vec4u(z.fft_re.xy, z.fft_im.xy); }
fn fft_tails(z: Complex) -> Real { return Real(z.fft_re.z, z.fft_im.z, 0u); }
fn fft_with_tails(z: Complex, tails: Real) -> Complex { return Complex(Real(z.fft_re.xy, tails.x), Real(z.fft_im.xy, tails.y)); }
fn fft_limbs(a: Real) -> vec3f { return bitcast<vec3f>(a); }
fn fft_constant(high: f32, middle: f32, low: f32) -> Real { return bitcast<Real>(vec3f(high, middle, low)); }
fn fft_from_limbs(head: Real, rest: Real) -> Real { return Real(head.x, rest.xy); }`;

/** The bits of 1.5 * 2^24, 1.5 * 2^8 and their sum, less those of 1. */
const ROUNDERS = "vec3u(0x0c400000u, 0x04400000u, 0x0c4000c0u)";

/** A grid is the numbers that round to its two steps, and their sum. The floor of 2^-80 keeps both steps normal. */
const onGrids = ({ plus, minus }: Style): string => /* wgsl */ `
fn fft_rough(a: Real) -> f32 { return fft_limbs(a).x + fft_limbs(a).y; }
fn fft_power_below(size: f32) -> u32 { return bitcast<u32>(size) & 0x7f800000u; }
fn fft_grid(size: f32, bits: u32) -> vec3f {
  return bitcast<vec3f>(max(fft_power_below(size), 0x17800000u) + (${ROUNDERS} - (bits << 23u)));
}
// Adds a * b to the rounder in low.x, and what that drops to low.y.
fn fft_round_into(low: vec2f, a: f32, b: f32) -> vec2f {
  let sum = fma(a, b, low.x);
  return vec2f(sum, ${plus(`fma(a, b, ${minus("low.x", "sum", 1)})`, "low.y", 2)});
}
fn fft_near_grid(a: Real, grid: vec3f) -> Real {
  let p = fft_limbs(a);
  let high = ${minus(plus("fft_rough(a)", "grid.x", 0), "grid.x", 0)};
  let left = ${minus("p.x", "high", 1)};
  let middle = ${plus("p.y", "left", 1)};
  return fft_constant(high, middle, ${plus(minus("p.y", minus("middle", "left", 2), 3), "p.z", 2)});
}
fn fft_on_grid(a: Real, grid: vec3f) -> Real {
  let p = fft_limbs(fft_near_grid(a, grid));
  let middle = ${minus(plus("p.y", "grid.y", 0), "grid.y", 0)};
  return fft_constant(p.x, middle, ${plus(minus("p.y", "middle", 1), "p.z", 1)});
}
fn fft_grid_add(a: Real, b: Real) -> Real {
  let p = fft_limbs(a);
  let q = fft_limbs(b);
  return fft_constant(${plus("p.x", "q.x", 0)}, ${plus("p.y", "q.y", 0)}, p.z + q.z);
}
// Adds all of p * w but the product of the first limbs.
fn fft_add_low_terms(low: vec2f, p: vec3f, w: vec3f) -> vec2f {
  let smallest = fma(p.x, w.z, fma(p.y, w.y + w.z, fma(p.z, w.x + w.y, low.y)));
  return fft_round_into(fft_round_into(vec2f(low.x, smallest), p.x, w.y), p.y, w.x);
}
fn fft_open_product(a: Real, w: Real, grid: vec3f) -> Real {
  let p = fft_limbs(a);
  let q = fft_limbs(w);
  let high = fma(p.x, q.x, grid.x);
  return bitcast<Real>(vec3f(high, fft_add_low_terms(vec2f(fma(p.x, q.x, ${minus("grid.z", "high", 0)}), 0.0), p, q)));
}
fn fft_add_product(open: Real, a: Real, w: Real) -> Real {
  let sum = fft_limbs(open);
  let p = fft_limbs(a);
  let q = fft_limbs(w);
  let high = fma(p.x, q.x, sum.x);
  let middle = ${plus(`fma(p.x, q.x, ${minus("sum.x", "high", 1)})`, "sum.y", 1)};
  return bitcast<Real>(vec3f(high, fft_add_low_terms(vec2f(middle, sum.z), p, q)));
}
fn fft_close(open: Real, grid: vec3f) -> Real {
  let sum = fft_limbs(open);
  return fft_constant(${minus("sum.x", "grid.x", 2)}, ${minus("sum.y", "grid.y", 3)}, sum.z);
}
fn fft_grid_mul_exact(a: Real, factor: f32, grid: vec3f) -> Real {
  let p = fft_limbs(a);
  let high = fma(p.x, factor, grid.x);
  let low = fft_round_into(vec2f(fma(p.x, factor, ${minus("grid.z", "high", 0)}), p.z * factor), p.y, factor);
  return fft_close(bitcast<Real>(vec3f(high, low)), grid);
}`;

/** Outside butterflies, each operation makes a grid of its own. */
const operations = ({ plus, minus, scaled }: Style): string => /* wgsl */ `
fn fft_neg(a: Real) -> Real { return bitcast<Real>(-fft_limbs(a)); }
fn fft_add(a: Real, b: Real) -> Real {
  let grid = fft_grid(abs(fft_rough(a)) + abs(fft_rough(b)), 21u);
  return fft_grid_add(fft_on_grid(a, grid), fft_on_grid(b, grid));
}
fn fft_sub(a: Real, b: Real) -> Real { return fft_add(a, fft_neg(b)); }
// The grids of two factors of these sizes, and of their product.
fn fft_product_grids(first: f32, second: f32) -> array<vec3f, 3> {
  let product = 2.0 * bitcast<f32>(fft_power_below(first)) * bitcast<f32>(fft_power_below(second));
  return array(fft_grid(first, 21u), fft_grid(second, ${ROOT_BITS}u), fft_grid(product, 21u));
}
fn fft_mul(a: Real, b: Real) -> Real {
  let grids = fft_product_grids(fft_rough(a), fft_rough(b));
  return fft_close(fft_open_product(fft_near_grid(a, grids[0]), fft_near_grid(b, grids[1]), grids[2]), grids[2]);
}${UNFUSED}${PLAIN_TWINS}
fn fft_mul_exact(a: Real, factor: f32) -> Real {
  let p = fft_limbs(a);
  return fft_constant(${["x", "y", "z"].map((limb) => scaled(`p.${limb}`, "factor")).join(", ")});
}
fn fft_two_sum(a: f32, b: f32) -> vec2f {
  let sum = ${plus("a", "b", 0)};
  let b_part = ${minus("sum", "a", 0)};
  let a_part = ${minus("sum", "b_part", 1)};
  return vec2f(sum, ${plus(minus("a", "a_part", 2), minus("b", "b_part", 3), 1)});
}
fn fft_normal(a: Real) -> Real {
  let p = fft_limbs(a);
  let high = ${plus("p.y", "p.x", 0)};
  let low = fft_two_sum(${minus("p.y", minus("high", "p.x", 0), 1)}, p.z);
  return bitcast<Real>(vec3f(fft_two_sum(high, low.x), low.y));
}
fn fft_estimate(a: Real) -> f32 { return ${plus(plus("fft_limbs(a).y", "fft_limbs(a).x", 0), "fft_limbs(a).z", 1)}; }`;

/** As for pairs, but the digits are cut into 24, 24 and 5 bits. */
const decode = ({ scaled }: Style): string => /* wgsl */ `
fn fft_decode(x: Real, exponent: i32) -> Real {
  let base = (exponent - 104) * 0x100000;
  let binade = u32(max(i32(x.y & 0x7ff00000u), max(base, 0x100000)));
  let unit = bitcast<f32>(((binade - u32(base)) << 3u) | (x.y & 0x80000000u));
  let first = ((x.y - binade + 0x100000u) << 3u) | (x.x >> 29u);
  let last_unit = unit * 0x1p-29f;
  return fft_constant(${scaled("f32(first)", "unit")}, ${scaled("f32(x.x & 0x1fffffe0u)", "last_unit")}, f32(x.x & 0x1fu) * last_unit);
}`;

/**
 * As for pairs, but `rest` comes from two rounders: 3 takes 22 of its bits, and 3 / 256 the last 8, with ties to even.
 * 0x7c400000 removes the rounders' own bits.
 */
const encode = ({ plus, minus, fused }: Style): string => /* wgsl */ `
fn fft_encode(a: Real, exponent: i32, invalid: bool) -> Real {
  let e = select(clamp(exponent, -100, 2200), 2200, invalid);
  let bits = fft_normal(a);
  let p = fft_limbs(bits);
  let binade = max((bits.x - ((bits.x ^ bitcast<u32>(p.y + p.z)) >> 31u)) & 0x7f800000u, u32(max(128 - e, 30)) << 23u);
  let scale = bitcast<f32>((0x8a000000u - binade) | (bits.x & 0x80000000u));
  let first = fma(p.x, scale, 0x1p23f);
  let fraction = ${fused(`fma(p.x, scale, ${minus("0x1p23f", "first", 2)})`)};
  let start = ${plus("fraction", "3.0", 0)};
  let low = fft_round_into(fft_round_into(vec2f(start, ${plus(minus("3.0", "start", 0), "fraction", 1)}), p.y, scale), p.z, scale);
  let rest = i32((bitcast<u32>(low.x) << 8u) + bitcast<u32>(${plus("low.y", "0x3p-8f", 0)}) - 0x7c400000u);
  let top = bitcast<u32>(first);
  let high = ((top + u32(rest >> 30u)) >> 2u) + (binade >> 3u) + (u32(e - 428) << 20u);
  return Real(fft_assemble(vec2u((top << 30u) + u32(rest), high), bits.x, abs(p.x) > 0x1p-97f, invalid), 0u);
}`;

export const limbArithmetic = (style: Style): string =>
  `${TYPES}${ASSEMBLE}${style.declarations}${onGrids(style)}${operations(style)}${decode(style)}${encode(style)}\n`;
