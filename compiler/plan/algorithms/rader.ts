/**
 * A prime p, as a convolution of length p - 1 between the elements in the order of a generator's powers.
 *
 * Element 0 rides along in a spare position of the last digit. The way back is a second forward transform, which
 * reverses the order, so one table of powers serves both ends.
 */
import { primeFactors, primitiveRoot, productOf } from "../../math/number-theory.ts";
import type { UntiledStep } from "../../recipe/steps.ts";
import { type AxisAlgorithm, type AxisPass, gathering, isolate, reverse, turnAround } from "./axis-algorithm.ts";
import { filterProduct } from "./circular.ts";
import { smoothAlgorithms, type TileBudget } from "./cooley-tukey.ts";
import { roughPart } from "./lengths.ts";

export function raderAlgorithms(dim: string, prime: number, budget: TileBudget): AxisAlgorithm[] {
  if (primeFactors(prime).length > 1 || roughPart(prime - 1, budget) > 1) return [];
  const generator = primitiveRoot(prime);
  return smoothAlgorithms(dim, prime - 1, { ...budget, shared: false }, false).map(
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
        axisPasses: turnAround(forward, [product], reverse(forward)),
        effort: 2 * effort + (axisPasses.length === 1 ? 40 : 250),
      });
    },
  );
}
