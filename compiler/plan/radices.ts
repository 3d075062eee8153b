/** Ways to deal the transforms of one or more dimensions into stages of butterflies. */
import { divisors, primeFactors, productOf, range } from "../codelet/number-theory.ts";
import { butterflyEffort, fewestStages } from "./lengths.ts";

/** For each stage, the radix along each dimension; 1 where it leaves a dimension alone. */
export type Schedule = number[][];

/** Descending lists of `count` radices whose product is n. */
function factorings(n: number, count: number, largest: number): number[][] {
  if (count === 1) return n <= largest ? [[n]] : [];
  return divisors(n)
    .filter((radix) => radix > 1 && radix < n && radix <= largest && radix ** count >= n)
    .flatMap((radix) => factorings(n / radix, count - 1, radix).map((rest) => [radix, ...rest]));
}

/** Instructions for each element, counting the invocations that idle in stages with few butterflies. */
function effortOf(radices: number[]): number {
  const n = productOf(radices);
  const perThread = (values: number): number =>
    radices.reduce(
      (total, radix) => total + ((butterflyEffort(radix) + 12) * Math.ceil(values / radix) * radix) / values,
      0,
    );
  return Math.min(...radices.filter((values) => 2 * values > radices[0] || values === n).map(perThread));
}

function gcd(a: number, b: number): number {
  return b === 0 ? a : gcd(b, a % b);
}

/** Each stage in turn takes what it can from the dimensions in the order given for it. */
function assign(
  sizes: number[],
  radices: number[],
  turns: [stage: number, dims: number[]][],
  evenly: boolean,
): Schedule {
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
function assignments(sizes: number[], radices: number[]): Schedule[] {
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

const known = new Map<string, Schedule[]>();

/** The best few lists of radices up to `largest`, in about the fewest stages. A larger prime is a radix all the same. */
function radixLists(n: number, largest: number, extraStages: number[], each: number): number[][] {
  const primes = primeFactors(n);
  const large = primes.filter((prime) => prime > largest).reverse();
  const rest = n / productOf(large);
  if (rest === 1) return [large];
  const fewest = fewestStages(rest, largest);
  return extraStages.flatMap((extra) =>
    (fewest + extra < 1 ? [] : factorings(rest, fewest + extra, largest))
      .map((radices) => [...large, ...radices])
      .map((radices) => ({ radices, score: effortOf(radices) + radices[0] / 4 }))
      .sort((a, b) => a.score - b.score)
      .slice(0, each)
      .map(({ radices }) => radices),
  );
}

/** The most promising first. `light` adds ones with small radices, for short code and many invocations. */
export function schedulesFor(sizes: number[], largest: number, light: boolean): Schedule[] {
  const key = `${sizes} ${largest} ${light}`;
  let schedules = known.get(key);
  if (schedules) return schedules;
  const n = productOf(sizes);
  const lists = [
    ...radixLists(n, largest, [-1, 0, 1], sizes.length > 1 ? 2 : 3),
    ...(light ? radixLists(n, 8, [0, 1], 1) : []),
  ];
  const all = lists
    .flatMap((radices) => [radices, radices.toReversed()])
    .flatMap((radices) => assignments(sizes, radices));
  schedules = [...new Map(all.map((schedule) => [schedule.join(";"), schedule])).values()];
  if (known.size > 2000) known.clear();
  known.set(key, schedules);
  return schedules;
}
