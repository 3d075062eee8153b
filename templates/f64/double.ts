/** Double precision on IEEE values, in terms of the functions that every arithmetic's prelude declares. */

/** The working form has only f32's range, so values are divided by a power of two first. Native f64 skips that. */
const SCALING = /* wgsl */ `
fn fft_words(x: Real) -> vec2u { return real_to_double(x); }
// The biased exponent. Subnormals get one from the middle of their range, so that their squares do not underflow.
fn fft_binade(x: Real) -> i32 {
  let exponent = i32((fft_words(x).y >> 20u) & 0x7ffu);
  return select(exponent, -25, exponent == 0);
}
fn fft_complex_binade(z: Complex) -> i32 { return max(fft_binade(complex_re(z)), fft_binade(complex_im(z))); }
// The exponent's bits, unshifted, so that finding the largest of many needs only one shift.
fn fft_exponent(x: Real) -> u32 {
  if fft_native { return 0u; }
  return fft_words(x).y & 0x7ff00000u;
}
const fft_exponent_of_one = 0x3ff00000u;
fn fft_biased(exponent: u32) -> i32 { return i32(max(exponent >> 20u, 1u)); }
fn fft_normalize_exponent(x: Real, exponent: u32) -> Real {
  if fft_native { return x; }
  return fft_decode(x, fft_biased(exponent));
}
fn fft_restore_exponent(a: Real, exponent: u32) -> Real {
  if fft_native { return a; }
  return fft_encode(a, fft_biased(exponent), exponent == 0x7ff00000u);
}
// Restores the product of two values that were normalised by these exponents.
fn fft_restore_product(a: Real, first: u32, second: u32) -> Real {
  if fft_native { return a; }
  return fft_encode(a, fft_biased(first) + fft_biased(second) - 1023, max(first, second) == 0x7ff00000u);
}
fn fft_complex_exponent(z: Complex) -> u32 { return max(fft_exponent(complex_re(z)), fft_exponent(complex_im(z))); }
fn fft_complex_normalize(z: Complex, exponent: u32) -> Complex {
  return Complex(fft_normalize_exponent(complex_re(z), exponent), fft_normalize_exponent(complex_im(z), exponent));
}
// Unlike fft_normalize_exponent, this scales native doubles too, so the result is safe to square and to make an f32.
fn fft_fraction(x: Real, binade: i32) -> Real { return fft_normal(fft_decode(x, binade)); }
fn fft_complex_fraction(z: Complex, binade: i32) -> Complex {
  return Complex(fft_fraction(complex_re(z), binade), fft_fraction(complex_im(z), binade));
}`;

/** Functions of working values. Each Newton step gains the 21 or more bits that an f32 estimate gets right. */
const WORKING = /* wgsl */ `
// The product by one is a guard. Without it, a compiler could round x differently in each of its uses.
fn fft_of(x: f32) -> Real { return fft_mul_exact(fft_constant(x, 0.0, 0.0), 1.0); }
fn fft_from_words(words: vec3f) -> Real { return fft_constant(words.x, words.y, words.z); }
fn fft_complex_mul(a: Complex, b: Complex) -> Complex {
  return Complex(
    fft_dot(Complex(complex_re(a), fft_neg(complex_im(a))), b),
    fft_dot(Complex(complex_im(a), complex_re(a)), b));
}
fn fft_norm(z: Complex) -> Real { return fft_dot(z, z); }
// One Newton step toward x * factor = goal, where slope is the reciprocal of the derivative.
fn fft_refine(x: Real, factor: Real, goal: Real, slope: f32) -> Real {
  return fft_add(x, fft_of(fft_estimate(fft_sub(goal, fft_mul(x, factor))) * slope));
}
// Gives zero where b is zero.
fn fft_divide(a: Real, b: Real) -> Real {
  let divisor = fft_estimate(b);
  let slope = select(1.0 / divisor, 0.0, divisor == 0.0);
  return fft_refine(fft_refine(fft_of(fft_estimate(a) * slope), b, a, slope), b, a, slope);
}
fn fft_root(a: Real) -> Real {
  let square = fft_estimate(a);
  let slope = 0.5 * inverseSqrt(max(square, 1e-36));
  let rough = fft_of(2.0 * square * slope);
  let close = fft_refine(rough, rough, a, slope);
  return fft_refine(close, close, a, slope);
}`;

