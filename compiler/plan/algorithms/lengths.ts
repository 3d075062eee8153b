/** Which lengths have butterflies, and how a long one splits into trips through memory. */

import { countOperations } from "../../codelet/butterfly.ts";
import { smoothEffort } from "../../math/fast-lengths.ts";
import { divisors, primeFactors, productOf } from "../../math/number-theory.ts";

/** The largest prime with a butterfly of its own. In f64, one past 13 would be tens of thousands of instructions. */
export const largestPrime = (double: boolean): number => (double ? 13 : 31);

/** The product of the prime factors that have no butterfly. */
export const roughPart = (n: number, budget: { largestPrime: number }): number =>
  productOf(primeFactors(n).filter((prime) => prime > budget.largestPrime));

/** Instructions for each value of a butterfly. About half the multiplications fuse into additions. */
export function butterflyEffort(radix: number): number {
  const { adds, multiplies } = countOperations(radix);
  return (adds + multiplies * (primeFactors(radix).at(-1) === radix && radix > 5 ? 0.15 : 0.5)) / radix;
}

/** In the unit of `smoothEffort`: what rows of this length cost by not filling whole warps, sectors and cache lines. */
export const misalignment = (length: number): number => (length % 16 === 0 ? 0 : length % 4 === 0 ? 5 : 12);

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
