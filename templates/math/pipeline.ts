/** Continues `functions.ts` with the functions that no plain op calls in f32. */

/** `selectComplex` names what selects one of two complex values. */
export const pipelineMath = (selectComplex: string): string => /* wgsl */ `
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
  return ${selectComplex}(a, b, b_is_larger | (!a_is_larger & fft_precedes(complex_im(b), complex_im(a))));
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
fn fft_exp(x: Real) -> Real { return fft_replace(fft_finite_exp(x), fft_is_nan(x), fft_nan_key); }
// The logarithm of x in some base, given what it is if x is positive and finite.
fn fft_complete_log(x: Real, ordinary: Real) -> Real {
  let is_zero = fft_size(x) == 0u;
  let special = select(fft_nan_key, fft_infinite_key, fft_key(x) == fft_infinite_key);
  return fft_replace(ordinary, is_zero | (fft_key(x) >= fft_infinite_key), select(special, fft_infinite_key | 0x80000000u, is_zero));
}
fn fft_log(x: Real) -> Real { return fft_complete_log(x, fft_finite_log(x)); }
fn fft_log10(x: Real) -> Real { return fft_complete_log(x, fft_finite_log10(x)); }
// The value of a function that is x, to the last place, near zero.
fn fft_linear_near_zero(x: Real, value: Real) -> Real { return select(value, x, fft_size(x) < fft_tiny_key); }
fn fft_log1p(x: Real) -> Real {
  let sum = select(fft_one_plus(x), x, fft_size(x) >= fft_infinite_key);
  return fft_linear_near_zero(x, fft_complete_log(sum, fft_finite_log1p(x, sum)));
}
fn fft_tanh(x: Real) -> Real {
  let value = fft_with_sign(fft_finite_tanh(fft_abs(x)), fft_sign_bit(x));
  return fft_replace(fft_linear_near_zero(x, value), fft_is_nan(x), fft_nan_key);
}
// Turns z by quarter turns, and conjugates it if the angle is negative. The result is NaN unless the angle is finite.
fn fft_complete_cis(angle: Real, z: Complex, quarters: u32) -> Complex {
  let turned = ${selectComplex}(z, Complex(complex_im(z), complex_re(z)), (quarters & 1u) != 0u);
  let re = fft_with_sign(complex_re(turned), fft_sign_bit(complex_re(turned)) ^ (((quarters + 1u) & 2u) << 30u));
  let im = fft_with_sign(complex_im(turned), fft_sign_bit(complex_im(turned)) ^ ((quarters & 2u) << 30u) ^ fft_sign_bit(angle));
  let invalid = fft_size(angle) >= fft_infinite_key;
  return Complex(fft_replace(re, invalid, fft_nan_key), fft_replace(im, invalid, fft_nan_key));
}
fn fft_cos(x: Real) -> Real { return complex_re(fft_cis(x)); }
fn fft_sin(x: Real) -> Real { return complex_im(fft_cis(x)); }
// A point at infinity, or at the origin, is replaced by a finite one at the same angle.
fn fft_arctan2(y: Real, x: Real) -> Real {
  let larger = max(fft_size(x), fft_size(y));
  let is_limit = (larger == 0u) | (larger == fft_infinite_key);
  let run = fft_replace(x, is_limit, select(0u, fft_unit_key | fft_sign_bit(x), fft_size(x) == larger));
  let rise = fft_replace(fft_abs(y), is_limit, select(0u, fft_unit_key, fft_size(y) == fft_infinite_key));
  return fft_with_sign(fft_finite_arctan2(rise, run), fft_sign_bit(y));
}
fn fft_pow(x: Real, y: Real) -> Real {
  let base = fft_size(x);
  let is_whole = fft_equal(fft_floor(y), y);
  let is_limit = (base == 0u) | (max(base, fft_size(y)) == fft_infinite_key);
  let grows = (base > fft_unit_key) == (fft_sign_bit(y) == 0u);
  let limit = select(select(0u, fft_infinite_key, grows), fft_unit_key, base == fft_unit_key);
  let magnitude = fft_replace(fft_finite_pow(fft_abs(x), y), is_limit, limit);
  let power = fft_with_sign(magnitude, select(0u, fft_sign_bit(x), is_whole & fft_is_odd(y)));
  let invalid = fft_either_nan(x, y) | ((fft_sign_bit(x) != 0u) & !is_whole & !is_limit);
  let is_one = (fft_size(y) == 0u) | (fft_key(x) == fft_unit_key);
  return fft_replace(power, invalid | is_one, select(fft_nan_key, fft_unit_key, is_one));
}
fn real_sin(x: Real) -> Real { return fft_sin(x); }
fn real_cos(x: Real) -> Real { return fft_cos(x); }
fn real_exp(x: Real) -> Real { return fft_exp(x); }
fn real_log(x: Real) -> Real { return fft_log(x); }
fn real_atan2(y: Real, x: Real) -> Real { return fft_arctan2(y, x); }
`;

export const PIPELINE_MATH = pipelineMath("select");
