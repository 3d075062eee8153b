/**
 * Which algorithms a CPU is offered. Planning is part of its first result, so these rules leave few to price. Its time
 * goes to arithmetic rather than to trips through memory, and its vectors want lengths with many factors of two.
 */
import { primeFactors } from "../../math/number-theory.ts";
import type { CpuRules } from "../budget.ts";

/** For each value, the time that a prime factor adds, in stages of radix 4. */
const STAGES: Record<number, number> = { 2: 0.5, 3: 0.85, 5: 1.3, 7: 2.1 };
/** A factor of two that is left over takes more than half a stage. */
const LONE_TWO = 0.2;
/** The loads, the stores and the products around a transform. */
const OTHER_WORK = 1;
/** The lanes are full in every stage of a multiple of this. */
const FULL_LANES = 16;
/** Rader's permutations take the values one at a time. So many more stages are worth the shorter length. */
const PERMUTATIONS = 4;
/** What its spare element adds to a whole transform, unless the lanes can run across so many. */
const LONE_RADER = 2000;
const LANES = 4;
/** In the rough costs that rank passes: the effort that counts as 1, and a trip through memory. */
const EFFORT_OF_A_COPY = 60;
const TRIP = 0.4;

function timeOf(length: number): number {
  const primes = primeFactors(length);
  const twos = primes.filter((prime) => prime === 2).length;
  const stages = primes.reduce((sum, prime) => sum + (STAGES[prime] ?? prime / 2), OTHER_WORK + LONE_TWO * (twos % 2));
  return length * stages * (length % FULL_LANES === 0 ? 1 : 1.5);
}

function paddedLength(least: number, step = 1): number {
  const lengths: number[] = [];
  for (let fives = step; fives < 2 * least; fives *= 5)
    for (let odd = fives; odd < 2 * least; odd *= 3)
      lengths.push(odd * 2 ** Math.max(0, Math.ceil(Math.log2(least / odd))));
  return lengths.reduce(
    (best, length) => (timeOf(length / step) < timeOf(best / step) ? length : best),
    lengths[0] ?? step,
  );
}

/** `entries` is how many transforms a job is expected to have. */
export function cpuRulesFor(entries: number): CpuRules {
  const overhead = entries < LANES ? LONE_RADER : 0;
  return {
    paddedLength,
    passCost: (effort, share) => TRIP + (effort / EFFORT_OF_A_COPY) * (1 + share),
    prefersRader: (prime) => timeOf(prime - 1) + PERMUTATIONS * prime + overhead < timeOf(paddedLength(2 * prime - 2)),
  };
}
