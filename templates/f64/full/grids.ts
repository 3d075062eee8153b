/**
 * What a kernel at full accuracy calls, beyond the functions of every f64 kernel. Each prelude also declares:
 *
 * - `fft_StoredReal` and `fft_StoredComplex`: the types in memory, with their conversions. A `Real` may be wider than a
 *   double. `fft_tails(z)` is then what storing drops of a working value, and `fft_with_tails` puts it back.
 * - `fft_from_limbs(head, rest)`: a value from the two halves of a `limbs` table.
 * - `fft_rough(a)`, about the value, and `fft_grid(size, bits)`: a grid on which `size` takes at most so many bits.
 * - `fft_on_grid(a, grid)`: the same value on that grid. `fft_near_grid` moves only the first limb, which serves a product.
 * - `fft_grid_add(a, b)` and `fft_grid_mul_exact(a, power of two, grid)`, of values on that grid.
 * - `fft_open_product(a, w, grid)`, `fft_add_product(open, a, w)` and `fft_close(open, grid)`: a sum of products, with each w
 *   on the grid of the roots. While it is *open*, its limbs still hold the numbers that round them.
 * - `fft_product_grids(size, size)`: grids for any two factors and their product.
 *
 * Only the limbs have grids. The other arithmetics ignore them, so that one text of a kernel serves all.
 */

/** The first limb of a root of unity is a multiple of 2 to the minus this, and a grid's second step is that much finer. */
export const ROOT_BITS = 16;

export const GRID_PRELUDE_NAMES = [
  ...["fft_StoredReal", "fft_StoredComplex", "fft_load_real", "fft_store_real", "fft_load_complex"],
  ...["fft_store_complex", "fft_tails", "fft_with_tails", "fft_from_limbs", "fft_rough", "fft_grid", "fft_on_grid"],
  ...[
    "fft_near_grid",
    "fft_grid_add",
    "fft_open_product",
    "fft_add_product",
    "fft_grid_mul_exact",
    "fft_close",
    "fft_product_grids",
  ],
];

/** Completes the prelude of an arithmetic whose `Real` is as wide as a double. */
export const NO_GRIDS = /* wgsl */ `alias fft_StoredReal = Real;
alias fft_StoredComplex = Complex;
fn fft_load_real(x: Real) -> Real { return x; }
fn fft_store_real(x: Real) -> Real { return x; }
fn fft_load_complex(z: Complex) -> Complex { return z; }
fn fft_store_complex(z: Complex) -> Complex { return z; }
fn fft_tails(z: Complex) -> Real { return Real(); }
fn fft_with_tails(z: Complex, tails: Real) -> Complex { return z; }
fn fft_from_limbs(head: Real, rest: Real) -> Real { return fft_add(fft_from_table(head), fft_from_table(rest)); }
fn fft_rough(a: Real) -> f32 { return 0.0; }
fn fft_grid(size: f32, bits: u32) -> vec3f { return vec3f(); }
fn fft_product_grids(first: f32, second: f32) -> array<vec3f, 3> { return array<vec3f, 3>(); }
fn fft_on_grid(a: Real, grid: vec3f) -> Real { return a; }
fn fft_near_grid(a: Real, grid: vec3f) -> Real { return a; }
fn fft_grid_add(a: Real, b: Real) -> Real { return fft_add(a, b); }
fn fft_grid_mul_exact(a: Real, factor: f32, grid: vec3f) -> Real { return fft_mul_exact(a, factor); }
fn fft_open_product(a: Real, w: Real, grid: vec3f) -> Real { return fft_mul(a, w); }
fn fft_add_product(open: Real, a: Real, w: Real) -> Real { return fft_mul_add(a, w, open); }
fn fft_close(open: Real, grid: vec3f) -> Real { return open; }
`;

const onBothParts = (name: string, parameters: string, operands: string): string => `
fn fft_each_${name}(a: Complex, ${parameters}) -> Complex {
  return Complex(fft_${name}(complex_re(a), ${operands}), fft_${name}(complex_im(a), ${operands}));
}`;

/** A declaration here replaces the one of its name in the other f64 templates. */
export const GRIDS = /* wgsl */ `
// At least the magnitude, whichever way the value is turned.
fn fft_extent(z: Complex) -> f32 { return abs(fft_rough(complex_re(z))) + abs(fft_rough(complex_im(z))); }${[
  onBothParts("on_grid", "grid: vec3f", "grid"),
  onBothParts("near_grid", "grid: vec3f", "grid"),
  onBothParts("open_product", "w: Real, grid: vec3f", "w, grid"),
  onBothParts("close", "grid: vec3f", "grid"),
  onBothParts("grid_mul_exact", "factor: f32, grid: vec3f", "factor, grid"),
].join("")}
fn fft_each_grid_add(a: Complex, b: Complex) -> Complex {
  return Complex(fft_grid_add(complex_re(a), complex_re(b)), fft_grid_add(complex_im(a), complex_im(b)));
}
fn fft_each_grid_sub(a: Complex, b: Complex) -> Complex { return fft_each_grid_add(a, fft_each_neg(b)); }
fn fft_each_add_product(open: Complex, a: Complex, w: Real) -> Complex {
  return Complex(fft_add_product(complex_re(open), complex_re(a), w), fft_add_product(complex_im(open), complex_im(a), w));
}
fn fft_grid_cmul(a: Complex, w: Complex, grid: vec3f) -> Complex {
  return fft_each_close(fft_each_add_product(fft_each_open_product(a, complex_re(w), grid), fft_times_i(a), complex_im(w)), grid);
}
fn fft_as_root(z: Complex) -> Complex { return fft_each_near_grid(z, fft_grid(0.5, ${ROOT_BITS}u)); }
fn fft_root_product(v: Complex, w: Complex) -> Complex { return fft_as_root(fft_grid_cmul(v, w, fft_grid(0.5, ${ROOT_BITS}u))); }
fn fft_complex_mul(a: Complex, b: Complex) -> Complex {
  let grids = fft_product_grids(fft_extent(a), fft_extent(b));
  return fft_grid_cmul(fft_each_near_grid(a, grids[0]), fft_each_near_grid(b, grids[1]), grids[2]);
}
// WGSL selects no structs.
fn fft_select_complex(no: Complex, yes: Complex, condition: bool) -> Complex {
  return Complex(select(complex_re(no), complex_re(yes), condition), select(complex_im(no), complex_im(yes), condition));
}`;

/** Users' types have the size of doubles, whatever a kernel's have. */
export const STORED_OPAQUE = /* wgsl */ `
struct opaque_Real { fft_raw: fft_StoredReal }
struct opaque_Complex { fft_raw: fft_StoredComplex }
fn opaque_complex(re: opaque_Real, im: opaque_Real) -> opaque_Complex {
  return opaque_Complex(fft_StoredComplex(re.fft_raw, im.fft_raw));
}
fn fft_wrap_real(x: Real) -> opaque_Real { return opaque_Real(fft_store_real(x)); }
fn fft_unwrap_real(x: opaque_Real) -> Real { return fft_load_real(x.fft_raw); }
fn fft_wrap_complex(z: Complex) -> opaque_Complex { return opaque_Complex(fft_store_complex(z)); }
fn fft_unwrap_complex(z: opaque_Complex) -> Complex { return fft_load_complex(z.fft_raw); }
`;
