/** Lengths to pad or crop to, for users who are free to choose. */
import * as v from "valibot";
import { parseArgument, parseOptions } from "../descriptor/options.ts";
import { fastLengths } from "../math/fast-lengths.ts";

export interface FastLengthOptions {
  /** Whether the transform is of real data. Default: false. */
  real?: boolean;
}

const LARGEST_TARGET = 2 ** 31;
/** The factors that `scipy.fft.prev_fast_len` allows. Each has a butterfly in every precision. */
const COMPLEX_PRIMES = [11, 7, 5, 3, 2];
const REAL_PRIMES = [5, 3, 2];

const targetSchema = v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(LARGEST_TARGET));
const optionsSchema = v.strictObject({ real: v.optional(v.boolean(), false) });

/** The length from `n` up that the cost model finds cheapest to transform. */
export function nextFastLength(n: number, options?: FastLengthOptions): number {
  const least = parseArgument("n", targetSchema, n);
  const { real } = parseOptions("nextFastLength", optionsSchema, options);
  return least <= 1 ? least : fastLengths(least, 1, real ? 2 : 1)[0];
}

function largestProduct(most: number, [prime, ...others]: number[]): number {
  if (prime === undefined) return 1;
  let largest = 0;
  for (let power = 1; power <= most; power *= prime) {
    largest = Math.max(largest, power * largestProduct(Math.floor(most / power), others));
  }
  return largest;
}

/** The largest length up to `n` that has only small prime factors, as `scipy.fft.prev_fast_len`. */
export function prevFastLength(n: number, options?: FastLengthOptions): number {
  const most = parseArgument("n", targetSchema, n);
  const { real } = parseOptions("prevFastLength", optionsSchema, options);
  return largestProduct(most, real ? REAL_PRIMES : COMPLEX_PRIMES);
}
