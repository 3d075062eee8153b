/** Continues `functions.ts` with the exponentials and the angles, which only pipelines call. */

export const TRANSCENDENTAL = /* wgsl */ `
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
  let turned = select(z, Complex(complex_im(z), complex_re(z)), (quarters & 1u) != 0u);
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
`;
