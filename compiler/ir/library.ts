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
const OF_A_REAL = { parameters: ["real"], result: "real" } as const;
const OF_TWO_REALS = { parameters: ["real", "real"], result: "real" } as const;
const COMPARISON = { parameters: ["real", "real"], result: "bool" } as const;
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
  real_from_i32: { parameters: ["i32"], result: "real" },
  complex_add: { parameters: ["complex", "complex"], result: "complex", arithmetic: { adds: 2, multiplies: 0 } },
  complex_mul: COMPLEX_PRODUCT,
  fft_magnitude: REAL_OF_COMPLEX,
  /** Only in f32. */
  fft_over_magnitude: { parameters: ["real", "complex"], result: "real" },
  fft_power: REAL_OF_COMPLEX,
  fft_decibels: REAL_OF_COMPLEX,
  fft_phase: REAL_OF_COMPLEX,
  real_neg: { parameters: ["real"], result: "real", arithmetic: { adds: 0, multiplies: 0 } },
  real_to_f32: { parameters: ["real"], result: "f32" },
  /** The nearest i32, with ties to even. NaN gives 0. */
  fft_nearest_i32: { parameters: ["real"], result: "i32" },
  complex_div: { parameters: ["complex", "complex"], result: "complex" },
  /** The number with these bits, the upper word first. An f32 has only that one. */
  fft_of_words: { parameters: ["u32", "u32"], result: "real" },
  /** Of two pairs of a number and its index, the one with the larger number, a NaN, or else the smaller index. */
  fft_peak: { parameters: ["complex", "complex"], result: "complex" },

  // In the plain form, as NumPy has them.
  fft_abs: OF_A_REAL,
  fft_sign: OF_A_REAL,
  fft_floor: OF_A_REAL,
  fft_sqrt: OF_A_REAL,
  fft_exp: OF_A_REAL,
  fft_log: OF_A_REAL,
  fft_log10: OF_A_REAL,
  fft_log1p: OF_A_REAL,
  fft_sin: OF_A_REAL,
  fft_cos: OF_A_REAL,
  fft_tanh: OF_A_REAL,
  fft_cis: { parameters: ["real"], result: "complex" },
  fft_sum: OF_TWO_REALS,
  fft_product: OF_TWO_REALS,
  fft_quotient: OF_TWO_REALS,
  fft_floor_divide: OF_TWO_REALS,
  fft_remainder: OF_TWO_REALS,
  fft_pow: OF_TWO_REALS,
  fft_arctan2: OF_TWO_REALS,
  fft_maximum: OF_TWO_REALS,
  fft_minimum: OF_TWO_REALS,
  fft_less: COMPARISON,
  fft_less_equal: COMPARISON,
  fft_equal: COMPARISON,

  // Only in f32.
  /** Times a power of two, also where the value is subnormal. */
  fft_lift: { parameters: ["real", "i32"], result: "real" },

  // Only in f64.
  /** From working to plain, multiplied by the power of two with these exponent bits. */
  fft_restore_exponent: { parameters: ["real", "u32"], result: "real" },
  /** From a table's entry to the working form. */
  fft_from_table: OF_A_REAL,
  /** Between the `pairs` layout and the plain form. */
  fft_from_pair: OF_A_REAL,
  fft_to_pair: OF_A_REAL,
} as const;

/** What only a GPU needs, as it has neither halves nor doubles of its own. */
const EMULATION = {
  // Only in f32.
  /** Finds out how the device rounds to f16, which speeds up `fft_pack_half`. It takes a zero that the driver cannot see. */
  fft_probe_half: { parameters: ["u32"] },
  /** Two f16 in one word. */
  fft_unpack_half: { parameters: ["u32"], result: "complex" },
  /** `fft_pack_half` is the first where the probe allows it, and otherwise the second. */
  fft_has_native_pack: { parameters: [], result: "bool" },
  fft_native_pack: { parameters: ["complex"], result: "u32" },
  fft_round_half: { parameters: ["complex"], result: "u32" },
  fft_pack_half: { parameters: ["complex"], result: "u32" },
  fft_pack_compact: { parameters: ["complex"], result: "u32" },
  fft_unpack_compact: { parameters: ["u32"], result: "complex" },

  // Only in f64.
  /** Must come before any arithmetic. It takes a zero that the driver cannot see, to keep it from simplifying. */
  fft_start: { parameters: ["u32"] },
  /** The exponent bits of a plain value. A larger value has no smaller bits. */
  fft_exponent: { parameters: ["real"], result: "u32" },
  /** From plain to working, divided by the power of two with these exponent bits. */
  fft_normalize_exponent: { parameters: ["real", "u32"], result: "real" },

  // Only at full accuracy, where a linear function takes its roots of unity in a form of their own.
  /** From the two entries of a `limbs` table to the working form, and for a root to that form. */
  fft_from_limbs: OF_TWO_REALS,
  fft_as_root: { parameters: ["complex"], result: "complex" },
  fft_root_product: COMPLEX_PRODUCT,
  /** What workgroup memory drops of both parts of a working value, and the value made whole again. */
  fft_tails: REAL_OF_COMPLEX,
  fft_with_tails: { parameters: ["complex", "real"], result: "complex" },
} as const;

export type CpuLibraryName = keyof typeof SIGNATURES;

export type LibraryName = CpuLibraryName | keyof typeof EMULATION;

export const LIBRARY: Readonly<Record<LibraryName, Signature>> = { ...SIGNATURES, ...EMULATION };
