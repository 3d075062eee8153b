/** Every way to take the forward complex transform of one axis. */
import { divisors } from "../../math/number-theory.ts";
import type { TileBudget } from "../budget.ts";
import type { AxisAlgorithm } from "./axis-algorithm.ts";
import { bluesteinAlgorithms } from "./bluestein.ts";
import {
  cooleyTukey,
  type DigitAlgorithm,
  type DigitSplit,
  digitChoices,
  digitName,
  longestStridedDigit,
  SMALL_DIGIT,
  smoothAlgorithms,
} from "./cooley-tukey.ts";
import { roughPart } from "./lengths.ts";
import { raderAlgorithms } from "./rader.ts";

export const inOnePass = <R extends AxisAlgorithm>(algorithms: R[]): R[] =>
  algorithms.filter(({ axisPasses }) => axisPasses.length === 1);

function convolutionAlgorithms(dim: string, n: number, budget: TileBudget, wanted = n): AxisAlgorithm[] {
  const { cpu } = budget;
  const rader = !cpu || cpu.prefersRader(n) ? raderAlgorithms(dim, n, budget) : [];
  return cpu && inOnePass(rader).length > 0 ? rader : [...rader, ...bluesteinAlgorithms(dim, n, budget, wanted)];
}

/**
 * Splits a length into its `rough` part, the primes without a butterfly, and the rest. The rough part is the first digit,
 * which needs no twiddles. A small factor may share its tile.
 */
function roughSplits(dim: string, n: number, rough: number, budget: TileBudget): DigitAlgorithm[] {
  if (rough > budget.tile) return [];
  const rest = n / rough;
  const tails = (length: number): number[][] =>
    length === 1
      ? [[]]
      : [
          ...(length <= budget.tile ? [[length]] : []),
          ...digitChoices(length, { ...budget, shared: false }).slice(0, 3),
        ];
  return inOnePass(convolutionAlgorithms(digitName(dim, 0), rough, budget)).flatMap((algorithm) => {
    const base: Omit<DigitSplit, "tail" | "joined"> = {
      dim,
      head: { algorithm, size: rough, bins: rough },
      layout: "ordered",
    };
    const fitting = divisors(rest).filter(
      (factor) => factor > 1 && factor * algorithm.axisPasses[0].size <= budget.tile,
    );
    const companions = fitting
      .filter((factor) => factor === rest || (rest > longestStridedDigit(budget) && factor <= SMALL_DIGIT))
      .slice(-3);
    return [
      ...tails(rest).map((tail) => cooleyTukey({ ...base, tail, joined: false }, budget)),
      ...companions.flatMap((factor) =>
        tails(rest / factor).map((tail) => cooleyTukey({ ...base, tail: [factor, ...tail], joined: true }, budget)),
      ),
    ];
  });
}

/** How many pairs of digits are offered, and how many algorithms for each digit. */
const ROUGH_PAIRS = { pairs: 6, algorithms: 2 };

const quickestDigit = (dim: string, digit: number, size: number, budget: TileBudget): AxisAlgorithm[] =>
  inOnePass(complexAlgorithms(digitName(dim, digit), size, { ...budget, shared: false }))
    .sort((a, b) => a.effort - b.effort)
    .slice(0, ROUGH_PAIRS.algorithms);

/**
 * Where the large primes of n do not fit one tile together, two digits that share them out, the most even first. That
 * takes two passes over the data, where Bluestein's algorithm takes three over twice as much.
 */
export function roughPairs(dim: string, n: number, budget: TileBudget): { size: number; seconds: AxisAlgorithm[] }[] {
  const rough = roughPart(n, budget);
  if (2 * rough <= budget.tile || budget.isForFormat1) return [];
  const fits = (size: number): boolean => size <= budget.tile && roughPart(size, budget) > 1;
  const unevenness = (size: number): number => Math.max(size, n / size);
  return divisors(n)
    .filter((size) => fits(size) && fits(n / size))
    .sort((a, b) => unevenness(a) - unevenness(b))
    .slice(0, ROUGH_PAIRS.pairs)
    .map((size) => ({ size, seconds: quickestDigit(dim, 1, n / size, budget) }));
}

const inRoughPairs = (dim: string, n: number, budget: TileBudget): DigitAlgorithm[] =>
  roughPairs(dim, n, budget).flatMap(({ size, seconds }) => {
    const heads = quickestDigit(dim, 0, size, budget).map((algorithm) => ({ algorithm, size, bins: size }));
    return seconds.flatMap((second) =>
      heads.map((head) =>
        cooleyTukey({ dim, head, tail: [n / size], second, joined: false, layout: "ordered" }, budget),
      ),
    );
  });

/** Only the first `wanted` bins need be right. */
export function complexAlgorithms(dim: string, n: number, budget: TileBudget, wanted = n): AxisAlgorithm[] {
  const rough = roughPart(n, budget);
  if (rough === 1) return smoothAlgorithms(dim, n, budget, "ordered");
  const hasButterflies = roughPart(rough, { largestPrime: budget.largestPrimeTried ?? 0 }) === 1;
  return [
    ...(hasButterflies ? smoothAlgorithms(dim, n, budget, "ordered") : []),
    ...(rough < n ? roughSplits(dim, n, rough, budget) : []),
    ...inRoughPairs(dim, n, budget),
    ...convolutionAlgorithms(dim, n, budget, wanted),
  ];
}
