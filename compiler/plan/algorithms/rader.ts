/**
 * A prime p, as a convolution of length p - 1 between the elements in the order of a generator's powers.
 *
 * Element 0 rides along in a spare position of the last digit. The way back is a second forward transform, which
 * reverses the order, so one table of powers serves both ends.
 */
import { primeFactors, primitiveRoot, productOf } from "../../math/number-theory.ts";
import type { DraftStep } from "../../recipe/steps.ts";
import { gathering, isolate, type Route, type Segment, transpose, turnAround } from "./axis-algorithm.ts";
import { filterProduct } from "./circular.ts";
import { type Room, smoothRoutes } from "./cooley-tukey.ts";
import { roughPart } from "./lengths.ts";

export function raderRoutes(dim: string, prime: number, room: Room): Route[] {
  if (primeFactors(prime).length > 1 || roughPart(prime - 1, room) > 1) return [];
  const generator = primitiveRoot(prime);
  return smoothRoutes(dim, prime - 1, { ...room, shared: false }, false).map(({ name, segments, effort, bins }) => {
    const inner = bins.map((bin, place) => ({
      name: bin.name,
      size: bin.size + (place === bins.length - 1 ? 1 : 0),
      weight: productOf(bins.slice(place + 1).map(({ size }) => size)),
    }));
    const permute = gathering({ kind: "rader", outer: { name: dim, size: prime }, inner, generator });
    const forward = segments.map((segment, place): Segment => {
      const last = place === segments.length - 1;
      const body = segment.body.map(
        (step): DraftStep => (last && step.kind === "dft" ? { ...step, spare: prime } : step),
      );
      if (place > 0) return { ...segment, body };
      return last ? { ...segment, body: [permute, ...body] } : { ...segment, load: [permute], body };
    });
    const product = filterProduct({ kind: "raderFilter", prime, generator }, bins);
    return isolate({
      name: `Rader ${prime} (${name})`,
      segments: turnAround(forward, [product], forward.map(transpose).reverse()),
      effort: 2 * effort + (segments.length === 1 ? 40 : 250),
    });
  });
}
