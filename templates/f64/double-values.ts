/** `output.value` in double precision. */
import { doubleConstant } from "../constant.ts";

/** Enough terms for 53 bits where the argument is at most 0.172, from the last to the second. */
const HORNER_STEPS = [19, 17, 15, 13, 11, 9, 7, 5, 3]
  .map((odd) => `  sum = fft_mul(square, fft_add(sum, ${doubleConstant(1 / odd)}));`)
  .join("\n");

const QUARTER_ARCTANGENTS = [1, 2, 3, 4]
  .map((quarters) => `  if quarters == ${quarters}.0 { angle = ${doubleConstant(Math.atan(quarters / 4))}; }`)
  .join("\n");

export const DOUBLE_VALUES = /* wgsl */ `
fn fft_power(z: Complex) -> Real {
  let exponent = fft_complex_exponent(z);
  return fft_restore_product(fft_norm(fft_complex_normalize(z, exponent)), exponent, exponent);
}
fn fft_magnitude(z: Complex) -> Real {
  let binade = fft_complex_binade(z);
  return fft_encode(fft_root(fft_norm(fft_complex_fraction(z, binade))), binade, binade == 2047);
}
// The series of atanh(x) where the sign is 1, and of atan(x) where it is -1.
fn fft_odd_series(x: Real, sign: f32) -> Real {
  let square = fft_mul_exact(fft_mul(x, x), sign);
  var sum = Real();
${HORNER_STEPS}
  return fft_add(x, fft_mul(x, sum));
}
// The power is m * 2^octaves with m near 1, and ln m is 2 atanh((m - 1) / (m + 1)).
fn fft_decibels(z: Complex) -> Real {
  let binade = fft_complex_binade(z);
  let norm = fft_norm(fft_complex_fraction(z, binade));
  let nearest = i32(round(log2(max(fft_estimate(norm), 1.0))));
  let m = fft_mul_exact(norm, bitcast<f32>(u32(127 - nearest) << 23u));
  let half_log = fft_odd_series(fft_divide(fft_sub(m, fft_of(1.0)), fft_add(m, fft_of(1.0))), 1.0);
  let octaves = fft_of(f32(2 * (binade - 1023) + nearest));
  var level = fft_add(
    fft_mul(half_log, ${doubleConstant(20 / Math.LN10)}),
    fft_mul(octaves, ${doubleConstant(10 * Math.log10(2))}));
  if fft_estimate(fft_add(level, fft_of(300.0))) < 0.0 { level = fft_of(-300.0); }
  return fft_encode(level, 1023, binade == 2047);
}
// The high word, made odd if the low word is not zero. It compares with an even high word as the whole double would.
fn fft_key(x: Real) -> u32 {
  let words = fft_words(x);
  return words.y | u32(words.x != 0u);
}
// Reflects z into the first octant, and rotates it by the nearest atan(k / 4) so that the series converges. -0 counts as 0.
fn fft_phase(z: Complex) -> Real {
  let binade = fft_complex_binade(z);
  let left = fft_key(complex_re(z)) > 0x80000000u;
  let below = fft_key(complex_im(z)) > 0x80000000u;
  let x = fft_mul_exact(fft_fraction(complex_re(z), binade), select(1.0, -1.0, left));
  let y = fft_mul_exact(fft_fraction(complex_im(z), binade), select(1.0, -1.0, below));
  let steep = fft_estimate(y) > fft_estimate(x);
  let run = select(x, y, steep);
  let rise = select(y, x, steep);
  let quarters = round(4.0 * fft_estimate(rise) / max(fft_estimate(run), 1e-30));
  let slope = fft_of(0.25 * quarters);
  let tangent = fft_divide(fft_sub(rise, fft_mul(slope, run)), fft_add(run, fft_mul(slope, rise)));
  var angle = Real();
${QUARTER_ARCTANGENTS}
  angle = fft_add(angle, fft_odd_series(tangent, -1.0));
  if steep { angle = fft_sub(${doubleConstant(Math.PI / 2)}, angle); }
  if left { angle = fft_sub(${doubleConstant(Math.PI)}, angle); }
  return fft_encode(fft_mul_exact(angle, select(1.0, -1.0, below)), 1023, binade == 2047);
}
`;
