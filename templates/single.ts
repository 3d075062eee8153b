/** Single precision: the functions that hooks may call, and those behind `output.value`. */

export const SINGLE = /* wgsl */ `
alias Real = f32;
alias Complex = vec2f;
fn complex_re(z: Complex) -> Real { return z.x; }
fn complex_im(z: Complex) -> Real { return z.y; }
fn real_add(a: Real, b: Real) -> Real { return a + b; }
fn real_sub(a: Real, b: Real) -> Real { return a - b; }
fn real_mul(a: Real, b: Real) -> Real { return a * b; }
fn real_div(a: Real, b: Real) -> Real { return a / b; }
fn real_neg(a: Real) -> Real { return -a; }
fn real_sqrt(a: Real) -> Real { return sqrt(a); }
fn complex_add(a: Complex, b: Complex) -> Complex { return a + b; }
fn complex_sub(a: Complex, b: Complex) -> Complex { return a - b; }
fn complex_mul(a: Complex, b: Complex) -> Complex { return Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }
fn complex_conj(z: Complex) -> Complex { return Complex(z.x, -z.y); }
fn complex_scale(z: Complex, factor: Real) -> Complex { return z * factor; }
fn complex_div(a: Complex, b: Complex) -> Complex {
  let unit = fft_unit(b);
  let quotient = complex_mul(a, complex_conj(unit) / fft_power(unit)) * bitcast<f32>(0x7f000000u - fft_binade(b));
  return Complex(fft_if_finite(b, quotient.x), fft_if_finite(b, quotient.y));
}
// x times 2^exponent, in integers where x is subnormal, since a multiplication may read it as zero.
fn fft_lift(x: f32, exponent: i32) -> f32 {
  let bits = bitcast<u32>(x);
  let size = max(bitcast<i32>(f32(bits & 0x7fffffu)) - ((149 - exponent) << 23u), 0);
  return select(ldexp(x, exponent), bitcast<f32>(u32(size) | (bits & 0x80000000u)), (bits & 0x7f800000u) == 0u);
}
fn real_from_i32(n: i32) -> Real { return f32(n); }
// Ties go to even, and NaN gives 0. 0x4f000000 is 2^31, from where i32() need not give the ends of the range.
fn fft_nearest_i32(x: Real) -> i32 {
  let bits = bitcast<u32>(x);
  let size = bits & 0x7fffffffu;
  let limit = select(0x7fffffffu + (bits >> 31u), 0u, size > 0x7f800000u);
  return select(i32(round(x)), bitcast<i32>(limit), size >= 0x4f000000u);
}
fn real_from_f32(x: f32) -> Real { return x; }
fn real_to_f32(x: Real) -> f32 { return x; }
// The bits of the larger part's magnitude. As integers, NaN is larger than infinity.
fn fft_larger_part(z: Complex) -> u32 {
  let parts = bitcast<vec2u>(z) & vec2u(0x7fffffffu);
  return max(parts.x, parts.y);
}
// The bits of a power of two near the larger part, whose reciprocal is a normal number too.
fn fft_binade(z: Complex) -> u32 { return clamp(fft_larger_part(z) & 0x7f800000u, 0x00800000u, 0x7e800000u); }
// z divided by that power of two: safe to square. The clamp keeps a compiler from squaring first.
fn fft_unit(z: Complex) -> Complex {
  return clamp(z * bitcast<f32>(0x7f000000u - fft_binade(z)), vec2f(-4.0), vec2f(4.0));
}
// The result, or else the NaN or infinity in z, which min, max and clamp may have turned into a number.
fn fft_if_finite(z: Complex, result: Real) -> Real {
  let larger = fft_larger_part(z);
  return bitcast<f32>(select(bitcast<u32>(result), larger, larger >= 0x7f800000u));
}
fn fft_key(x: Real) -> u32 { return bitcast<u32>(x); }
fn fft_with_sign(x: Real, sign: u32) -> Real { return bitcast<f32>(fft_size(x) | sign); }
fn fft_power(z: Complex) -> Real { return z.x * z.x + z.y * z.y; }
fn fft_magnitude(z: Complex) -> Real {
  return fft_if_finite(z, sqrt(fft_power(fft_unit(z))) * bitcast<f32>(fft_binade(z)));
}
// x / |z|, with one root and no division. The integer min changes no number, but keeps a compiler from squaring first.
fn fft_over_magnitude(x: Real, z: Complex) -> Real {
  let scale = bitcast<f32>(0x7e800000u - (bitcast<u32>(max(abs(z.x), abs(z.y))) & 0x7e000000u));
  let scaled = min(bitcast<vec3u>(vec3f(z, x) * scale), vec3u(0xffc00000u));
  return bitcast<f32>(scaled.z) * inverseSqrt(fft_power(bitcast<vec2f>(scaled.xy)));
}
fn fft_decibels(z: Complex) -> Real {
  let octaves = log2(max(fft_power(fft_unit(z)), 1e-30)) + f32(i32(fft_binade(z) >> 22u) - 254);
  return fft_if_finite(z, max(octaves * ${10 * Math.log10(2)}, -300.0));
}
// WGSL's atan2 may be 4096 ulps off. The polynomial is 4.4.49 of Abramowitz and Stegun. -0 counts as 0.
fn fft_phase(z: Complex) -> Real {
  let size = abs(fft_unit(z));
  let t = min(size.x, size.y) / max(max(size.x, size.y), 1e-30);
  let s = t * t;
  let tail = 0.1065626393 + s * (-0.07528964 + s * (0.0429096138 + s * (-0.0161657367 + s * 0.0028662257)));
  var angle = t + t * s * (-0.3333314528 + s * (0.1999355085 + s * (-0.1420889944 + s * tail)));
  angle = select(angle, ${Math.PI / 2} - angle, size.y > size.x);
  angle = select(angle, ${Math.PI} - angle, bitcast<u32>(z.x) > 0x80000000u);
  let bits = bitcast<u32>(angle) | select(0u, 0x80000000u, bitcast<u32>(z.y) > 0x80000000u);
  return bitcast<f32>(select(bits, 0x7fc00000u, fft_larger_part(z) >= 0x7f800000u));
}
`;
