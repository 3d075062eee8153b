/**
 * NumPy's scalar functions on a kernel's `Real`, the same text for f32 and f64. This file settles NaN, infinities and
 * the signs of zeros. `single.ts` and `double.ts` compute the ordinary cases, in the functions named `fft_finite_`.
 *
 * A shader compiler may assume that NaN and infinity never occur, so they are found and made as integers. The *key* of
 * a number is the 32 bits that hold its sign and exponent: see `fft_key`. Without the sign it is the number's *size*,
 * and sizes are ordered as magnitudes are, with NaN above infinity.
 */

export const MATH = /* wgsl */ `
fn fft_sign_bit(x: Real) -> u32 { return fft_key(x) & 0x80000000u; }
fn fft_is_nan(x: Real) -> bool { return fft_size(x) > fft_infinite_key; }
fn fft_either_nan(a: Real, b: Real) -> bool { return max(fft_size(a), fft_size(b)) > fft_infinite_key; }
fn fft_less(a: Real, b: Real) -> bool { return fft_precedes(a, b) & !fft_either_nan(a, b); }
fn fft_less_equal(a: Real, b: Real) -> bool { return !(fft_precedes(b, a) | fft_either_nan(a, b)); }
fn fft_equal(a: Real, b: Real) -> bool { return fft_less_equal(a, b) & !fft_precedes(a, b); }
fn fft_maximum(a: Real, b: Real) -> Real { return fft_replace(select(a, b, fft_precedes(a, b)), fft_either_nan(a, b), fft_nan_key); }
fn fft_minimum(a: Real, b: Real) -> Real { return fft_replace(select(a, b, fft_precedes(b, a)), fft_either_nan(a, b), fft_nan_key); }
fn fft_sign(x: Real) -> Real {
  return fft_replace(x, !fft_is_nan(x), select(fft_unit_key | fft_sign_bit(x), 0u, fft_size(x) == 0u));
}
fn fft_sqrt(x: Real) -> Real {
  let key = fft_key(x);
  let is_own_root = (fft_size(x) == 0u) | (key == fft_infinite_key);
  return fft_replace(real_sqrt(x), is_own_root | (key > fft_infinite_key), select(fft_nan_key, key, is_own_root));
}
fn fft_quotient(a: Real, b: Real) -> Real {
  let is_infinite = (fft_size(a) >= fft_infinite_key) | (fft_size(b) == 0u);
  let is_zero = (fft_size(b) >= fft_infinite_key) | (fft_size(a) == 0u);
  let special = select(select(0u, fft_infinite_key, is_infinite), fft_nan_key, (is_infinite & is_zero) | fft_either_nan(a, b));
  return fft_replace(fft_finite_quotient(a, b), is_infinite | is_zero, special | (fft_sign_bit(a) ^ fft_sign_bit(b)));
}
`;
