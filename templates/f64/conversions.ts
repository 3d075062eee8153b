/** Between f32 and IEEE doubles, as bits. A double is a `vec2u`: the low word, then the high. */

export const CONVERSIONS = /* wgsl */ `
// The double that equals n * 2^power.
fn fft_double_of(n: u32, power: i32, sign: u32) -> vec2u {
  let zeros = countLeadingZeros(n);
  let top = n << (zeros & 31u);
  let high = (u32(1053 + power - i32(zeros)) << 20u) + (top >> 11u);
  return vec2u(top << 21u, select(high, 0u, n == 0u) | (sign & 0x80000000u));
}
fn fft_widen(x: f32) -> vec2u {
  let bits = bitcast<u32>(x);
  let exponent = max((bits >> 23u) & 0xffu, 1u);
  let words = fft_double_of((bits & 0x7fffffffu) - ((exponent - 1u) << 23u), i32(exponent) - 150, bits);
  return words | vec2u(0u, select(0u, 0x7ff00000u, exponent == 255u));
}
// Rounds to nearest even.
fn fft_narrow(words: vec2u) -> f32 {
  let exponent = i32((words.y >> 20u) & 0x7ffu) - 896;
  let digits = 0x40000000u | ((words.y << 12u) >> 2u) | (words.x >> 22u) | u32((words.x << 10u) != 0u);
  let dropped = u32(clamp(8 - exponent, 7, 31));
  let rounded = (digits + (1u << (dropped - 1u)) - 1u + ((digits >> dropped) & 1u)) >> dropped;
  let size = min((u32(clamp(exponent, 1, 255) - 1) << 23u) + select(rounded, 0u, exponent < -23), 0x7f800000u);
  let quiet = select(0u, 0x400000u, exponent == 1151 && digits != 0x40000000u);
  return bitcast<f32>(size | quiet | (words.y & 0x80000000u));
}
`;

/** For hooks in single precision. */
export const SINGLE_CONVERSIONS = /* wgsl */ `
fn real_from_double(words: vec2u) -> Real { return fft_narrow(words); }
fn real_to_double(x: Real) -> vec2u { return fft_widen(x); }
`;
