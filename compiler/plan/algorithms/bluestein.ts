/**
 * Bluestein's algorithm: any length, as a convolution with a chirp. The zero padding costs no loads and no arithmetic.
 */

import { fastLengths } from "../../math/fast-lengths.ts";
import { slice, whole } from "../../recipe/maps.ts";
import type { UntiledStep } from "../../recipe/steps.ts";
import {
  type AxisAlgorithm,
  gathering,
  invert,
  isolate,
  surround,
  thereAndBack,
  transposeSteps,
} from "./axis-algorithm.ts";
import { filterProduct } from "./circular.ts";
import { smoothAlgorithms, type TileBudget } from "./cooley-tukey.ts";

/** A power of two is offered too if it is less than this many times the least length. */
const MOST_PADDING = 1.3;
/** The effort of the three products, for each element of the padded length. */
const PRODUCTS_EFFORT = 6;

function paddedLengths(least: number, budget: TileBudget): number[] {
  if (budget.cpu) return [budget.cpu.paddedLength(least)];
  const powerOfTwo = 2 ** Math.ceil(Math.log2(least));
  const fast = fastLengths(least, 9);
  const lengths = new Set([...fast.slice(0, 2), ...fast.filter((length) => length <= budget.tile).slice(0, 1)]);
  if (powerOfTwo < MOST_PADDING * least) lengths.add(powerOfTwo);
  return [...lengths];
}

export function bluesteinAlgorithms(dim: string, n: number, budget: TileBudget): AxisAlgorithm[] {
  const chirp: UntiledStep = { kind: "multiply", by: { kind: "chirp", n }, at: whole(dim, n), conjugate: false };
  // One less than the usual 2n - 1: the chirp is even, so its two ends may share one position.
  const least = 2 * n - 2;
  return paddedLengths(least, budget).flatMap((length) =>
    smoothAlgorithms(dim, length, { ...budget, shared: false }, false).map(({ name, axisPasses, effort, bins }) => {
      const pad = slice(dim, n, length).map(gathering);
      const product = filterProduct({ kind: "chirpFilter", n, length }, bins);
      const algorithm = {
        name: `Bluestein ${n} (${name})`,
        axisPasses: thereAndBack(axisPasses, [product], invert(axisPasses)),
        effort: ((2 * effort + PRODUCTS_EFFORT) * length) / n,
      };
      return isolate(surround(algorithm, [chirp, ...pad], [...transposeSteps(pad), chirp]));
    }),
  );
}
