/** Operations on whole complex values, for butterflies and twiddles. In f64 they take the working form. */

export const SINGLE_BUTTERFLIES = /* wgsl */ `
fn fft_times_i(a: Complex) -> Complex { return Complex(-a.y, a.x); }
fn fft_cmul(a: Complex, b: Complex) -> Complex { return a * b.x + fft_times_i(a) * b.y; }
fn fft_cmul_conj(a: Complex, b: Complex) -> Complex { return a * b.x - fft_times_i(a) * b.y; }
fn fft_twiddle_dft2(x: array<Complex, 2>, w1: Complex) -> array<Complex, 2> {
  let y = fma(fft_times_i(x[1]), w1.yy, fma(x[1], w1.xx, x[0]));
  return array<Complex, 2>(y, fma(x[0], Complex(2), -y));
}`;

const onBothParts = (name: string, parameter: string, [re, im]: [string, string]): string => `
fn fft_each_${name}(a: Complex${parameter}) -> Complex {
  return Complex(fft_${name}(complex_re(a)${re}), fft_${name}(complex_im(a)${im}));
}`;

export const DOUBLE_BUTTERFLIES = /* wgsl */ `
fn fft_times_i(a: Complex) -> Complex { return Complex(fft_neg(complex_im(a)), complex_re(a)); }
fn fft_cmul(a: Complex, b: Complex) -> Complex { return fft_complex_mul(a, b); }
fn fft_cmul_conj(a: Complex, b: Complex) -> Complex {
  return fft_complex_mul(a, Complex(complex_re(b), fft_neg(complex_im(b))));
}${[
  ...["add", "sub", "twin_add", "twin_sub"].map((name) =>
    onBothParts(name, ", b: Complex", [", complex_re(b)", ", complex_im(b)"]),
  ),
  onBothParts("mul_add", ", b: Real, c: Complex", [", b, complex_re(c)", ", b, complex_im(c)"]),
  onBothParts("neg", "", ["", ""]),
  onBothParts("mul", ", b: Real", [", b", ", b"]),
  onBothParts("mul_exact", ", b: f32", [", b", ", b"]),
].join("")}`;
