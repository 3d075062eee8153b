import { range } from "../codelet/number-theory.ts";

/**
 * The powers of a butterfly's root that come from a table, ascending. Short of all, they are the small ones and the
 * multiples of one step, so that every other power is a single product and errors do not pile up.
 */
export function loadedPowers(radix: number, all: boolean): number[] {
  const step = all || radix <= 4 ? 1 : 2 ** Math.round(Math.log2(radix) / 2);
  return range(radix).filter((power) => power > 0 && (power < step || power % step === 0));
}
