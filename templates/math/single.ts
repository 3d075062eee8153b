/** The f32 half of `functions.ts`. Subnormals may count as zero. */

export const SINGLE_MATH = /* wgsl */ `
const fft_infinite_key = 0x7f800000u;
const fft_nan_key = 0x7fc00000u;
const fft_unit_key = 0x3f800000u;
// Below 2^-25, x * x is lost beside x.
const fft_tiny_key = 0x33000000u;
// 2^31: a quotient from here on has no fraction, and one below it fits a u32.
const fft_whole_key = 0x4f000000u;
fn fft_of_words(upper: u32, lower: u32) -> Real { return bitcast<f32>(upper); }
// x, or the number with this key if the condition holds.
fn fft_replace(x: Real, condition: bool, key: u32) -> Real { return bitcast<f32>(select(fft_key(x), key, condition)); }
fn fft_precedes(a: Real, b: Real) -> bool { return a < b; }
fn fft_is_odd(whole: Real) -> bool { return (fft_size(whole) < 0x4b800000u) & ((i32(whole) & 1) != 0); }
fn fft_real_of_u32(n: u32) -> Real { return f32(n); }
fn fft_floor(x: Real) -> Real {
  return fft_replace(floor(x), (fft_size(x) == 0u) | (fft_size(x) >= fft_infinite_key), fft_key(x));
}
// x itself, in a form that a compiler cannot regroup with the arithmetic around it.
fn fft_pin(x: f32) -> f32 { return max(x, -0x1.fffffep127f); }
// x with its magnitude held to a limit, even if it is infinite.
fn fft_bounded(x: f32, limit: f32) -> f32 { return bitcast<f32>(min(fft_size(x), fft_key(limit)) | fft_sign_bit(x)); }
// x * 2^power, for a positive x. The exponent of the result must be between -256 and 128.
fn fft_scaled(x: f32, power: i32) -> f32 {
  let bits = bitcast<i32>(x) + (power << 23u);
  return bitcast<f32>(select(min(bits, i32(fft_infinite_key)), 0, bits < 0x800000));
}
// WGSL promises no quotient for a divisor above 2^126.
fn fft_finite_quotient(a: Real, b: Real) -> Real {
  let scale = select(1.0, 0.25, fft_size(b) > 0x7e800000u);
  return fft_pin(a * scale) / fft_pin(b * scale);
}`;
