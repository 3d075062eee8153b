/**
 * Conversions between IEEE formats, as bits. A double is a `vec2u`: the low word, then the high.
 *
 * `pack2x16float` is one instruction, but may truncate, flush subnormals and give anything on overflow. So a kernel that
 * stores halves first calls `fft_probe_half`, which tries it on a tie in each direction, three overflows and a
 * subnormal. The probe takes a zero from a uniform: a driver would fold constants with its own rounding, which on Mesa
 * is not the hardware's.
 *
 * `fft_round_half` is the fallback. Adding 8194 times a number's power of two makes the adder round it to 11 bits and
 * leaves them at the bottom of the sum. The 2 in 8194 turns the sum's exponent into that of a half.
 *
 * A *compact* value has two signed parts of 13 bits, and 6 bits of exponent for the larger, from 2^-17 to 2^45. The last
 * exponent stands for NaN. Each part is rounded by adding 1.5 times 2^12 times that power of two.
 */

export const FORMATS = /* wgsl */ `
fn fft_unpack_half(word: u32) -> vec2f { return unpack2x16float(word); }
// Rounds to nearest even. 0x47800000 becomes a half's infinity, and 0x47c00000 its NaN.
fn fft_round_half(z: vec2f) -> u32 {
  let bits = bitcast<vec2u>(z);
  let size = bits & vec2u(0x7fffffffu);
  let bounded = select(min(size, vec2u(0x47800000u)), vec2u(0x47c00000u), size > vec2u(0x7f800000u));
  let binade = bitcast<vec2f>(max(bounded & vec2u(0x7f800000u), vec2u(0x38800000u)));
  let sum = bitcast<vec2u>(fma(binade, vec2f(8194.0), bitcast<vec2f>(bounded)));
  let halves = sum + (sum >> vec2u(13u));
  return (halves.x & 0x7fffu) | ((bits.x >> 16u) & 0x8000u) | (halves.y << 16u) | (bits.y & 0x80000000u);
}
var<private> fft_packs_to_nearest: bool;
fn fft_probe_half(zero: u32) {
  let upward = bitcast<vec2f>(vec2u(0x3f803000u, 0x477ff000u) | vec2u(zero)); // 1 + 3 * 2^-11, 65520
  let small = bitcast<vec2f>(vec2u(0x3f801000u, 0x33c00000u) | vec2u(zero)); // 1 + 2^-11, 3 * 2^-25
  let huge = bitcast<vec2f>(vec2u(0x47c35000u, 0xf149f2cau) | vec2u(zero)); // 1e5, -1e30
  let probes = vec3u(pack2x16float(upward), pack2x16float(small), pack2x16float(huge));
  fft_packs_to_nearest = all(probes == vec3u(0x7c003c02u, 0x00023c00u, 0xfc007c00u));
}
fn fft_has_native_pack() -> bool { return fft_packs_to_nearest; }
fn fft_native_pack(z: vec2f) -> u32 { return pack2x16float(z); }
fn fft_pack_half(z: vec2f) -> u32 {
  if fft_packs_to_nearest { return pack2x16float(z); }
  return fft_round_half(z);
}
fn fft_pack_compact(z: vec2f) -> u32 {
  let size = bitcast<vec2u>(z) & vec2u(0x7fffffffu);
  let exponent = clamp((max(size.x, size.y) + 0x800u) >> 23u, 110u, 173u);
  let sum = bitcast<vec2u>(z + bitcast<f32>((exponent << 23u) + 0x6400000u));
  return (sum.x << 19u) | ((sum.y << 6u) & 0x7ffc0u) | (exponent - 110u);
}
fn fft_unpack_compact(word: u32) -> vec2f {
  let exponent = word & 63u;
  let unit = select((exponent + 99u) << 23u, 0x7fc00000u, exponent == 63u);
  return vec2f(bitcast<vec2i>(vec2u(word, word << 13u)) >> vec2u(19u)) * bitcast<f32>(unit);
}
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
