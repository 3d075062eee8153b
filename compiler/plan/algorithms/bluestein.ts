/** Any length, as a convolution with a chirp at a padded length. The padding is never stored, read or added. */

import { fastLengths } from "../../math/fast-lengths.ts";
import { slice, whole } from "../../recipe/maps.ts";
import type { UntiledStep } from "../../recipe/steps.ts";
import {
  type AxisAlgorithm,
  gathering,
  invert,
  isolate,
  surround,
  transposeSteps,
  turnAround,
} from "./axis-algorithm.ts";
import { filterProduct } from "./circular.ts";
import { smoothAlgorithms, type TileBudget } from "./cooley-tukey.ts";

export function bluesteinAlgorithms(dim: string, n: number, budget: TileBudget): AxisAlgorithm[] {
  const chirp: UntiledStep = { kind: "multiply", by: { kind: "chirp", n }, at: whole(dim, n), conjugate: false };
  // The chirp is even, so its two ends may share one position.
  const least = 2 * n - 2;
  const powerOfTwo = 2 ** Math.ceil(Math.log2(least));
  const fast = fastLengths(least, 9);
  const lengths = new Set([...fast.slice(0, 2), ...fast.filter((length) => length <= budget.tile).slice(0, 1)]);
  if (powerOfTwo < 1.3 * least) lengths.add(powerOfTwo);
  return [...lengths].flatMap((length) =>
    smoothAlgorithms(dim, length, { ...budget, shared: false }, false).map(({ name, axisPasses, effort, bins }) => {
      const pad = slice(dim, n, length).map(gathering);
      const product = filterProduct({ kind: "chirpFilter", n, length }, bins);
      const algorithm = {
        name: `Bluestein ${n} (${name})`,
        axisPasses: turnAround(axisPasses, [product], invert(axisPasses)),
        effort: ((2 * effort + 6) * length) / n,
      };
      return isolate(surround(algorithm, [chirp, ...pad], [...transposeSteps(pad), chirp]));
    }),
  );
}
