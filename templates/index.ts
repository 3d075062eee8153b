import { DOUBLE_BUTTERFLIES, SINGLE_BUTTERFLIES } from "./butterflies.ts";
import { DOUBLE, SELF_STARTING } from "./double.ts";
import { DOUBLE_VALUES } from "./double-values.ts";
import { FORMATS } from "./formats.ts";
import { library } from "./library.ts";
import { SINGLE } from "./single.ts";

/** What hooks and users' own kernels may rely on, in every precision. */
const PUBLIC_NAMES: readonly string[] = [
  "Real",
  "Complex",
  ...["add", "sub", "mul", "div", "neg", "sqrt"].map((name) => `real_${name}`),
  ...["from_i32", "from_f32", "to_f32", "from_double", "to_double"].map((name) => `real_${name}`),
  ...["re", "im", "add", "sub", "mul", "div", "conj", "scale"].map((name) => `complex_${name}`),
];

const LIBRARIES = {
  f32: library(SINGLE_BUTTERFLIES, SINGLE, FORMATS),
  f64: library(DOUBLE_BUTTERFLIES, DOUBLE, DOUBLE_VALUES, FORMATS),
};

/** The declarations that `code` needs. In f64 they rest on an arithmetic's prelude, which the runtime puts in front. */
export const link = (code: string, precision: "f32" | "f64"): string => LIBRARIES[precision](code);

/** As `link`, for a user's own f64 kernel, which calls no `fft_start`. By default, the public functions. */
export const standaloneDoubles = (code = PUBLIC_NAMES.join(" ")): string =>
  library(DOUBLE_BUTTERFLIES, DOUBLE, DOUBLE_VALUES, SELF_STARTING, FORMATS)(code);