const PUBLIC = /* wgsl */ `
fn real_add(a: Real, b: Real) -> Real {
  let exponent = max(fft_exponent(a), fft_exponent(b));
  return fft_restore_exponent(fft_add(fft_normalize_exponent(a, exponent), fft_normalize_exponent(b, exponent)), exponent);
}
fn real_sub(a: Real, b: Real) -> Real { return real_add(a, real_neg(b)); }
fn real_mul(a: Real, b: Real) -> Real {
  let first = fft_exponent(a);
  let second = fft_exponent(b);
  return fft_restore_product(fft_mul(fft_normalize_exponent(a, first), fft_normalize_exponent(b, second)), first, second);
}
fn real_div(a: Real, b: Real) -> Real {
  let above = fft_binade(a);
  let below = fft_binade(b);
  let dividend = fft_fraction(a, above);
  let divisor = fft_fraction(b, below);
  let invalid = max(above, below) == 2047;
  if fft_estimate(divisor) == 0.0 {
    let sign = (fft_words(a).y ^ fft_words(b).y) & 0x80000000u;
    return real_from_double(vec2u(0u, select(0x7ff00000u | sign, 0x7ff80000u, invalid || fft_estimate(dividend) == 0.0)));
  }
  return fft_encode(fft_divide(dividend, divisor), above - below + 1023, invalid);
}
fn real_sqrt(a: Real) -> Real {
  let binade = fft_binade(a) | 1;
  let square = fft_fraction(a, binade);
  return fft_encode(fft_root(square), (binade + 1023) / 2, fft_binade(a) == 2047 || fft_estimate(square) < 0.0);
}
fn complex_add(a: Complex, b: Complex) -> Complex {
  return Complex(real_add(complex_re(a), complex_re(b)), real_add(complex_im(a), complex_im(b)));
}
fn complex_sub(a: Complex, b: Complex) -> Complex {
  return Complex(real_sub(complex_re(a), complex_re(b)), real_sub(complex_im(a), complex_im(b)));
}
fn complex_conj(z: Complex) -> Complex { return Complex(complex_re(z), real_neg(complex_im(z))); }
fn complex_scale(z: Complex, factor: Real) -> Complex {
  return Complex(real_mul(complex_re(z), factor), real_mul(complex_im(z), factor));
}
fn complex_mul(a: Complex, b: Complex) -> Complex {
  let first = fft_complex_exponent(a);
  let second = fft_complex_exponent(b);
  let z = fft_complex_mul(fft_complex_normalize(a, first), fft_complex_normalize(b, second));
  return Complex(fft_restore_product(complex_re(z), first, second), fft_restore_product(complex_im(z), first, second));
}
fn complex_div(a: Complex, b: Complex) -> Complex {
  let above = fft_complex_binade(a);
  let below = fft_complex_binade(b);
  let divisor = fft_complex_fraction(complex_conj(b), below);
  let z = fft_complex_mul(fft_complex_fraction(a, above), divisor);
  let norm = fft_norm(divisor);
  let invalid = max(above, below) == 2047 || fft_estimate(norm) == 0.0;
  return Complex(
    fft_encode(fft_divide(complex_re(z), norm), above - below + 1023, invalid),
    fft_encode(fft_divide(complex_im(z), norm), above - below + 1023, invalid));
}
fn real_from_i32(n: i32) -> Real { return real_from_double(fft_double_of(u32(abs(n)), 0, u32(n))); }
// Ties go to even, and NaN gives 0. The magnitude is digits * 2^(exponent - 31), and a rest in the low word.
fn fft_nearest_i32(x: Real) -> i32 {
  let words = fft_words(x);
  let exponent = i32((words.y >> 20u) & 0x7ffu) - 1023;
  let digits = 0x80000000u | (words.y << 11u) | (words.x >> 21u);
  let dropped = u32(30 - clamp(exponent, -1, 30));
  let halves = select(digits >> dropped, 0u, exponent < -1);
  let has_rest = ((digits & ((1u << dropped) - 1u)) | (words.x << 11u)) != 0u;
  let rounded = (halves >> 1u) + (halves & ((halves >> 1u) | u32(has_rest)) & 1u);
  let limit = 0x7fffffffu + (words.y >> 31u);
  let size = select(min(rounded, limit), limit, exponent > 30);
  let is_nan = ((words.y & 0x7fffffffu) | u32(words.x != 0u)) > 0x7ff00000u;
  return bitcast<i32>(select(select(size, 0u - size, words.y >= 0x80000000u), 0u, is_nan));
}
fn real_from_f32(x: f32) -> Real { return real_from_double(fft_widen(x)); }
fn real_to_f32(x: Real) -> f32 { return fft_narrow(real_to_double(x)); }`;

/** The `pairs` layout: each number is the sum of a high and a low f32. For the emulated arithmetics only. */
const PAIRS = /* wgsl */ `
fn fft_from_pair(words: Real) -> Real {
  let largest = max(words.x & 0x7f800000u, words.y & 0x7f800000u) >> 23u;
  let exponent = clamp(largest, 1u, 253u);
  let scaled = bitcast<vec2f>(words.xy) * bitcast<f32>((254u - exponent) << 23u);
  return fft_encode(fft_constant(scaled.x, scaled.y, 0.0), i32(exponent) + 896, largest == 255u);
}
fn fft_to_pair(x: Real) -> Real {
  let words = x.xy;
  let high = bitcast<u32>(fft_narrow(words));
  let exponent = i32((words.y >> 20u) & 0x7ffu) - 896;
  let rest = bitcast<u32>(f32(i32((words.x - (high << 29u)) << 2u)));
  let place = i32((rest >> 23u) & 0xffu) + exponent - 181;
  let low = ((rest & 0x807fffffu) ^ (words.y & 0x80000000u)) | (u32(place) << 23u);
  return real_from_double(vec2u(high, select(0u, low, rest != 0u && place > 0 && (high << 1u) < 0xff000000u)));
}`;

export const DOUBLE = SCALING + WORKING + PUBLIC + PAIRS;

/**
 * A user's own kernel has no uniform of ours from which to take the guards' zero. So the zero is computed from the
 * operands, which all pass through `fft_words`: no square is 2^17 modulo 2^32, but a compiler does not know that.
 */
export const SELF_STARTING = /* wgsl */ `
var<private> fft_seed: u32;
fn fft_words(x: Real) -> vec2u {
  let words = real_to_double(x);
  fft_seed += words.x + words.y;
  fft_start(u32(fft_seed * fft_seed == 0x20000u));
  return words;
}`;
