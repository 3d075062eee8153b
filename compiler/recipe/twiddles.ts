import { isPowerOfTwo, range } from "../math/number-theory.ts";
import type { Butterfly } from "./steps.ts";

/**
 * The powers of a butterfly's root that come from a table. Every bounds-checked load costs about as much as a product,
 * so in f32 only the powers of two are loaded. The others are products of at most five of those, which keeps errors small.
 */
export const loadedPowers = (radix: number, all: boolean): number[] =>
  range(radix).filter((power) => power > 0 && (all || isPowerOfTwo(power)));

/** Whether the twiddles can go inside the butterfly, as fused multiply-adds. */
export const canFuse = ({ radix, transposed }: Butterfly, double: boolean): boolean =>
  isPowerOfTwo(radix) && !transposed && !double;

/**
 * A large butterfly applies each twiddle as two factors, a multiple of this step and a smaller power. Whole twiddles
 * would cost no more arithmetic, but drivers compute them early, and they would take as many registers as the data.
 */
export const twiddleStep = (radix: number, all: boolean): number => (all || radix <= 8 ? 1 : 4);
