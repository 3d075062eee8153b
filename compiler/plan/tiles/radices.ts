/** Choices for splitting the transforms of one or more dimensions into stages of butterflies. */

import { remember } from "../../../runtime/cache.ts";
import { fewestStages } from "../../math/fast-lengths.ts";
import { divisors, gcd, primeFactors, productOf, range } from "../../math/number-theory.ts";
import { butterflyEffort } from "../algorithms/lengths.ts";
import { type Machine, valuesPerThread } from "../machine.ts";

/** For each stage, the radix along each dimension; 1 where it leaves a dimension alone. */
export type RadixSchedule = number[][];

/** Descending lists of `count` radices whose product is n. */
function factorings(n: number, count: number, largest: number): number[][] {
  if (count === 1) return n <= largest ? [[n]] : [];
  return divisors(n)
    .filter((radix) => radix > 1 && radix < n && radix <= largest && radix ** count >= n)
    .flatMap((radix) => factorings(n / radix, count - 1, radix).map((rest) => [radix, ...rest]));
}

/** Instructions for each value, beyond its butterfly: a stage's exchange, and the twiddles that coprime radices spare. */
const EXCHANGE_EFFORT = 12;
const TWIDDLE_EFFORT = 7;
/** Largest radices that are tried besides what the registers allow. */
const SMALL_RADIX = 8;
const TINY_RADIX = 4;

/** Instructions for each element, counting the invocations that idle in stages with few butterflies. */
function effortOf(radices: number[]): number {
  const n = productOf(radices);
  const perThread = (values: number): number =>
    radices.reduce(
      (total, radix) =>
        total + ((butterflyEffort(radix) + EXCHANGE_EFFORT) * Math.ceil(values / radix) * radix) / values,
      0,
    );
  return Math.min(...radices.filter((values) => 2 * values > radices[0] || values === n).map(perThread));
}

/** Each stage in turn takes what it can from the dimensions in the order given for it. */
function assign(
  sizes: number[],
  radices: number[],
  turns: [stage: number, dims: number[]][],
  evenly: boolean,
): RadixSchedule {
  const left = [...sizes];
  const schedule = radices.map(() => sizes.map(() => 1));
  for (const [stage, dims] of turns) {
    for (let wanted = radices[stage]; wanted > 1; ) {
      for (const dim of dims) {
        const common = gcd(wanted, left[dim]);
        const taken = evenly ? (primeFactors(common).at(-1) ?? 1) : common;
        schedule[stage][dim] *= taken;
        left[dim] /= taken;
        wanted /= taken;
      }
    }
  }
  return schedule;
}

/** Stages at either end touch memory, and want the innermost dimension left to their lanes. */
export function assignments(sizes: number[], radices: number[]): RadixSchedule[] {
  if (sizes.length === 1) return [radices.map((radix) => [radix])];
  const stages = range(radices.length);
  return [range(sizes.length), range(sizes.length).reverse()].flatMap((dims) => {
    const middleFirst = [...stages.slice(1, -1).map((stage): [number, number[]] => [stage, dims])];
    const ends = [...new Set([0, radices.length - 1])].map((stage): [number, number[]] => [stage, dims.toReversed()]);
    const inOrder = stages.map((stage): [number, number[]] => [stage, dims]);
    return [
      assign(sizes, radices, inOrder, false),
      assign(sizes, radices, [...middleFirst, ...ends], false),
      assign(sizes, radices, inOrder, true),
    ];
  });
}

const CACHED_SCHEDULES = 2000;
const known = new Map<string, RadixSchedule[]>();

/** Radices that share a prime, side by side. */
function inBlocks(radices: number[]): number[][] {
  let blocks: number[][] = [];
  for (const radix of radices) {
    const shares = (block: number[]): boolean => gcd(productOf(block), radix) > 1;
    const place = blocks.findIndex(shares);
    const joined = [...blocks.filter(shares).flat(), radix];
    blocks = blocks.filter((block) => !shares(block)).toSpliced(place < 0 ? blocks.length : place, 0, joined);
  }
  return blocks;
}

/** The best few lists of radices up to `largest`, in about the fewest stages. A larger prime is a radix all the same. */
function radixLists(n: number, largest: number, extraStages: number[], each: number, freeOrder: boolean): number[][] {
  const primes = primeFactors(n);
  const large = primes.filter((prime) => prime > largest).reverse();
  const rest = n / productOf(large);
  if (rest === 1) return [large];
  const fewest = fewestStages(rest, largest);
  return extraStages.flatMap((extra) =>
    (fewest + extra < 1 ? [] : factorings(rest, fewest + extra, largest))
      .map((radices) => [...large, ...radices])
      .map((radices) => (freeOrder ? inBlocks(radices) : [radices]))
      .map((blocks) => {
        const radices = blocks.flat();
        return { radices, score: effortOf(radices) + radices[0] / 4 - TWIDDLE_EFFORT * blocks.length };
      })
      .sort((a, b) => a.score - b.score)
      .slice(0, each)
      .map(({ radices }) => radices),
  );
}

/**
 * The most promising first. Small radices give short code, and a small job many invocations. With `freeOrder`,
 * coprime radices need no twiddles.
 */
export function schedulesFor(sizes: number[], machine: Machine, freeOrder: boolean): RadixSchedule[] {
  const { double, small } = machine;
  const largest = valuesPerThread(machine);
  return remember(known, CACHED_SCHEDULES, `${sizes} ${largest} ${double} ${small} ${freeOrder}`, () => {
    const n = productOf(sizes);
    const lists = [
      ...radixLists(n, largest, [-1, 0, 1], sizes.length > 1 ? 2 : 3, freeOrder),
      ...radixLists(n, SMALL_RADIX, double || small ? [0, 1] : [0], 1, freeOrder),
      ...(double ? radixLists(n, TINY_RADIX, [0], 1, freeOrder) : []),
    ];
    const all = lists
      .flatMap((radices) => [radices, radices.toReversed()])
      .flatMap((radices) => assignments(sizes, radices));
    return [...new Map(all.map((schedule) => [schedule.join(";"), schedule])).values()];
  });
}
