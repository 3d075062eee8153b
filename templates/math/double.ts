/**
 * The f64 half of `functions.ts` and `pipeline.ts`, for every arithmetic. Arguments and results are IEEE doubles;
 * series are summed in the working form (see `f64/arithmetic-words.ts`). An argument is reduced from its own 53 bits,
 * since the working form may keep only 48.
 */
import { doubleConstant } from "../constant.ts";
import { wideIntegers } from "../f64/wide.ts";

/** Enough for 53 bits of exp within 0.35 of zero, and of sin and cos within pi / 4. */
const LAST_POWER = 17;

const factorial = (n: number): number => (n === 0 ? 1 : n * factorial(n - 1));
const INVERSE_FACTORIALS = Array.from({ length: LAST_POWER + 1 }, (_, n) => doubleConstant(1 / factorial(n), "vec3f"));

/** The fraction 2 / pi in hexadecimal, after 96 zero bits. The largest double needs all of it. */
const TWO_OVER_PI = [
  "00000000 00000000 00000000 a2f9836e 4e441529 fc2757d1 f534ddc0 db629599 3c439041 fe5163ab",
  "debbc561 b7246e3a 424dd2e0 06492eea 09d1921c fe1deb1c b129a73e e88235f5 2ebb4484 e99c7026",
  "b45f7e41 3991d639 835339f4 9c845f8b bdf9283b 1ff897ff de05980f ef2f118b 5a0a6d1f 6d367ecf",
  "27cb09b7 4f463f66 9e5fea2d 7527bac7 ebe5f17b 3d0739f7 8a5292ea 6bfb5fb1 1f8d5d08 56033046",
].flatMap((line) => line.split(" ").map((word) => `0x${word}u`));

