/**
 * Complex values in one word.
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

export const HALVES = /* wgsl */ `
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
`;
