/** Which lengths are cheap to transform. */
import { primeFactors } from "./number-theory.ts";

export const LARGEST_RADIX = 32;

const efforts = new Map<number, number>([[1, 0]]);

/** Rough instructions for each element of a transform whose prime factors all have butterflies. */
export function smoothEffort(n: number): number {
  let effort = efforts.get(n);
  if (effort === undefined) {
    const arithmetic = primeFactors(n).reduce((total, prime) => total + (prime === 2 ? 2.7 : prime + 2.5), 0);
    effort = arithmetic + 14 * fewestStages(n);
    if (efforts.size > 50_000) efforts.clear();
    efforts.set(n, effort);
  }
  return effort;
}

/** By first-fit packing of the prime factors. */
export function fewestStages(n: number, largest = LARGEST_RADIX): number {
  const stages: number[] = [];
  for (const prime of primeFactors(n).reverse()) {
    const stage = stages.findIndex((radix) => radix * prime <= largest);
    if (stage < 0) stages.push(prime);
    else stages[stage] *= prime;
  }
  return stages.length;
}

/** The cheapest few lengths from `least` up that are multiples of `step`, best first. */
export function fastLengths(least: number, count: number, step = 1): number[] {
  const found: number[] = [];
  const extend = (length: number, primes: number[]): void => {
    if (length >= least) found.push(length);
    else for (const [place, prime] of primes.entries()) extend(length * prime, primes.slice(place));
  };
  // Past a few thousand, the small primes alone come close enough.
  extend(step, least < 4096 ? [13, 11, 7, 5, 3, 2] : [7, 5, 3, 2]);
  // Each element also costs its trip through memory; a power of two fills warps and cache lines best.
  const cost = (length: number): number => length * (smoothEffort(length) + 40) * (length % 32 === 0 ? 1 : 1.08);
  return found
    .filter((length) => length <= 2 * least + step)
    .map((length) => [length, cost(length)])
    .sort((a, b) => a[1] - b[1] || a[0] - b[0])
    .slice(0, count)
    .map(([length]) => length);
}
