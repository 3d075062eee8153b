/** Every way to take n reals to their n / 2 + 1 bins. `invert` makes an inverse transform of each. */

import { LARGEST_RADIX } from "../../math/fast-lengths.ts";
import { divisors } from "../../math/number-theory.ts";
import { whole } from "../../recipe/maps.ts";
import type { UntiledStep } from "../../recipe/steps.ts";
import type { TileBudget } from "../budget.ts";
import { type AxisAlgorithm, gathering, isolate, scattering, surround } from "./axis-algorithm.ts";
import { complexAlgorithms, inOnePass, roughPairs } from "./complex.ts";
import { cooleyTukey, type DigitAlgorithm, digitChoices, digitName, unsplit } from "./cooley-tukey.ts";
import { roughPart } from "./lengths.ts";

const POSTPROCESSING_EFFORT = 12;

export const binsOf = (n: number): number => (n >> 1) + 1;

const lowerHalf = (name: string, n: number, period: number, oneSided = false): UntiledStep =>
  scattering({
    kind: "hermitian",
    outer: { name, size: binsOf(n) },
    inner: whole(name, n),
    period,
    ...(oneSided && { oneSided }),
  });

/** A full complex transform. The kernel generator drops the work on the zero imaginary parts and on the unused bins. */
const asComplex = (dim: string, n: number, budget: TileBudget): AxisAlgorithm[] =>
  complexAlgorithms(dim, n, budget, budget.isForFormat1 ? n : binsOf(n)).map((algorithm) =>
    isolate(
      surround(
        algorithm,
        [{ kind: "realPart" }],
        [lowerHalf(dim, n, 1, algorithm.isPartial)],
        `real ${algorithm.name}`,
      ),
    ),
  );

/** Neighbouring reals as one complex value, a transform of half the length, and the usual post-processing. */
function packed(dim: string, n: number, budget: TileBudget): AxisAlgorithm[] {
  const size = n / 2;
  const pack = gathering({
    kind: "pair",
    outer: { name: dim, size: n },
    inner: whole(dim, size, 2),
    second: { offset: 1, weight: 2 },
  });
  return inOnePass(complexAlgorithms(dim, size, budget)).map((algorithm) => ({
    ...surround(
      algorithm,
      [pack],
      [{ kind: "realPostprocess", dim, size, inverse: false }],
      `real ${n} (packed ${algorithm.name})`,
    ),
    effort: algorithm.effort / 2 + POSTPROCESSING_EFFORT,
  }));
}

function inTile(dim: string, n: number, budget: TileBudget): AxisAlgorithm[] {
  const alone = { ...budget, shared: false };
  return n % 2 === 0 && (n > LARGEST_RADIX || roughPart(n, budget) > 1)
    ? packed(dim, n, alone)
    : inOnePass(asComplex(dim, n, alone));
}

/** The first digit is a real transform, which gives half a spectrum. The later digits are complex, on that half only. */
function realSplits(
  dim: string,
  size: number,
  tail: number[],
  budget: TileBudget,
  joined: boolean,
  ordered: boolean,
  second?: AxisAlgorithm,
): DigitAlgorithm[] {
  const n = tail.reduce((total, factor) => total * factor, size);
  const layout = ordered ? "ordered" : "firstSlowest";
  return inTile(digitName(dim, 0), size, budget)
    .slice(0, 2)
    .map((algorithm) =>
      cooleyTukey({ dim, head: { algorithm, size, bins: binsOf(size) }, tail, second, joined, layout }, budget),
    )
    .map((algorithm) =>
      ordered ? { ...algorithm, ...isolate(surround(algorithm, [], [lowerHalf(dim, n, size)])) } : algorithm,
    );
}

/** With `ordered` false, a long axis may leave its bins digit-reversed, with some conjugates from the upper half. */
export function realAlgorithms(dim: string, n: number, budget: TileBudget, ordered = true): DigitAlgorithm[] {
  const rough = roughPart(n, budget);
  const oddHeads =
    n % 2 === 1 && n > LARGEST_RADIX && n <= budget.tile ? divisors(n).filter((size) => size > 1 && size < n) : [];
  const heads = oddHeads.filter((size) => (rough > 1 ? size === rough : size <= LARGEST_RADIX)).slice(-2);
  const short = [
    ...inTile(dim, n, budget),
    ...heads.flatMap((size) => realSplits(dim, size, [n / size], budget, true, true)),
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
    .flatMap(([size, ...tail]) => realSplits(dim, size, tail, budget, false, ordered));
  const pairs = roughPairs(dim, n, budget).flatMap(({ size, seconds }) =>
    seconds.flatMap((second) => realSplits(dim, size, [n / size], budget, false, ordered, second)),
  );
  const fallback =
    rough > 1 || long.length === 0
      ? asComplex(dim, n, budget)
          // As a complex transform, a pair of rough digits does twice the work of the real one above.
          .filter(({ approach }) => !approach)
          .map((algorithm) => unsplit(algorithm, dim, binsOf(n)))
      : [];
  return [...short, ...long, ...pairs, ...fallback];
}
