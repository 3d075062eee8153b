/** The radices for a CPU: the cheapest path through the divisors of a length, where each step is a stage. */
import { remember } from "../../../runtime/cache.ts";
import { divisors, primeFactors } from "../../math/number-theory.ts";
import type { Processor } from "../../recipe/device-model.ts";
import { type Butterfly, type Dft, LINE } from "../../recipe/steps.ts";
import { profileOf } from "../cost/stage-work.ts";
import type { RadixSchedule } from "../tiles/radices.ts";
import type { DftGroup } from "../tiles/stages.ts";
import { lanesIn, stageCycles, trafficCycles } from "./stage-cost.ts";

/** Any larger butterfly spills more than two smaller ones load and store. A prime has no choice. */
const LARGEST_COMPOSITE = 12;
const CACHED_PATHS = 500;

/** A digit from here on fills its vectors so well that its size no longer matters. */
const LONG_DIGIT = 24;

const known = new Map<string, number[]>();
/** For each value. Most lengths have stages that are alike. */
const stageCosts = new Map<string, number>();

/** A size that stands for all those which fill vectors as well. */
const alike = (size: number): number => (size < LONG_DIGIT ? size : 4 * LONG_DIGIT + Math.sign(size % 4));

/** `isAlong` tells whether the lanes run along the transform, and not across several. */
function cheapestRadices(dft: Dft, isAlong: boolean, processor: Processor, double: boolean): number[] {
  const { dim, size } = dft;
  const lines = isAlong ? 1 : lanesIn(processor, double);
  const lanes = isAlong ? [dim, LINE] : [LINE, dim];
  const side = { fastest: lanes[0], interleaved: false };
  const least = trafficCycles(lines * size * (double ? 16 : 8), processor);
  function cyclesPerValue(radix: number, span: number, rest: number): number {
    const length = span * radix * rest;
    const operations: Butterfly[] = [{ ...dft, kind: "butterfly", size: length, radix, span, coprime: 1 }];
    const profile = profileOf(operations, { [dim]: length }, true, false);
    return stageCycles({ profile, operations, lanes, lines, reads: side, writes: side }, processor, double) / length;
  }
  function cyclesOf(radix: number, span: number): number {
    const [before, after] = [alike(span), alike(size / span / radix)];
    const key = `${radix} ${before} ${after} ${dft.earlier.length} ${isAlong} ${double}`;
    if (!stageCosts.has(key)) stageCosts.set(key, cyclesPerValue(radix, before, after));
    return Math.max(least, size * (stageCosts.get(key) as number));
  }
  const spans = divisors(size).sort((a, b) => a - b);
  const primes = primeFactors(size);
  const radices = spans.filter((radix) => radix > 1 && (radix <= LARGEST_COMPOSITE || primes.includes(radix)));
  const paths = new Map([[1, { cycles: 0, radices: [] as number[] }]]);
  for (const span of spans) {
    const path = paths.get(span) as { cycles: number; radices: number[] };
    for (const radix of radices.filter((each) => size % (span * each) === 0)) {
      const cycles = path.cycles + cyclesOf(radix, span);
      if (cycles < (paths.get(span * radix)?.cycles ?? Number.POSITIVE_INFINITY))
        paths.set(span * radix, { cycles, radices: [...path.radices, radix] });
    }
  }
  return paths.get(size)?.radices ?? [];
}

/** Each stage takes one dimension. The lanes run along the dimension `along`, if it is one of the group's. */
export function scheduleFor(group: DftGroup, along: string[], processor: Processor, double: boolean): RadixSchedule {
  return group.flatMap((dft, place) => {
    const isAlong = along.includes(dft.dim);
    const key = `${dft.size} ${dft.earlier.length} ${isAlong} ${double}`;
    const radices = remember(known, CACHED_PATHS, key, () => cheapestRadices(dft, isAlong, processor, double));
    return radices.map((radix) => group.map((_, other) => (other === place ? radix : 1)));
  });
}
