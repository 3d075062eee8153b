/** Every way to take the forward complex transform of one axis. */
import { divisors } from "../../math/number-theory.ts";
import type { AxisAlgorithm } from "./axis-algorithm.ts";
import { bluesteinAlgorithms } from "./bluestein.ts";
import {
  type Chain,
  chain,
  type DigitAlgorithm,
  digitChoices,
  digitName,
  smoothAlgorithms,
  type TileBudget,
} from "./cooley-tukey.ts";
import { roughPart } from "./lengths.ts";
import { raderAlgorithms } from "./rader.ts";

export const singleTrips = <R extends AxisAlgorithm>(algorithms: R[]): R[] =>
  algorithms.filter(({ axisPasses }) => axisPasses.length === 1);

const convolutionAlgorithms = (dim: string, n: number, budget: TileBudget): AxisAlgorithm[] => [
  ...raderAlgorithms(dim, n, budget),
  ...bluesteinAlgorithms(dim, n, budget),
];

/** The large primes go first, where they need no twiddles, alone or with a small factor beside them. */
function roughChains(dim: string, n: number, rough: number, budget: TileBudget): DigitAlgorithm[] {
  if (rough > budget.tile) return [];
  const rest = n / rough;
  const tails = (length: number): number[][] =>
    length === 1
      ? [[]]
      : [
          ...(length <= budget.tile ? [[length]] : []),
          ...digitChoices(length, { ...budget, shared: false }).slice(0, 3),
        ];
  return singleTrips(convolutionAlgorithms(digitName(dim, 0), rough, budget)).flatMap((algorithm) => {
    const base: Omit<Chain, "tail" | "joined"> = { dim, head: { algorithm, size: rough, bins: rough }, ordered: true };
    const fitting = divisors(rest).filter(
      (factor) => factor > 1 && factor * algorithm.axisPasses[0].size <= budget.tile,
    );
    const companions = fitting
      .filter((factor) => factor === rest || (rest > budget.tile / 16 && factor <= 16))
      .slice(-3);
    return [
      ...tails(rest).map((tail) => chain({ ...base, tail, joined: false })),
      ...companions.flatMap((factor) =>
        tails(rest / factor).map((tail) => chain({ ...base, tail: [factor, ...tail], joined: true })),
      ),
    ];
  });
}

export function complexAlgorithms(dim: string, n: number, budget: TileBudget): AxisAlgorithm[] {
  const rough = roughPart(n, budget);
  if (rough === 1) return smoothAlgorithms(dim, n, budget, true);
  return [...(rough < n ? roughChains(dim, n, rough, budget) : []), ...convolutionAlgorithms(dim, n, budget)];
}
