import { BASIC_LIBRARY, type Library } from "./library.ts";
import { MATH } from "./math/functions.ts";
import { SINGLE_MATH } from "./math/single.ts";

/** All that any plain op calls in f32 and f16. */
export const SIGNAL_LIBRARY: Library = { sources: [...BASIC_LIBRARY.sources, MATH, SINGLE_MATH], preludeNames: [] };
