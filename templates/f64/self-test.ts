/**
 * The FFT that tests an arithmetic on a device. A broken arithmetic may pass a single two-sum, so this has the shape of a
 * real kernel: straight-line butterflies between a scaled load and store, with both constant and loaded twiddles.
 *
 * To test square roots and division too, one result is multiplied by sqrt(3)^2 / 3.
 *
 * Each invocation transforms one row of 16 points in place. `roots[k]` is exp(-2 pi i k / 16).
 */
import { doubleConstant } from "../constant.ts";

const POINTS = 16;

function twiddled(value: string, turn: number, loaded: boolean): string {
  if (turn === 0) return value;
  if (turn === POINTS / 4) return `Complex(complex_im(${value}), fft_neg(complex_re(${value})))`;
  const angle = (-2 * Math.PI * turn) / POINTS;
  const constant = `Complex(${doubleConstant(Math.cos(angle))}, ${doubleConstant(Math.sin(angle))})`;
  return `fft_complex_mul(${value}, ${loaded ? `fft_complex_normalize(roots[${turn}], fft_exponent_of_one)` : constant})`;
}

/** Decimation in time, on values in bit-reversed order. */
function butterflies(): string {
  const lines: string[] = [];
  for (let half = 1; half < POINTS; half *= 2) {
    for (let even = 0; even < POINTS; even++) {
      if (even & half) continue;
      const turn = ((even % half) * POINTS) / (2 * half);
      const odd = twiddled(`v[${even + half}]`, turn, turn % 2 === 1);
      lines.push(`  butterfly(${even}, ${even + half}, ${odd});`);
    }
  }
  return lines.join("\n");
}

export const selfTestKernel = (): string => /* wgsl */ `
@group(0) @binding(0) var<uniform> zero: u32;
@group(0) @binding(1) var<storage> roots: array<Complex>;
@group(0) @binding(2) var<storage, read_write> rows: array<array<Complex, ${POINTS}>>;
var<private> v: array<Complex, ${POINTS}>;
fn butterfly(even: i32, odd: i32, b: Complex) {
  let a = v[even];
  v[even] = Complex(fft_add(complex_re(a), complex_re(b)), fft_add(complex_im(a), complex_im(b)));
  v[odd] = Complex(fft_sub(complex_re(a), complex_re(b)), fft_sub(complex_im(a), complex_im(b)));
}
@compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
  fft_start(zero);
  var exponent = 0u;
  for (var i = 0u; i < ${POINTS}u; i++) { exponent = max(exponent, fft_complex_exponent(rows[id.x][i])); }
  for (var i = 0u; i < ${POINTS}u; i++) { v[i] = fft_complex_normalize(rows[id.x][reverseBits(i) >> 28u], exponent); }
${butterflies()}
  let three = fft_of(f32(zero + 3u));
  let root = fft_root(three);
  let one = fft_divide(fft_mul(root, root), three);
  v[0] = Complex(fft_mul(fft_mul_exact(complex_re(v[0]), 0.5), fft_add(one, one)), complex_im(v[0]));
  for (var i = 0u; i < ${POINTS}u; i++) {
    rows[id.x][i] = Complex(fft_restore_exponent(complex_re(v[i]), exponent), fft_restore_exponent(complex_im(v[i]), exponent));
  }
}
`;
