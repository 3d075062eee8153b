/** The circular convolution with a known filter that is at the heart of both Rader's and Bluestein's algorithms. */
import type { Formula } from "../../../runtime/program.ts";
import { productOf } from "../../math/number-theory.ts";
import type { Digit, UntiledStep } from "../../recipe/steps.ts";

/** Multiplies a spectrum, whose bins are still digits, by the filter's. */
export function filterProduct(filter: Formula, bins: Digit[]): UntiledStep {
  const digits = bins.map(({ size }) => size);
  const at = bins.map((bin, place) => ({ ...bin, weight: productOf(digits.slice(place + 1)) }));
  return { kind: "multiply", by: { kind: "dft", of: filter, digits }, at, conjugate: false };
}