const BITS = /* wgsl */ `
const fft_infinite_key = 0x7ff00000u;
const fft_nan_key = 0x7ff80000u;
const fft_unit_key = 0x3ff00000u;
// Below 2^-54, x * x is lost beside x.
const fft_tiny_key = 0x3c900000u;
// 2^52: a number from here on has no fraction.
const fft_whole_key = 0x43300000u;
fn fft_of_words(upper: u32, lower: u32) -> Real { return real_from_double(vec2u(lower, upper)); }
// x, or the number with this key if the condition holds.
fn fft_replace(x: Real, condition: bool, key: u32) -> Real { return select(x, real_from_double(vec2u(0u, key)), condition); }
fn fft_with_sign(x: Real, sign: u32) -> Real { return select(x, real_neg(x), fft_sign_bit(x) != sign); }
fn fft_size_words(x: Real) -> vec2u { return fft_words(x) & vec2u(0xffffffffu, 0x7fffffffu); }
fn fft_wide_less(a: vec2u, b: vec2u) -> bool { return select(a.y < b.y, a.x < b.x, a.y == b.y); }
fn fft_wide_doubled(a: vec2u) -> vec2u { return vec2u(a.x << 1u, (a.y << 1u) | (a.x >> 31u)); }
fn fft_precedes(a: Real, b: Real) -> bool {
  let is_smaller = fft_wide_less(fft_size_words(a), fft_size_words(b));
  let is_larger = fft_wide_less(fft_size_words(b), fft_size_words(a));
  let b_negative = fft_key(b) > 0x80000000u;
  return select(is_smaller & !b_negative, is_larger | !b_negative, fft_key(a) > 0x80000000u);
}
fn fft_real_of_u32(n: u32) -> Real { return real_from_double(fft_double_of(n, 0, 0u)); }
// A mask of the bits that lie after the point, for a size of 1 or more.
fn fft_fraction_mask(size: u32) -> vec2u {
  let count = u32(clamp(1075 - i32(size >> 20u), 0, 52));
  let partial = (1u << (count & 31u)) - 1u;
  return select(vec2u(partial, 0u), vec2u(0xffffffffu, partial), count >= 32u);
}
fn fft_floor(x: Real) -> Real {
  let negative = fft_key(x) > 0x80000000u;
  let mask = fft_fraction_mask(fft_size(x));
  let raised = fft_wide_sum(fft_words(x), select(vec2u(), mask, negative));
  return fft_replace(real_from_double(raised & ~mask), fft_size(x) < fft_unit_key, fft_sign_bit(x) | select(0u, fft_unit_key, negative));
}
fn fft_is_odd(whole: Real) -> bool {
  let units = fft_wide_sum(fft_fraction_mask(fft_size(whole)), vec2u(1u, 0u));
  let has_units = (fft_size(whole) >= fft_unit_key) & (fft_size(whole) < fft_whole_key + 0x100000u);
  return has_units & any((fft_significand(fft_size_words(whole)) & units) != vec2u());
}
// A magnitude is its significand times 2^(exponent - 1075).
fn fft_exponent_of(size: vec2u) -> u32 { return max(size.y >> 20u, 1u); }
fn fft_significand(size: vec2u) -> vec2u { return vec2u(size.x, size.y - ((fft_exponent_of(size) - 1u) << 20u)); }
// The words of the double with that significand, which need not start with a one, and that exponent.
fn fft_compose(significand: vec2u, exponent: u32) -> vec2u {
  if all(significand == vec2u()) { return significand; }
  var digits = significand;
  var place = exponent;
  for (; digits.y < 0x100000u && place > 1u; place--) { digits = fft_wide_doubled(digits); }
  return digits + vec2u(0u, (place - 1u) << 20u);
}
// The words of x, with its size held to a limit.
fn fft_bounded(x: Real, limit: u32) -> vec2u { return select(fft_words(x), vec2u(0u, limit | fft_sign_bit(x)), fft_size(x) >= limit); }
// The signed value of the high word's last bit, or zero for a number below 2^-63. The number must be below 2^100.
fn fft_head_unit(words: vec2u) -> f32 {
  let exponent = (words.y >> 20u) & 0x7ffu;
  return bitcast<f32>(select(((exponent - 916u) << 23u) | (words.y & 0x80000000u), 0u, exponent < 960u));
}
// The value of the high word alone.
fn fft_head(words: vec2u) -> f32 { return f32((words.y & 0xfffffu) | 0x100000u) * fft_head_unit(words); }
// The double less an offset, in the working form. The low word joins last, so it survives cancellation.
fn fft_less_offset(words: vec2u, offset: f32) -> Real {
  let low = vec2f(vec2u(words.x & 0xffffff00u, words.x & 0xffu)) * (fft_head_unit(words) * 0x1p-32f);
  return fft_normal(fft_add(fft_normal(fft_sub(fft_of(fft_head(words)), fft_of(offset))), fft_add(fft_of(low.x), fft_of(low.y))));
}
fn fft_to_double(a: Real) -> Real { return fft_encode(a, 1023, false); }
const fft_inverse_factorials = array(${INVERSE_FACTORIALS.join(", ")});
// The sum of x^k / (first + step * k)! over k, where first is 0 or 1.
fn fft_taylor(x: Real, first: i32, step: i32) -> Real {
  var sum = Real();
  for (var n = ${LAST_POWER - 1} + first; n >= first; n -= step) {
    let coefficient = fft_inverse_factorials[n];
    sum = fft_mul_add(sum, x, fft_constant(coefficient.x, coefficient.y, coefficient.z));
  }
  return sum;
}`;

const DIVISION = /* wgsl */ `
fn fft_finite_quotient(a: Real, b: Real) -> Real { return real_div(a, b); }
// The exact whole quotient of the magnitudes, rounded up or down, and the remainder after rounding it down.
fn fft_long_division(a: Real, b: Real, round_up: bool) -> Complex {
  let dividend = fft_size_words(a);
  var whole = vec2u();
  var remainder = dividend;
  if !fft_wide_less(dividend, fft_size_words(b)) && fft_size(b) != 0u {
    // A subnormal divisor is shifted up, so that each step yields one bit.
    let lifted = fft_compose(fft_significand(fft_size_words(b)), fft_exponent_of(fft_size_words(b)) + 64u);
    let divisor = fft_significand(lifted);
    let negated = fft_wide_sum(~divisor, vec2u(1u, 0u));
    var rest = fft_significand(dividend);
    for (var left = fft_exponent_of(dividend) + 64u - fft_exponent_of(lifted); ; left--) {
      let fits = !fft_wide_less(rest, divisor);
      rest = select(rest, fft_wide_sum(rest, negated), fits);
      whole = fft_wide_doubled(whole) | vec2u(u32(fits), 0u);
      if left == 0u { break; }
      rest = fft_wide_doubled(rest);
    }
    let exponent = i32(fft_exponent_of(lifted)) - 64;
    remainder = fft_compose(fft_shift_down(rest, max(1 - exponent, 0)), u32(max(exponent, 1)));
  }
  whole = fft_wide_sum(whole, vec2u(u32(round_up & any(remainder != vec2u())), 0u));
  return Complex(real_from_double(fft_compose(whole, 1075u)), real_from_double(remainder));
}`;

