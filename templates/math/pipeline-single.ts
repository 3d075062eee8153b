/**
 * The f32 half of `pipeline.ts`. WGSL promises `sin` and `cos` only to 2^-11, and `exp` and `log` loosely, so these
 * reduce the argument and sum polynomials, which are those of Cephes. Subnormals may count as zero.
 *
 * A driver may regroup sums and round `fma` twice. So each product that must be exact has factors of few bits, and each
 * difference that must come first goes through `fft_pin`.
 */

const DIVISION = /* wgsl */ `
// The exact whole quotient of the magnitudes, rounded up or down, and the remainder after rounding it down.
fn fft_long_division(a: Real, b: Real, round_up: bool) -> Complex {
  if fft_size(a) < fft_size(b) { return Complex(f32(round_up & (fft_size(a) != 0u)), fft_abs(a)); }
  let divisor = (fft_key(b) & 0x7fffffu) | 0x800000u;
  let dividend = (fft_key(a) & 0x7fffffu) | 0x800000u;
  var whole = dividend / divisor;
  var rest = dividend % divisor;
  for (var left = i32(fft_size(a) >> 23u) - i32(fft_size(b) >> 23u); left > 0; left -= 8) {
    let step = u32(min(left, 8));
    whole = (whole << step) + (rest << step) / divisor;
    rest = (rest << step) % divisor;
  }
  let remainder = select(fft_scaled(f32(rest), i32(fft_size(b) >> 23u) - 150), 0.0, rest == 0u);
  return Complex(f32(whole + u32(round_up & (rest != 0u))), remainder);
}`;

const EXPONENTIALS = /* wgsl */ `
// exp(r) * 2^octaves, for r within 0.35 of zero.
fn fft_exp_of_parts(r: f32, octaves: f32) -> f32 {
  let tail = 4.1665795894e-2 + r * (8.3334519073e-3 + r * (1.3981999507e-3 + r * 1.98756915e-4));
  return fft_scaled(1.0 + fft_pin(r + r * r * (0.50000001201 + r * (0.16666665459 + r * tail))), i32(octaves));
}
fn fft_finite_exp(x: Real) -> Real {
  let bounded = fft_bounded(x, 89.0);
  let octaves = round(bounded * ${Math.LOG2E});
  return fft_exp_of_parts(fft_pin(bounded - octaves * 0.693359375) - octaves * ${Math.LN2 - 0.693359375}, octaves);
}
fn fft_finite_tanh(x: Real) -> Real {
  let s = x * x;
  let tail = -5.37397155531e-2 + s * (2.06390887954e-2 + s * -5.70498872745e-3);
  let near = x + x * s * (-0.333332819422 + s * (0.133314422036 + s * tail));
  return select(1.0 - 2.0 / (fft_finite_exp(2.0 * fft_bounded(x, 10.0)) + 1.0), near, fft_size(x) < fft_key(0.625));
}
// The k and f for which x is 2^k (1 + f), with 1 + f between the square roots of 1/2 and 2.
fn fft_log_parts(x: f32) -> vec2f {
  let subnormal = fft_key(x) < 0x800000u;
  let bits = bitcast<i32>(select(x, f32(fft_key(x)), subnormal));
  let octaves = (bits - 0x3f3504f3) >> 23u;
  return vec2f(f32(octaves - select(0, 149, subnormal)), fft_pin(bitcast<f32>(bits - (octaves << 23u)) - 1.0));
}
// atanh(s) / s - 1, for s within 0.172 of zero.
fn fft_atanh_excess(s: f32) -> f32 {
  let z = s * s;
  return z * (1.0 / 3.0 + z * (0.2 + z * (1.0 / 7.0 + z * (1.0 / 9.0 + z * (1.0 / 11.0)))));
}
// ln(1 + f) is 2 atanh(s) for s = f / (2 + f). Since 2 s = f - s f, the error of s touches only a small term.
fn fft_log_near_one(f: f32) -> f32 {
  let s = f / (2.0 + f);
  return f - s * (f - 2.0 * fft_atanh_excess(s));
}
fn fft_finite_log(x: Real) -> Real {
  let parts = fft_log_parts(x);
  return parts.x * ${Math.LN2} + fft_log_near_one(parts.y);
}
fn fft_finite_log10(x: Real) -> Real {
  let parts = fft_log_parts(x);
  return parts.x * 0.30078125 + fft_pin(parts.x * ${Math.log10(2) - 0.30078125} + fft_log_near_one(parts.y) * ${Math.LOG10E});
}
fn fft_one_plus(x: Real) -> Real { return 1.0 + x; }
fn fft_finite_log1p(x: Real, sum: Real) -> Real {
  let parts = fft_log_parts(sum);
  return parts.x * ${Math.LN2} + fft_log_near_one(select(parts.y, x, parts.x == 0.0));
}
// The first 12 bits of x. The product of two such heads is exact.
fn fft_head(x: f32) -> f32 { return bitcast<f32>(fft_key(x) & 0xfffff000u); }
// log2(x) as a head and a tail, together good to about 30 bits, as in fdlibm's powf.
fn fft_long_log2(x: f32) -> vec2f {
  let parts = fft_log_parts(x);
  let f = parts.y;
  let s_head = fft_head(f / (2.0 + f));
  let divisor_head = fft_head(2.0 + f);
  let divisor_tail = fft_pin(f - fft_pin(divisor_head - 2.0));
  let s_tail = (fft_pin(f - s_head * divisor_head) - s_head * divisor_tail) / (2.0 + f);
  let s = fft_pin(s_head + s_tail);
  let large = fft_pin(s_head * 2.884765625);
  let small = fft_pin(s_head * ${2 * Math.LOG2E - 2.884765625} + fft_pin(s_tail + s * fft_atanh_excess(s)) * ${2 * Math.LOG2E});
  let head = fft_head(parts.x + large + small);
  return vec2f(head, fft_pin(small - fft_pin(fft_pin(head - parts.x) - large)));
}
fn fft_finite_pow(x: Real, y: Real) -> Real {
  let log = fft_long_log2(x);
  let exponent = fft_bounded(y, 0x1p40f);
  let large = fft_pin(fft_head(exponent) * log.x);
  let small = fft_pin(fft_pin(exponent - fft_head(exponent)) * log.x + exponent * log.y);
  let octaves = clamp(round(large + small), -130.0, 128.0);
  return fft_exp_of_parts(clamp(fft_pin(large - octaves) + small, -0.51, 0.51) * ${Math.LN2}, octaves);
}`;

