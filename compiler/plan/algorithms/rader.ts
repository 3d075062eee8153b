/**
 * Rader's algorithm: a prime p, as a circular convolution of the elements 1 to p - 1 in the order of a generator's powers.
 *
 * Element 0 takes no part in it, and is kept in a *spare* position that the last digit has past its end. A second forward
 * transform stands in for the inverse. That reverses the order, so one table of powers serves the load and the store.
 */
import { primeFactors, primitiveRoot, productOf } from "../../math/number-theory.ts";
import type { UntiledStep } from "../../recipe/steps.ts";
import type { TileBudget } from "../budget.ts";
import { type AxisAlgorithm, type AxisPass, gathering, isolate, reverse, thereAndBack } from "./axis-algorithm.ts";
import { filterProduct } from "./circular.ts";
import { smoothAlgorithms } from "./cooley-tukey.ts";
import { roughPart } from "./lengths.ts";

/** The effort of the permutations, for each element: through workgroup memory, or with scattered accesses to buffers. */
const PERMUTATION_EFFORT = { inTile: 40, acrossTiles: 250 };

export function raderAlgorithms(dim: string, prime: number, budget: TileBudget): AxisAlgorithm[] {
  if (primeFactors(prime).length > 1 || roughPart(prime - 1, budget) > 1) return [];
  const generator = primitiveRoot(prime);
  return smoothAlgorithms(dim, prime - 1, { ...budget, shared: false }, "firstSlowest").map(
    ({ name, axisPasses, effort, bins }) => {
      const inner = bins.map((bin, place) => ({
        name: bin.name,
        size: bin.size + (place === bins.length - 1 ? 1 : 0),
        weight: productOf(bins.slice(place + 1).map(({ size }) => size)),
      }));
      const permute = gathering({ kind: "rader", outer: { name: dim, size: prime }, inner, generator });
      const forward = axisPasses.map((axisPass, place): AxisPass => {
        const last = place === axisPasses.length - 1;
        const body = axisPass.body.map(
          (step): UntiledStep => (last && step.kind === "dft" ? { ...step, spare: prime } : step),
        );
        if (place > 0) return { ...axisPass, body };
        return last ? { ...axisPass, body: [permute, ...body] } : { ...axisPass, load: [permute], body };
      });
      const product = filterProduct({ kind: "raderFilter", prime, generator }, bins);
      return isolate({
        name: `Rader ${prime} (${name})`,
        axisPasses: thereAndBack(forward, [product], reverse(forward)),
        effort: 2 * effort + (axisPasses.length === 1 ? PERMUTATION_EFFORT.inTile : PERMUTATION_EFFORT.acrossTiles),
      });
    },
  );
}
