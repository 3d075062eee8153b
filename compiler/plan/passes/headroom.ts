/**
 * Keeps f32 intermediates within range. GPUs flush numbers below 1.2e-38 to zero, which costs accuracy from about 1e-33
 * down, and an unnormalised sum outgrows its terms. So data is multiplied by powers of two on the way, which is exact.
 *
 * Every amount here is in bits, that is log2 of a factor. f64 has an exponent for each line instead, and f16 data is far
 * from either end of f32's range.
 */
import type { Problem } from "../../descriptor/problem.ts";
import type { UntiledStep } from "../../recipe/steps.ts";
import type { Work } from "../algorithms/axis-algorithm.ts";

/** What a signal of 1e30 may grow by, with two bits to spare for sums within a butterfly. */
const HEADROOM = 26;
/** Enough to bring a signal of 1e-36 clear of flushing. */
const FULL_LIFT = 12;
/** What a product of 1e-30 may shrink by and stay accurate. */
const DEEPEST_DROP = 10;

const bitsOf = (factor: number): number => Math.ceil(Math.log2(factor));

export const rescaling = (exponent: number, subnormals = false): UntiledStep[] =>
  exponent === 0 ? [] : [{ kind: "rescale", exponent, subnormals }];

export const rescaleOnLoad = <W extends Work>(works: W[], exponent: number, subnormals = false): W[] =>
  works.with(0, { ...works[0], load: [...rescaling(exponent, subnormals), ...works[0].load] });

export function rescaleOnStore<W extends Work>(works: W[], exponent: number): W[] {
  const last = works[works.length - 1];
  return works.with(-1, { ...last, store: [...last.store, ...rescaling(exponent)] });
}

/**
 * The exponent by which a transform rescales its input, where `terms` values add up to each result.
 *
 * Rader's and Bluestein's algorithms shrink an impulse by the root of the length half-way, so their data is lifted. A
 * sum that would overflow before its norm is applied takes part of the norm first.
 */
export function transformLift({ precision, scale }: Problem, works: Work[], terms: number): number {
  if (precision !== "f32") return 0;
  const steps = works.flatMap(({ load, body, store }) => [...load, ...body, ...store]);
  const convolves = steps.some((step) => step.kind === "multiply" && step.by.kind === "dft");
  // A normalised transform may be given a spectrum, whose bin 0 is a sum already, and Rader's multiplies that by its prime.
  const primes = steps.map((step) => (step.kind === "dft" && scale < 1 ? (step.spare ?? 1) : 1));
  const room = HEADROOM - bitsOf(terms * Math.max(1, ...primes));
  return Math.max(Math.min(convolves ? FULL_LIFT : 0, room), bitsOf(Math.min(1, scale)));
}

/** The exponents that one operand of a convolution carries: through its transform, and then in its spectrum. */
export interface OperandLift {
  samples: number;
  spectrum: number;
}

/**
 * Either operand may be tiny, so each is lifted as far as its own transform allows. Their product sums `length` times
 * `taps` terms, so the two spectra must share what room that leaves. A `product` hook sees the true spectra.
 */
export function convolutionLifts(
  { precision, hooks }: Problem,
  length: number,
  taps: number,
): Record<"signal" | "kernel", OperandLift> {
  const none = { samples: 0, spectrum: 0 };
  if (precision !== "f32" || hooks.product) return { signal: none, kernel: none };
  const shared = Math.max(HEADROOM - bitsOf(length * taps), -DEEPEST_DROP);
  const liftOf = (terms: number, share: number): OperandLift => {
    const samples = Math.min(FULL_LIFT, HEADROOM - bitsOf(terms));
    return { samples, spectrum: Math.min(samples, share) };
  };
  // A spectrum of noise grows as the root of its terms, so the shorter operand needs the larger share.
  const kernel = liftOf(taps, Math.round(shared / 2 + Math.log2(length / taps) / 4));
  return { signal: liftOf(length, shared - kernel.spectrum), kernel };
}
