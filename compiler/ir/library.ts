/**
 * The hand-written functions that a kernel may call. Each printer supplies their code: for WGSL, it is in `templates`.
 *
 * In f64 a `real` has two forms. The *plain* form is an IEEE double, as buffers and hooks hold it. The *working* form
 * is what the graph's arithmetic takes: faster, but with only the range of f32. In f32 the two are the same.
 */
import { arrayOf, type Type } from "./types.ts";

export interface Signature {
  parameters: readonly Type[];
  /** Absent if the function is called for its effect. */
  result?: Type;
  /** Operations on reals, where the function is no more than a few of those. */
  arithmetic?: { adds: number; multiplies: number };
}

const COMPLEX_PRODUCT = {
  parameters: ["complex", "complex"],
  result: "complex",
  arithmetic: { adds: 2, multiplies: 4 },
} as const;
const REAL_OF_COMPLEX = { parameters: ["complex"], result: "real" } as const;
const CHANGE_OF_FORM = { parameters: ["real"], result: "real" } as const;
const PAIR = arrayOf("complex", 2);

const SIGNATURES = {
  // In the working form.
  fft_times_i: { parameters: ["complex"], result: "complex", arithmetic: { adds: 0, multiplies: 0 } },
  fft_cmul: COMPLEX_PRODUCT,
  fft_cmul_conj: COMPLEX_PRODUCT,
  /** x[0] + w x[1] and x[0] - w x[1], as six fused multiply-adds. Only in f32. */
  fft_twiddle_dft2: { parameters: [PAIR, "complex"], result: PAIR, arithmetic: { adds: 6, multiplies: 6 } },

  // In the plain form.
  real_add: { parameters: ["real", "real"], result: "real", arithmetic: { adds: 1, multiplies: 0 } },
  real_mul: { parameters: ["real", "real"], result: "real", arithmetic: { adds: 0, multiplies: 1 } },
  real_div: { parameters: ["real", "real"], result: "real" },
  real_sqrt: { parameters: ["real"], result: "real" },
  real_from_i32: { parameters: ["i32"], result: "real" },
  complex_add: { parameters: ["complex", "complex"], result: "complex", arithmetic: { adds: 2, multiplies: 0 } },
  complex_mul: COMPLEX_PRODUCT,
  fft_magnitude: REAL_OF_COMPLEX,
  fft_power: REAL_OF_COMPLEX,
  fft_decibels: REAL_OF_COMPLEX,
  fft_phase: REAL_OF_COMPLEX,

  // Only in f32.
  /** Times a power of two, also where the value is subnormal. */
  fft_lift: { parameters: ["real", "i32"], result: "real" },
  /** Finds out how the device rounds to f16, which speeds up `fft_pack_half`. It takes a zero that the driver cannot see. */
  fft_probe_half: { parameters: ["u32"] },
  /** Two f16 in one word. */
  fft_unpack_half: { parameters: ["u32"], result: "complex" },
  fft_pack_half: { parameters: ["complex"], result: "u32" },

  // Only in f64.
  /** Must come before any arithmetic. It takes a zero that the driver cannot see, to keep it from simplifying. */
  fft_start: { parameters: ["u32"] },
  /** The exponent bits of a plain value. A larger value has no smaller bits. */
  fft_exponent: { parameters: ["real"], result: "u32" },
  /** From plain to working, divided by the power of two with these exponent bits. */
  fft_normalize_exponent: { parameters: ["real", "u32"], result: "real" },
  /** From working to plain, multiplied by it. */
  fft_restore_exponent: { parameters: ["real", "u32"], result: "real" },
  /** From a table's entry to the working form. */
  fft_from_table: CHANGE_OF_FORM,
  /** Between the `pairs` layout and the plain form. */
  fft_from_pair: CHANGE_OF_FORM,
  fft_to_pair: CHANGE_OF_FORM,
} as const;

export type LibraryName = keyof typeof SIGNATURES;

export const LIBRARY: Readonly<Record<LibraryName, Signature>> = SIGNATURES;
