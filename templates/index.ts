import { DOUBLE_BUTTERFLIES } from "./butterflies.ts";
import { CONVERSIONS, SINGLE_CONVERSIONS } from "./f64/conversions.ts";
import { DOUBLE, SELF_STARTING } from "./f64/double.ts";
import { DOUBLE_VALUES } from "./f64/double-values.ts";
import { GRID_PRELUDE_NAMES, GRIDS, STORED_OPAQUE } from "./f64/full/grids.ts";
import { OPAQUE, STANDALONE_COMPLEX } from "./f64/opaque.ts";
import type { Library } from "./library.ts";
import { DOUBLE_MATH } from "./math/double.ts";
import { MATH } from "./math/functions.ts";
import { PIPELINE_MATH, pipelineMath } from "./math/pipeline.ts";
import { SINGLE_PIPELINE_MATH } from "./math/pipeline-single.ts";
import { SIZES } from "./math/sizes.ts";
import { SIGNAL_LIBRARY } from "./signal-library.ts";

export const SINGLE_LIBRARY: Library = {
  sources: [...SIGNAL_LIBRARY.sources, PIPELINE_MATH, SINGLE_PIPELINE_MATH, SINGLE_CONVERSIONS, CONVERSIONS],
  preludeNames: [],
};

export const DOUBLE_LIBRARY: Library = {
  sources: [DOUBLE_BUTTERFLIES, DOUBLE, CONVERSIONS, DOUBLE_VALUES, OPAQUE, SIZES, MATH, PIPELINE_MATH, DOUBLE_MATH],
  // The prelude of each arithmetic declares all of these.
  preludeNames: [
    ...["Real", "Complex", "complex_re", "complex_im", "real_neg", "real_from_double", "real_to_double"],
    ...["fft_native", "fft_start", "fft_add", "fft_sub", "fft_mul", "fft_neg", "fft_mul_exact", "fft_constant"],
    ...["fft_from_table", "fft_normal", "fft_estimate", "fft_decode", "fft_encode", "fft_mul_add", "fft_dot"],
    ...["fft_twin_add", "fft_twin_sub"],
  ],
};

export const FULL_LIBRARY: Library = {
  sources: [GRIDS, STORED_OPAQUE, pipelineMath("fft_select_complex"), ...DOUBLE_LIBRARY.sources],
  preludeNames: [...DOUBLE_LIBRARY.preludeNames, ...GRID_PRELUDE_NAMES],
};

/** An f64 library for a user's own kernel, which does not call `fft_start`. */
export const standalone = ({ sources, preludeNames }: Library): Library => ({
  sources: [SELF_STARTING, STANDALONE_COMPLEX, ...sources],
  preludeNames,
});