/** 12 bits of ln 2, so that its product with a number of octaves is exact in f32. */
const LN2_HEAD = 0.693115234375;
const LN2_TAIL = 3.1946184945309415e-5;

const EXPONENTIALS = /* wgsl */ `
fn fft_expm1_near_zero(r: Real) -> Real { return fft_mul(r, fft_taylor(r, 1, 1)); }
fn fft_nearest_octaves(words: vec2u) -> f32 { return round(fft_head(words) * ${Math.LOG2E}); }
// The double less octaves * ln 2.
fn fft_less_octaves(words: vec2u, octaves: f32) -> Real {
  return fft_normal(fft_sub(fft_less_offset(words, octaves * ${LN2_HEAD}), fft_mul(fft_of(octaves), ${doubleConstant(LN2_TAIL)})));
}
// exp(r) * 2^octaves, as a double.
fn fft_exp_of_parts(r: Real, octaves: f32) -> Real {
  return fft_encode(fft_add(fft_of(1.0), fft_expm1_near_zero(r)), 1023 + i32(octaves), false);
}
fn fft_finite_exp(x: Real) -> Real {
  let words = fft_bounded(x, 0x40880000u); // 768
  let octaves = fft_nearest_octaves(words);
  return fft_exp_of_parts(fft_less_octaves(words, octaves), octaves);
}
// With d = exp(-2 x) - 1, it is -d / (2 + d).
fn fft_finite_tanh(x: Real) -> Real {
  let words = fft_bounded(x, 0x40380000u) + vec2u(0u, 0x80100000u); // At most 24, times -2
  let octaves = fft_nearest_octaves(words);
  let scale = bitcast<f32>(u32(127 + i32(octaves)) << 23u);
  let d = fft_add(fft_mul_exact(fft_expm1_near_zero(fft_less_octaves(words, octaves)), scale), fft_sub(fft_of(scale), fft_of(1.0)));
  return fft_to_double(fft_divide(fft_neg(d), fft_add(fft_of(2.0), d)));
}
// The working k and f for which x is 2^k (1 + f), with 1 + f between the square roots of 1/2 and 2.
fn fft_log_parts(x: Real) -> Complex {
  let lift = select(0u, 64u, fft_size(x) < 0x100000u);
  let words = fft_compose(fft_significand(fft_size_words(x)), fft_exponent_of(fft_size_words(x)) + lift);
  let octaves = (i32(words.y) - 0x3fe6a09e) >> 20u;
  return Complex(fft_of(f32(octaves - i32(lift))), fft_less_offset(words - vec2u(0u, u32(octaves) << 20u), 1.0));
}
// The logarithm of 2^k (1 + f), given those of 2 and of e in the same base. ln(1 + f) is 2 atanh(f / (2 + f)).
fn fft_log_of_parts(parts: Complex, of_two: Real, of_e: Real) -> Real {
  let f = complex_im(parts);
  let natural = fft_mul_exact(fft_odd_series(fft_divide(f, fft_add(fft_of(2.0), f)), 1.0), 2.0);
  return fft_to_double(fft_add(fft_mul(complex_re(parts), of_two), fft_mul(natural, of_e)));
}
fn fft_finite_log(x: Real) -> Real { return fft_log_of_parts(fft_log_parts(x), ${doubleConstant(Math.LN2)}, fft_of(1.0)); }
fn fft_finite_log10(x: Real) -> Real {
  return fft_log_of_parts(fft_log_parts(x), ${doubleConstant(Math.log10(2))}, ${doubleConstant(Math.LOG10E)});
}
// From 2^64 on, the one is lost.
fn fft_one_plus(x: Real) -> Real { return select(fft_to_double(fft_less_offset(fft_words(x), -1.0)), x, fft_size(x) >= 0x43f00000u); }
fn fft_finite_log1p(x: Real, sum: Real) -> Real {
  var parts = fft_log_parts(sum);
  if fft_size(x) < 0x3fd20000u { parts = Complex(Real(), fft_less_offset(fft_words(x), 0.0)); } // Below 0.28
  return fft_log_of_parts(parts, ${doubleConstant(Math.LN2)}, fft_of(1.0));
}
// The exponent y log2(x) is rounded like any product, so the relative error grows with it.
fn fft_finite_pow(x: Real, y: Real) -> Real {
  let log = fft_log_of_parts(fft_log_parts(x), fft_of(1.0), ${doubleConstant(Math.LOG2E)});
  let words = fft_bounded(real_mul(y, log), 0x40914000u); // 1104
  let octaves = round(fft_head(words));
  return fft_exp_of_parts(fft_mul(fft_less_offset(words, octaves), ${doubleConstant(Math.LN2)}), octaves);
}`;

