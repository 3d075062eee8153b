import { SINGLE_BUTTERFLIES } from "./butterflies.ts";
import { HALVES } from "./halves.ts";
import { SIZES } from "./math/sizes.ts";
import { SINGLE } from "./single.ts";

/** The WGSL from which a shader takes the functions that it calls. */
export interface Library {
  /** The most used first. Of two declarations with one name, the first counts. */
  sources: readonly string[];
  /** What the sources use but leave to a prelude, which the runtime puts in front of the shader. */
  preludeNames: readonly string[];
}

/** Every name that a library declares is of this form. */
export const LIBRARY_NAME = /^(fft_|real_|complex_|opaque_|Real$|Complex$)/;

/** All that a lone transform calls in f32 and f16. `plan()` loads the other libraries on demand. */
export const BASIC_LIBRARY: Library = {
  sources: [SINGLE_BUTTERFLIES, SINGLE, HALVES, SIZES],
  preludeNames: [],
};
