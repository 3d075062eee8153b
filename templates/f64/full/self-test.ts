/**
 * The self-test of `../self-test.ts` at full accuracy, with the same bindings: two stages of radix 4, each on a grid of
 * its own. Its twiddles are loaded, multiplied together, or constants, as in a real kernel.
 */
import { rootConstant } from "./constants.ts";

const LEGS = [0, 1, 2, 3];

const root = (turn: number): string =>
  `fft_as_root(fft_complex_normalize(fft_load_complex(roots[${turn}]), fft_exponent_of_one))`;

function twiddled(leg: string, turn: number): string {
  const onGrid = `fft_each_on_grid(${leg}, grid)`;
  if (turn === 0) return onGrid;
  if (turn === 2) return `eighth_turn(${onGrid}, grid)`;
  const twiddle = turn === 3 ? `fft_root_product(${root(1)}, ${root(2)})` : root(turn);
  return `fft_grid_cmul(fft_each_near_grid(${leg}, grid), ${twiddle}, grid)`;
}

function butterfly(name: string, legs: string[], bin: number): string {
  return `  grid = fft_grid(${legs.map((leg) => `fft_extent(${leg})`).join(" + ")}, 20u);
  let ${name} = dft4(${legs.map((leg, place) => twiddled(leg, place * bin)).join(", ")});`;
}

function butterflies(): string {
  const first = LEGS.map((start) =>
    butterfly(
      `first${start}`,
      LEGS.map((leg) => `v[${start + 4 * leg}]`),
      0,
    ),
  );
  const second = LEGS.flatMap((bin) => [
    butterfly(
      `second${bin}`,
      LEGS.map((leg) => `first${leg}[${bin}]`),
      bin,
    ),
    ...LEGS.map((leg) => `  v[${bin + 4 * leg}] = second${bin}[${leg}];`),
  ]);
  return [...first, ...second].join("\n");
}

export const fullSelfTestKernel = (): string => /* wgsl */ `
@group(0) @binding(0) var<uniform> zero: u32;
@group(0) @binding(1) var<storage> roots: array<fft_StoredComplex>;
@group(0) @binding(2) var<storage, read_write> rows: array<array<fft_StoredComplex, 16>>;
fn dft4(a: Complex, b: Complex, c: Complex, d: Complex) -> array<Complex, 4> {
  let even = array(fft_each_grid_add(a, c), fft_each_grid_sub(a, c));
  let odd = array(fft_each_grid_add(b, d), fft_times_i(fft_each_grid_sub(d, b)));
  return array(
    fft_each_grid_add(even[0], odd[0]), fft_each_grid_add(even[1], odd[1]),
    fft_each_grid_sub(even[0], odd[0]), fft_each_grid_sub(even[1], odd[1]));
}
fn eighth_turn(z: Complex, grid: vec3f) -> Complex {
  let half = fft_each_grid_mul_exact(fft_each_grid_sub(z, fft_times_i(z)), 0.5, grid);
  return fft_each_close(fft_each_open_product(fft_each_grid_add(half, half), ${rootConstant(Math.SQRT1_2)}, grid), grid);
}
@compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
  fft_start(zero);
  var exponent = 0u;
  var v: array<Complex, 16>;
  var grid: vec3f;
  for (var i = 0u; i < 16u; i++) { exponent = max(exponent, fft_complex_exponent(fft_load_complex(rows[id.x][i]))); }
  for (var i = 0u; i < 16u; i++) { v[i] = fft_complex_normalize(fft_load_complex(rows[id.x][i]), exponent); }
${butterflies()}
  let three = fft_of(f32(zero + 3u));
  let root = fft_root(three);
  let one = fft_divide(fft_mul(root, root), three);
  v[0] = Complex(fft_mul(fft_mul_exact(complex_re(v[0]), 0.5), fft_add(one, one)), complex_im(v[0]));
  for (var i = 0u; i < 16u; i++) {
    rows[id.x][i] = fft_store_complex(Complex(fft_restore_exponent(complex_re(v[i]), exponent), fft_restore_exponent(complex_im(v[i]), exponent)));
  }
}
`;
