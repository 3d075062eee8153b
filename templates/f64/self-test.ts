/**
 * The FFT that tests an arithmetic on a device. A broken arithmetic may pass a single two-sum, so this has the shape of a
 * real kernel: straight-line butterflies between a scaled load and store, with both constant and loaded twiddles.
 *
 * To test the other operations too, one result is made again from one and two thirds of itself.
 *
 * Each invocation transforms one row of 16 points in place. `roots[k]` is exp(-2 pi i k / 16).
 */
import { doubleConstant } from "../constant.ts";

const POINTS = 16;

function twiddled(value: string, turn: number): string {
  if (turn % 2 === 1) return `loaded(${value}, ${turn})`;
  const eighths = (8 * turn) / POINTS;
  const turned = eighths % 2 === 1 ? `eighth(${value})` : value;
  return eighths >= 2 ? `quarter(${turned})` : turned;
}

/** Decimation in time, on values in bit-reversed order. Half of the stages use twins. */
function butterflies(): string {
  const lines: string[] = [];
  for (let half = 1; half < POINTS; half *= 2) {
    for (let even = 0; even < POINTS; even++) {
      if (even & half) continue;
      const turn = ((even % half) * POINTS) / (2 * half);
      const odd = twiddled(`v[${even + half}]`, turn);
      lines.push(`  ${half > 2 ? "twins" : "butterfly"}(${even}, ${even + half}, ${odd});`);
    }
  }
  return lines.join("\n");
}

export const selfTestKernel = (): string => /* wgsl */ `
@group(0) @binding(0) var<uniform> zero: u32;
@group(0) @binding(1) var<storage> roots: array<Complex>;
@group(0) @binding(2) var<storage, read_write> rows: array<array<Complex, ${POINTS}>>;
var<private> v: array<Complex, ${POINTS}>;
fn quarter(z: Complex) -> Complex { return fft_each_neg(fft_times_i(z)); }
fn eighth(z: Complex) -> Complex {
  let part = ${doubleConstant(Math.SQRT1_2)};
  return fft_complex_mul(z, Complex(part, fft_neg(part)));
}
fn loaded(z: Complex, k: i32) -> Complex { return fft_complex_mul(z, fft_complex_normalize(roots[k], fft_exponent_of_one)); }
fn butterfly(even: i32, odd: i32, b: Complex) {
  v[odd] = fft_each_sub(v[even], b);
  v[even] = fft_each_add(v[even], b);
}
fn twins(even: i32, odd: i32, b: Complex) {
  v[odd] = fft_each_twin_sub(v[even], b);
  v[even] = fft_each_twin_add(v[even], b);
}
@compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
  fft_start(zero);
  var exponent = 0u;
  for (var i = 0u; i < ${POINTS}u; i++) { exponent = max(exponent, fft_complex_exponent(rows[id.x][i])); }
  for (var i = 0u; i < ${POINTS}u; i++) { v[i] = fft_complex_normalize(rows[id.x][reverseBits(i) >> 28u], exponent); }
${butterflies()}
  let three = fft_of(f32(zero + 3u));
  let root = fft_root(three);
  let third = fft_divide(three, fft_mul(fft_mul(root, root), three));
  let re = complex_re(v[0]);
  v[0] = Complex(fft_mul_add(re, third, fft_mul(fft_mul_exact(re, 2.0), third)), complex_im(v[0]));
  for (var i = 0u; i < ${POINTS}u; i++) {
    rows[id.x][i] = Complex(fft_restore_exponent(complex_re(v[i]), exponent), fft_restore_exponent(complex_im(v[i]), exponent));
  }
}
`;
