import { DOUBLE_BUTTERFLIES, SINGLE_BUTTERFLIES } from "./butterflies.ts";
import { DOUBLE, SELF_STARTING } from "./double.ts";
import { DOUBLE_VALUES } from "./double-values.ts";
import { FORMATS } from "./formats.ts";
import { DOUBLE_MATH } from "./math/double.ts";
import { MATH } from "./math/functions.ts";
import { SINGLE_MATH } from "./math/single.ts";
import { OPAQUE, STANDALONE_COMPLEX } from "./opaque.ts";
import { SINGLE } from "./single.ts";

const F64 = [DOUBLE_BUTTERFLIES, DOUBLE, FORMATS, DOUBLE_VALUES, OPAQUE, MATH, DOUBLE_MATH];

/**
 * The WGSL sources from which a shader takes the functions that it calls, the most used first. Of two declarations with
 * one name, the first counts.
 */
export const LIBRARIES = {
  f32: [SINGLE_BUTTERFLIES, SINGLE, FORMATS, MATH, SINGLE_MATH],
  f64: F64,
  /** For a user's own kernel, which does not call `fft_start`. */
  standaloneF64: [SELF_STARTING, STANDALONE_COMPLEX, ...F64],
};

/** Every name that a library declares is of this form. */
export const LIBRARY_NAME = /^(fft_|real_|complex_|opaque_|Real$|Complex$)/;

/** What each f64 arithmetic's prelude declares for the libraries to use. */
export const PRELUDE_NAMES = [
  ...["Real", "Complex", "complex_re", "complex_im", "real_neg", "real_from_double", "real_to_double"],
  ...["fft_native", "fft_start", "fft_add", "fft_sub", "fft_mul", "fft_neg", "fft_mul_exact", "fft_constant"],
  ...["fft_from_table", "fft_normal", "fft_estimate", "fft_decode", "fft_encode", "fft_wide_sum", "fft_shift_down"],
];
