/**
 * Bluestein's algorithm: any length, as a convolution with a chirp. The zero padding costs no loads and no arithmetic.
 */

import { fastLengths } from "../../math/fast-lengths.ts";
import { slice, whole } from "../../recipe/maps.ts";
import type { UntiledStep } from "../../recipe/steps.ts";
import type { TileBudget } from "../budget.ts";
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
import { smoothAlgorithms } from "./cooley-tukey.ts";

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

/** Only the first `wanted` bins come out right. With half of them, the padded length is a quarter less. */
export function bluesteinAlgorithms(dim: string, n: number, budget: TileBudget, wanted: number): AxisAlgorithm[] {
  const chirp: UntiledStep = { kind: "multiply", by: { kind: "chirp", n }, at: whole(dim, n), conjugate: false };
  const isPartial = wanted < n;
  // The chirp is even, so for all bins its two ends may share one position.
  const least = isPartial ? n + wanted - 1 : 2 * n - 2;
  return paddedLengths(least, budget).flatMap((length) =>
    smoothAlgorithms(dim, length, { ...budget, shared: false }, "firstSlowest").map(
      ({ name, axisPasses, effort, bins }) => {
        const pad = slice(dim, n, length).map(gathering);
        const product = filterProduct({ kind: "chirpFilter", n, length, ...(isPartial && { bins: wanted }) }, bins);
        const algorithm = {
          name: `Bluestein ${n} (${name})`,
          axisPasses: thereAndBack(axisPasses, [product], invert(axisPasses)),
          effort: ((2 * effort + PRODUCTS_EFFORT) * length) / n,
          isPartial,
        };
        return isolate(surround(algorithm, [chirp, ...pad], [...transposeSteps(pad), chirp]));
      },
    ),
  );
}
