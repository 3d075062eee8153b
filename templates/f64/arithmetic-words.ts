/**
 * What the emulated arithmetics share: in buffers and in the public functions, a `Real` is the bits of an IEEE double.
 *
 * Sums and products use a *working form* that each arithmetic chooses, and carries in the same type. A working value
 * starts below 2 and may grow by 2^40. With all bits clear it is zero. Every arithmetic's prelude declares:
 *
 * - `fft_start(zero)`: must be called first, with a zero that the shader compiler does not know.
 * - `fft_add`, `fft_sub`, `fft_mul`, `fft_neg`, and `fft_mul_exact(a, power of two)`.
 * - `fft_twin_add` and `fft_twin_sub`: for a sum and a difference of the same two values, whose common work a driver shares.
 * - `fft_mul_add(a, b, c)`: a b + c. `fft_dot(a, b)`: the sum of the products of their real and of their imaginary parts.
 * - `fft_constant(high, middle, low)`: the sum of three f32. `fft_from_table(word)`: an entry of the runtime's tables.
 * - `fft_normal(a)`: the same value, renormalised after cancellation. `fft_estimate(a)`: the value as an f32.
 * - `fft_decode(x, e)`: the double x / 2^(e - 1023) as a working value, which must be below 2^40.
 * - `fft_encode(a, e, invalid)`: the double a * 2^(e - 1023) for any e, or NaN if `invalid`.
 *
 * `fft_assemble` is the last step of `fft_encode`. It adds the sign, and turns a magnitude beyond the largest double into
 * infinity, or into NaN if `invalid`. For NaN, the caller must pass such a magnitude.
 */

/** For an arithmetic that gains nothing by fusing a product with a sum. */
export const UNFUSED = /* wgsl */ `
fn fft_mul_add(a: Real, b: Real, c: Real) -> Real { return fft_add(fft_mul(a, b), c); }
fn fft_dot(a: Complex, b: Complex) -> Real { return fft_mul_add(complex_re(a), complex_re(b), fft_mul(complex_im(a), complex_im(b))); }`;

/** For an arithmetic in which a sum and a difference have no work in common. */
export const PLAIN_TWINS = /* wgsl */ `
fn fft_twin_add(a: Real, b: Real) -> Real { return fft_add(a, b); }
fn fft_twin_sub(a: Real, b: Real) -> Real { return fft_sub(a, b); }`;

export const ASSEMBLE = /* wgsl */ `
fn fft_assemble(size: vec2u, sign: u32, nonzero: bool, invalid: bool) -> vec2u {
  let high = select(0u, min(size.y, select(0x7ff00000u, 0x7ff80000u, invalid)), nonzero | invalid);
  return vec2u(select(0u, size.x, size.y < 0x7ff00000u), high | (sign & 0x80000000u));
}`;

export const WORDS = /* wgsl */ `
alias Real = vec2u;
alias Complex = vec4u;
const fft_native = false;
fn complex_re(z: Complex) -> Real { return z.xy; }
fn complex_im(z: Complex) -> Real { return z.zw; }
fn real_neg(x: Real) -> Real { return Real(x.x, x.y ^ 0x80000000u); }
fn real_from_double(words: vec2u) -> Real { return words; }
fn real_to_double(x: Real) -> vec2u { return x; }${ASSEMBLE}
`;