const ANGLES = /* wgsl */ `
// The doubles cos r and sin r, for a working r within an eighth of a turn of zero.
fn fft_cis_near_zero(r: Real) -> Complex {
  let square = fft_neg(fft_mul(r, r));
  return Complex(fft_to_double(fft_taylor(square, 0, 2)), fft_to_double(fft_mul(r, fft_taylor(square, 1, 2))));
}
const fft_two_over_pi = array(${TWO_OVER_PI.join(", ")});
// The 14 bits of 2 / pi that start this many places after the point.
fn fft_two_over_pi_limb(place: i32) -> i32 {
  let bit = u32(place + 96);
  let shift = bit & 31u;
  return i32(((fft_two_over_pi[bit >> 5u] << shift) | ((fft_two_over_pi[(bit >> 5u) + 1u] >> 1u) >> (31u - shift))) >> 18u);
}
// cos x + i sin x, by Payne and Hanek's reduction: a long multiplication by only those bits of 2 / pi that decide the
// quadrant and the fraction. The product's digits are signed, so a fraction near zero keeps its precision.
fn fft_cis(x: Real) -> Complex {
  var r = fft_less_offset(fft_size_words(x), 0.0);
  var quarters = 0;
  if fft_size(x) > 0x3fe90000u {
    let words = fft_significand(fft_size_words(x));
    let limbs = vec4i(vec4u(words.x, words.x >> 14u, (words.x >> 28u) | (words.y << 4u), words.y >> 10u) & vec4u(0x3fffu));
    var window = vec4i();
    var carry = 0;
    var fraction = Real();
    for (var column = 11; ; column--) {
      window = vec4i(fft_two_over_pi_limb(i32(fft_size(x) >> 20u) - 1075 + 14 * column), window.xyz);
      quarters = dot(limbs, window) + carry;
      if column < 0 { break; }
      carry = (quarters + 0x2000) >> 14u;
      fraction = fft_mul_exact(fft_add(fraction, fft_of(f32(quarters - (carry << 14u)))), 0x1p-14f);
    }
    r = fft_mul(fraction, ${doubleConstant(Math.PI / 2)});
  }
  let z = fft_complete_cis(x, fft_cis_near_zero(r), u32(quarters));
  return Complex(complex_re(z), fft_linear_near_zero(x, complex_im(z)));
}
// Below 2^-63 turns, the sine is zero.
fn fft_cis_turns(x: Real) -> Complex {
  let words = fft_words(complex_im(fft_long_division(x, fft_real_of_u32(1u), false)));
  let quarters = round(4.0 * fft_head(words));
  let r = fft_mul(fft_less_offset(words, 0.25 * quarters), ${doubleConstant(2 * Math.PI)});
  return fft_complete_cis(x, fft_cis_near_zero(r), u32(quarters));
}
// The phase would lose a y far smaller than x. Below 2^-30, the angle is its tangent.
fn fft_finite_arctan2(y: Real, x: Real) -> Real {
  if fft_key(x) < fft_infinite_key && fft_size(y) + (31u << 20u) < fft_key(x) { return real_div(y, x); }
  return fft_phase(Complex(x, y));
}`;

export const DOUBLE_MATH = wideIntegers("fft_wide_sum", "fft_shift_down") + BITS + DIVISION + EXPONENTIALS + ANGLES;
