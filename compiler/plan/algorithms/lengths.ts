/** Which lengths are cheap, and how a long one splits into trips through memory. */
import { countOperations } from "../../codelet/butterfly.ts";
import { divisors, primeFactors, productOf } from "../../math/number-theory.ts";

export const LARGEST_RADIX = 32;

/** The largest prime with a butterfly of its own. In f64, one past 13 would be tens of thousands of instructions. */
export const largestPrime = (double: boolean): number => (double ? 13 : 31);

/** The product of the prime factors that have no butterfly. */
export const roughPart = (n: number, budget: { largestPrime: number }): number =>
  productOf(primeFactors(n).filter((prime) => prime > budget.largestPrime));

const efforts = new Map<number, number>([[1, 0]]);

/** Instructions for each value of a butterfly. About half the multiplications fuse into additions. */
export function butterflyEffort(radix: number): number {
  const { adds, multiplies } = countOperations(radix);
  return (adds + multiplies * (primeFactors(radix).at(-1) === radix && radix > 5 ? 0.15 : 0.5)) / radix;
}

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

/** In the same unit: what rows of this length cost by not filling whole warps, sectors and cache lines. */
export const misalignment = (length: number): number => (length % 16 === 0 ? 0 : length % 4 === 0 ? 5 : 12);

/** By first-fit packing of the prime factors. */
export function fewestStages(n: number, largest = LARGEST_RADIX): number {
  const stages: number[] = [];
  for (const prime of primeFactors(n).reverse()) {
    const budget = stages.findIndex((radix) => radix * prime <= largest);
    if (budget < 0) stages.push(prime);
    else stages[budget] *= prime;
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

/** Ways to write n as `parts` factors of at most `largest`, the most even first. */
export function splits(n: number, parts: number, largest: number, count: number): number[][] {
  if (parts === 1) return n <= largest ? [[n]] : [];
  const even = n ** (1 / parts);
  const unevenness = (factors: number[]): number =>
    factors.reduce(
      (total, factor) => total + Math.log2(factor / even) ** 2 + (smoothEffort(factor) + misalignment(factor)) / 20,
      0,
    );
  return divisors(n)
    .filter((first) => first > 1 && first < n && first <= largest && n / first <= largest ** (parts - 1))
    .sort((a, b) => Math.abs(Math.log(a / even)) - Math.abs(Math.log(b / even)))
    .slice(0, parts === 2 ? 4 * count : 6)
    .flatMap((first) => splits(n / first, parts - 1, largest, 3).map((rest) => [first, ...rest]))
    .map((factors) => ({ factors, score: unevenness(factors) }))
    .sort((a, b) => a.score - b.score)
    .slice(0, count)
    .map(({ factors }) => factors);
}
