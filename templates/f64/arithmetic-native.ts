/**
 * The device's own doubles, as wgpu offers them. `bitcast` and `frexp` of an f64 need 64-bit integers there, which are
 * a separate feature, so a double's bits are found by arithmetic. That is slow, but plain transforms never need them.
 */
import { PLAIN_TWINS } from "./arithmetic-words.ts";

export const NATIVE_ARITHMETIC = /* wgsl */ `
alias Real = f64;
alias Complex = vec2<f64>;
const fft_native = true;
fn complex_re(z: Complex) -> Real { return z.x; }
fn complex_im(z: Complex) -> Real { return z.y; }
fn real_neg(x: Real) -> Real { return -x; }
fn fft_start(zero: u32) {}
fn fft_add(a: Real, b: Real) -> Real { return a + b; }
fn fft_sub(a: Real, b: Real) -> Real { return a - b; }${PLAIN_TWINS}
fn fft_mul(a: Real, b: Real) -> Real { return a * b; }
fn fft_neg(a: Real) -> Real { return -a; }
fn fft_mul_add(a: Real, b: Real, c: Real) -> Real { return a * b + c; }
fn fft_dot(a: Complex, b: Complex) -> Real { return a.x * b.x + a.y * b.y; }
fn fft_mul_exact(a: Real, factor: f32) -> Real { return a * f64(factor); }
fn fft_constant(high: f32, middle: f32, low: f32) -> Real { return f64(high) + f64(middle) + f64(low); }
fn fft_from_table(word: Real) -> Real { return word; }
fn fft_normal(a: Real) -> Real { return a; }
fn fft_estimate(a: Real) -> f32 { return f32(a); }
fn fft_of_bits(bits: u32) -> Real { return f64(bitcast<f32>(bits)); }
fn fft_shift(x: Real, power: i32) -> Real {
  var result = x;
  var left = power;
  while left != 0 {
    let step = clamp(left, -126, 126);
    result *= fft_of_bits(u32(step + 127) << 23u);
    left -= step;
  }
  return result;
}
fn fft_decode(x: Real, exponent: i32) -> Real { return fft_shift(x, 1023 - exponent); }
fn fft_encode(a: Real, exponent: i32, invalid: bool) -> Real {
  return select(fft_shift(a, exponent - 1023), fft_of_bits(0x7fc00000u), invalid);
}
fn real_from_double(words: vec2u) -> Real {
  let exponent = max((words.y >> 20u) & 0x7ffu, 1u);
  let digits = f64((words.y & 0x7fffffffu) - ((exponent - 1u) << 20u)) * 4294967296.0lf + f64(words.x);
  let size = fft_encode(digits, i32(exponent) - 52, exponent == 2047u && digits != ${2 ** 52}.0lf);
  return size * fft_of_bits(0x3f800000u | (words.y & 0x80000000u));
}
fn real_to_double(x: Real) -> vec2u {
  let narrow = bitcast<u32>(f32(x));
  let sign = narrow & 0x80000000u;
  if narrow - sign > 0x7f800000u { return vec2u(0u, 0x7ff80000u); }
  if abs(x) > ${Number.MAX_VALUE}lf { return vec2u(0u, 0x7ff00000u | sign); }
  var size = abs(x);
  var exponent = 1023;
  while size >= 2.0lf || (size < 1.0lf && exponent > 1) {
    let step = clamp(i32(bitcast<u32>(f32(size)) >> 23u) - 127, max(1 - exponent, -126), 126);
    let nonzero_step = select(step, -1, step == 0);
    size = fft_shift(size, -nonzero_step);
    exponent += nonzero_step;
  }
  let top = floor(size * 1048576.0lf);
  return vec2u(u32((size * 1048576.0lf - top) * 4294967296.0lf), (u32(top) + (u32(exponent - 1) << 20u)) | sign);
}
`;
