/** Every way to take n reals to their n / 2 + 1 bins. Inverted, each takes the bins back. */

import { LARGEST_RADIX } from "../../math/fast-lengths.ts";
import { divisors } from "../../math/number-theory.ts";
import { whole } from "../../recipe/maps.ts";
import type { UntiledStep } from "../../recipe/steps.ts";
import { type AxisAlgorithm, gathering, isolate, scattering, surround } from "./axis-algorithm.ts";
import { complexAlgorithms, singleTrips } from "./complex.ts";
import { chain, type DigitAlgorithm, digitChoices, digitName, type TileBudget, unsplit } from "./cooley-tukey.ts";
import { roughPart } from "./lengths.ts";

export const binsOf = (n: number): number => (n >> 1) + 1;

const lowerHalf = (name: string, n: number, period: number): UntiledStep =>
  scattering({ kind: "hermitian", outer: { name, size: binsOf(n) }, inner: whole(name, n), period });

/** A complex transform with no imaginary input and half its output unused, of which the simplifier drops what it can. */
const promoted = (dim: string, n: number, budget: TileBudget): AxisAlgorithm[] =>
  complexAlgorithms(dim, n, budget).map((algorithm) =>
    isolate(surround(algorithm, [{ kind: "realPart" }], [lowerHalf(dim, n, 1)], `real ${algorithm.name}`)),
  );

/** Neighbouring reals as one complex value, a transform of half the length, and post-processing to part them again. */
function packed(dim: string, n: number, budget: TileBudget): AxisAlgorithm[] {
  const size = n / 2;
  const pack = gathering({
    kind: "pair",
    outer: { name: dim, size: n },
    inner: whole(dim, size, 2),
    second: { offset: 1, weight: 2 },
  });
  return singleTrips(complexAlgorithms(dim, size, budget)).map((algorithm) => ({
    ...surround(
      algorithm,
      [pack],
      [{ kind: "realPostprocess", dim, size, inverse: false }],
      `real ${n} (packed ${algorithm.name})`,
    ),
    effort: algorithm.effort / 2 + 12,
  }));
}

function inTile(dim: string, n: number, budget: TileBudget): AxisAlgorithm[] {
  const alone = { ...budget, shared: false };
  return n % 2 === 0 && (n > LARGEST_RADIX || roughPart(n, budget) > 1)
    ? packed(dim, n, alone)
    : singleTrips(promoted(dim, n, alone));
}

/** A real first digit leaves half its bins, and the later digits transform only those. */
function realChains(
  dim: string,
  size: number,
  tail: number[],
  budget: TileBudget,
  joined: boolean,
  ordered: boolean,
): DigitAlgorithm[] {
  const n = tail.reduce((total, factor) => total * factor, size);
  return inTile(digitName(dim, 0), size, budget)
    .slice(0, 2)
    .map((algorithm) => chain({ dim, head: { algorithm, size, bins: binsOf(size) }, tail, joined, ordered }))
    .map((algorithm) =>
      ordered ? { ...algorithm, ...isolate(surround(algorithm, [], [lowerHalf(dim, n, size)])) } : algorithm,
    );
}

/** With `ordered` false, a long axis may leave its bins as digits, some of which are past the middle bin. */
export function realAlgorithms(dim: string, n: number, budget: TileBudget, ordered = true): DigitAlgorithm[] {
  const rough = roughPart(n, budget);
  const oddHeads =
    n % 2 === 1 && n > LARGEST_RADIX && n <= budget.tile ? divisors(n).filter((size) => size > 1 && size < n) : [];
  const heads = oddHeads.filter((size) => (rough > 1 ? size === rough : size <= LARGEST_RADIX)).slice(-2);
  const short = [
    ...inTile(dim, n, budget),
    ...heads.flatMap((size) => realChains(dim, size, [n / size], budget, true, true)),
  ]
    .filter(({ axisPasses }) => axisPasses[0].size <= budget.tile)
    .map((algorithm) => unsplit(algorithm, dim, binsOf(n)));
  if (short.length > 0 && n <= budget.tile / 2) return short;

  // Packing halves the first digit's tile, so it can take an extra factor of two.
  const lead = rough * (n % 2 === 0 ? 2 : 1);
  const rest = n / lead;
  const choices = digitChoices(rest, { ...budget, shared: true })
    .slice(0, 22)
    .map(([first, ...tail]) => [lead * first, ...tail]);
  if (rough > 1 && rest > 1)
    choices.push(
      [lead, rest],
      ...digitChoices(rest, budget)
        .slice(0, 3)
        .map((tail) => [lead, ...tail]),
    );
  const long = choices
    .filter(([size, ...tail]) => size <= 2 * budget.tile && tail.every((factor) => factor <= budget.tile))
    .flatMap(([size, ...tail]) => realChains(dim, size, tail, budget, false, ordered));
  const fallback =
    rough > 1 || long.length === 0
      ? promoted(dim, n, budget).map((algorithm) => unsplit(algorithm, dim, binsOf(n)))
      : [];
  return [...short, ...long, ...fallback];
}
