/** The steps that scale a transform, and that keep its f32 intermediates within range. */
import type { Precision } from "../../../../runtime/program.ts";
import { bitsOf, FULL_LIFT, HEADROOM } from "../../../math/headroom.ts";
import type { UntiledStep } from "../../../recipe/steps.ts";
import type { Work } from "../../algorithms/axis-algorithm.ts";

export const rescaling = (exponent: number, subnormals = false): UntiledStep[] =>
  exponent === 0 ? [] : [{ kind: "rescale", exponent, subnormals }];

export const scaling = (factor: number): UntiledStep[] => (factor === 1 ? [] : [{ kind: "scale", factor }]);

/**
 * The exponent by which a transform rescales its input, where `terms` values add up to each result.
 *
 * Rader's and Bluestein's algorithms shrink an impulse by the root of the length half-way, so their data is scaled up. A
 * sum that would overflow before its norm is applied takes part of the norm first.
 */
export function transformLift(precision: Precision, works: Work[], terms: number, scale: number): number {
  if (precision !== "f32") return 0;
  const steps = works.flatMap(({ load, body, store }) => [...load, ...body, ...store]);
  const convolves = steps.some((step) => step.kind === "multiply" && step.by.kind === "dft");
  // A normalised transform may be given a spectrum, whose bin 0 is a sum already, and Rader's multiplies that by its prime.
  const primes = steps.map((step) => (step.kind === "dft" && scale < 1 ? (step.spare ?? 1) : 1));
  const room = HEADROOM - bitsOf(terms * Math.max(1, ...primes));
  return Math.max(Math.min(convolves ? FULL_LIFT : 0, room), bitsOf(Math.min(1, scale)));
}
