/**
 * What the emulated arithmetics share: a `Real` at rest is the bits of an IEEE double.
 *
 * Every arithmetic's prelude declares these names, and the following on a *working form* of its own, which it carries
 * in the same type. A working value starts below 2 and may grow by 2^40; all bits clear is zero.
 *
 * - `fft_start(zero)`: takes a zero that the shader compiler cannot see, before any other call.
 * - `fft_add`, `fft_sub`, `fft_mul`, `fft_neg`, and `fft_mul_exact(a, power of two)`.
 * - `fft_constant(high, middle, low)`: their sum. `fft_from_table(word)`: an entry of the runtime's tables.
 * - `fft_normal(a)`: the same value, with its digits moved to the top. `fft_estimate(a)`: it, as an f32.
 * - `fft_decode(x, e)`: x / 2^(e - 1023), which must be below 2^40.
 * - `fft_encode(a, e, invalid)`: the double a * 2^(e - 1023) for any e, or NaN if `invalid`.
 *
 * `fft_assemble` finishes that: a size past the largest double's becomes infinity, or NaN, for which it must be past.
 */

export const WORDS = /* wgsl */ `
alias Real = vec2u;
alias Complex = vec4u;
const fft_native = false;
fn complex_re(z: Complex) -> Real { return z.xy; }
fn complex_im(z: Complex) -> Real { return z.zw; }
fn real_neg(x: Real) -> Real { return Real(x.x, x.y ^ 0x80000000u); }
fn real_from_double(words: vec2u) -> Real { return words; }
fn real_to_double(x: Real) -> vec2u { return x; }
fn fft_assemble(size: vec2u, sign: u32, nonzero: bool, invalid: bool) -> Real {
  let high = select(0u, min(size.y, select(0x7ff00000u, 0x7ff80000u, invalid)), nonzero | invalid);
  return Real(select(0u, size.x, size.y < 0x7ff00000u), high | (sign & 0x80000000u));
}
`;
