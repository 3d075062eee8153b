/** Which lengths have butterflies, and how a long one splits into passes. */

import { countOperations } from "../../codelet/butterfly.ts";
import { smoothEffort } from "../../math/fast-lengths.ts";
import { divisors, primeFactors, productOf } from "../../math/number-theory.ts";

/** The complex f32 values in a cache line of the device, and in a sector of one. */
export interface RowAlignment {
  cacheLineValues: number;
  sectorValues: number;
}

/** In the unit of `smoothEffort`: what a row costs if it ends inside a cache line, or even inside a sector. */
const MISALIGNMENT = { cacheLine: 5, sector: 12 };

/** The product of the prime factors that have no butterfly. */
export const roughPart = (n: number, budget: { largestPrime: number }): number =>
  productOf(primeFactors(n).filter((prime) => prime > budget.largestPrime));

/** Instructions for each value of a butterfly. About half the multiplications fuse into additions. */
export function butterflyEffort(radix: number): number {
  const { adds, multiplies } = countOperations(radix);
  return (adds + multiplies * (primeFactors(radix).at(-1) === radix && radix > 5 ? 0.15 : 0.5)) / radix;
}

export function misalignment(length: number, { cacheLineValues, sectorValues }: RowAlignment): number {
  if (length % cacheLineValues === 0) return 0;
  return length % sectorValues === 0 ? MISALIGNMENT.cacheLine : MISALIGNMENT.sector;
}

/** Ways to write n as `parts` factors that each fit a tile: the best `count`, most even first. */
export function splits(n: number, parts: number, budget: RowAlignment & { tile: number }, count: number): number[][] {
  const largest = budget.tile;
  if (parts === 1) return n <= largest ? [[n]] : [];
  const even = n ** (1 / parts);
  const unevenness = (factors: number[]): number =>
    factors.reduce(
      (total, factor) =>
        total + Math.log2(factor / even) ** 2 + (smoothEffort(factor) + misalignment(factor, budget)) / 20,
      0,
    );
  return divisors(n)
    .filter((first) => first > 1 && first < n && first <= largest && n / first <= largest ** (parts - 1))
    .sort((a, b) => Math.abs(Math.log(a / even)) - Math.abs(Math.log(b / even)))
    .slice(0, parts === 2 ? 4 * count : 6)
    .flatMap((first) => splits(n / first, parts - 1, budget, 3).map((rest) => [first, ...rest]))
    .map((factors) => ({ factors, score: unevenness(factors) }))
    .sort((a, b) => a.score - b.score)
    .slice(0, count)
    .map(({ factors }) => factors);
}
