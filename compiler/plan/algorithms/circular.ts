/** Rader's and Bluestein's algorithms both convolve circularly with a filter that is known in advance. */
import type { Formula } from "../../../runtime/program.ts";
import { productOf } from "../../math/number-theory.ts";
import type { Digit, UntiledStep } from "../../recipe/steps.ts";

/** Multiplies by the filter's spectrum. The bins are left in digit-reversed order, so the table has that order too. */
export function filterProduct(filter: Formula, bins: Digit[]): UntiledStep {
  const digits = bins.map(({ size }) => size);
  const at = bins.map((bin, place) => ({ ...bin, weight: productOf(digits.slice(place + 1)) }));
  return { kind: "multiply", by: { kind: "dft", of: filter, digits }, at, conjugate: false };
}