const ANGLES = /* wgsl */ `
// For r within an eighth of a turn of zero.
fn fft_cis_near_zero(r: f32) -> Complex {
  let s = r * r;
  return Complex(
    1.0 + s * (-0.5 + s * (4.166664568298827e-2 + s * (-1.388731625493765e-3 + s * 2.443315711809948e-5))),
    r + r * s * (-1.6666654611e-1 + s * (8.3321608736e-3 + s * -1.9515295891e-4)));
}
// cos x + i sin x. Four parts of pi / 2 have 8 bits, so their products are exact up to 2^16 quarter turns. Beyond that,
// the angle may be off by the last place of x.
fn fft_cis(x: Real) -> Complex {
  let quarters = round(abs(x) * ${2 / Math.PI});
  var r = fft_pin(abs(x) - quarters * 0x1.92p0f);
  r = fft_pin(r - quarters * 0x1.fcp-12f);
  r = fft_pin(r + quarters * 0x1.58p-21f);
  r = fft_pin(r - quarters * 0x1.1p-30f);
  r = clamp(r - quarters * 2.56334415e-12, -1.0, 1.0);
  return fft_complete_cis(x, fft_cis_near_zero(r), u32(quarters));
}
fn fft_cis_turns(x: Real) -> Complex {
  let fraction = 4.0 * fft_pin(abs(x) - floor(abs(x)));
  let quarters = round(fraction);
  return fft_complete_cis(x, fft_cis_near_zero(fft_pin(fraction - quarters) * ${Math.PI / 2}), u32(quarters));
}
fn fft_finite_arctan2(y: Real, x: Real) -> Real { return fft_phase(Complex(x, y)); }`;

export const SINGLE_PIPELINE_MATH = DIVISION + EXPONENTIALS + ANGLES;
