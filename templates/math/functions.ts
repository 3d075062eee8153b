/**
 * NumPy's scalar functions on a kernel's `Real`, the same text for f32 and f64. This file settles NaN, infinities and
 * the signs of zeros. `single.ts` and `double.ts` compute the ordinary cases, in the functions named `fft_finite_`.
 *
 * A shader compiler may assume that NaN and infinity never occur, so they are found and made as integers. The *key* of
 * a number is the 32 bits that hold its sign and exponent: see `fft_key`. Without the sign it is the number's *size*,
 * and sizes are ordered as magnitudes are, with NaN above infinity.
 */

export const MATH = /* wgsl */ `
fn fft_size(x: Real) -> u32 { return fft_key(x) & 0x7fffffffu; }
fn fft_sign_bit(x: Real) -> u32 { return fft_key(x) & 0x80000000u; }
fn fft_is_nan(x: Real) -> bool { return fft_size(x) > fft_infinite_key; }
fn fft_either_nan(a: Real, b: Real) -> bool { return max(fft_size(a), fft_size(b)) > fft_infinite_key; }
fn fft_less(a: Real, b: Real) -> bool { return fft_precedes(a, b) & !fft_either_nan(a, b); }
fn fft_less_equal(a: Real, b: Real) -> bool { return !(fft_precedes(b, a) | fft_either_nan(a, b)); }
fn fft_equal(a: Real, b: Real) -> bool { return fft_less_equal(a, b) & !fft_precedes(a, b); }
fn fft_maximum(a: Real, b: Real) -> Real { return fft_replace(select(a, b, fft_precedes(a, b)), fft_either_nan(a, b), fft_nan_key); }
fn fft_minimum(a: Real, b: Real) -> Real { return fft_replace(select(a, b, fft_precedes(b, a)), fft_either_nan(a, b), fft_nan_key); }
fn fft_abs(x: Real) -> Real { return fft_with_sign(x, 0u); }
fn fft_sign(x: Real) -> Real {
  return fft_replace(x, !fft_is_nan(x), select(fft_unit_key | fft_sign_bit(x), 0u, fft_size(x) == 0u));
}
fn fft_sqrt(x: Real) -> Real {
  let key = fft_key(x);
  let is_own_root = (fft_size(x) == 0u) | (key == fft_infinite_key);
  return fft_replace(real_sqrt(x), is_own_root | (key > fft_infinite_key), select(fft_nan_key, key, is_own_root));
}
fn fft_hypot(a: Real, b: Real) -> Real {
  let is_infinite = (fft_size(a) == fft_infinite_key) | (fft_size(b) == fft_infinite_key);
  return fft_replace(fft_magnitude(Complex(a, b)), is_infinite, fft_infinite_key);
}
// Emulated doubles make NaN of an infinite operand, so sums and products settle those here.
fn fft_sum(a: Real, b: Real) -> Real {
  let larger = select(a, b, fft_size(b) > fft_size(a));
  let cancels = (fft_size(a) == fft_size(b)) & (fft_key(a) != fft_key(b));
  return fft_replace(real_add(a, b), fft_size(larger) >= fft_infinite_key, select(fft_key(larger), fft_nan_key, cancels));
}
fn fft_product(a: Real, b: Real) -> Real {
  let special = select(fft_infinite_key | (fft_sign_bit(a) ^ fft_sign_bit(b)), fft_nan_key, fft_either_nan(a, b) | (min(fft_size(a), fft_size(b)) == 0u));
  return fft_replace(real_mul(a, b), max(fft_size(a), fft_size(b)) >= fft_infinite_key, special);
}
fn fft_peak(a: Complex, b: Complex) -> Complex {
  let a_is_nan = fft_is_nan(complex_re(a));
  let b_is_nan = fft_is_nan(complex_re(b));
  let b_is_larger = !a_is_nan & (b_is_nan | fft_precedes(complex_re(a), complex_re(b)));
  let a_is_larger = !b_is_nan & (a_is_nan | fft_precedes(complex_re(b), complex_re(a)));
  return select(a, b, b_is_larger | (!a_is_larger & fft_precedes(complex_im(b), complex_im(a))));
}
fn fft_quotient(a: Real, b: Real) -> Real {
  let is_infinite = (fft_size(a) >= fft_infinite_key) | (fft_size(b) == 0u);
  let is_zero = (fft_size(b) >= fft_infinite_key) | (fft_size(a) == 0u);
  let special = select(select(0u, fft_infinite_key, is_infinite), fft_nan_key, (is_infinite & is_zero) | fft_either_nan(a, b));
  return fft_replace(fft_finite_quotient(a, b), is_infinite | is_zero, special | (fft_sign_bit(a) ^ fft_sign_bit(b)));
}
// The remainder has the sign of b.
fn fft_remainder(a: Real, b: Real) -> Real {
  let rest = complex_im(fft_long_division(a, b, false));
  let wraps = (fft_sign_bit(a) != fft_sign_bit(b)) & (fft_size(rest) != 0u);
  let wrapped = fft_replace(real_sub(fft_abs(b), rest), fft_size(b) == fft_infinite_key, fft_infinite_key);
  let invalid = (fft_size(a) >= fft_infinite_key) | (fft_size(b) == 0u) | fft_is_nan(b);
  return fft_replace(fft_with_sign(select(rest, wrapped, wraps), fft_sign_bit(b)), invalid, fft_nan_key);
}
// A rounded quotient may lie on the wrong side of a whole number, so it serves only where it has no fraction.
fn fft_floor_divide(a: Real, b: Real) -> Real {
  let rounded = fft_quotient(a, b);
  let sign = fft_sign_bit(a) ^ fft_sign_bit(b);
  let exact = fft_with_sign(complex_re(fft_long_division(a, b, sign != 0u)), sign);
  let invalid = (fft_size(a) == fft_infinite_key) & (fft_size(b) != 0u);
  return fft_replace(select(exact, rounded, fft_size(rounded) >= fft_whole_key), invalid, fft_nan_key);
}
`;
