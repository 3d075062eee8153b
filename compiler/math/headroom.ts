/**
 * Keeps f32 intermediates within range. GPUs flush numbers below 1.2e-38 to zero, which costs accuracy from about 1e-33
 * down, and an unnormalised sum outgrows its terms. So data is multiplied by powers of two on the way, which is exact.
 *
 * Every amount here is in bits, that is log2 of a factor. f64 has an exponent for each line instead, and f16 data is far
 * from either end of f32's range.
 */

/** What a signal of 1e30 may grow by, with two bits to spare for sums within a butterfly. */
export const HEADROOM = 26;
/** Enough to bring a signal of 1e-36 clear of flushing. */
export const FULL_LIFT = 12;
/** What a product of 1e-30 may shrink by and stay accurate. */
const DEEPEST_DROP = 10;

export const bitsOf = (factor: number): number => Math.ceil(Math.log2(factor));

/** The exponents that one operand of a convolution carries: through its transform, and then in its spectrum. */
export interface OperandLift {
  samples: number;
  spectrum: number;
}

/**
 * Either operand may be tiny, so each is lifted as far as its own transform allows. Their product sums `length` times
 * `taps` terms, so the two spectra must share what room that leaves.
 */
export function convolutionLifts(
  isLifted: boolean,
  length: number,
  taps: number,
): Record<"signal" | "kernel", OperandLift> {
  const none = { samples: 0, spectrum: 0 };
  if (!isLifted) return { signal: none, kernel: none };
  const shared = Math.max(HEADROOM - bitsOf(length * taps), -DEEPEST_DROP);
  const liftOf = (terms: number, share: number): OperandLift => {
    const samples = Math.min(FULL_LIFT, HEADROOM - bitsOf(terms));
    return { samples, spectrum: Math.min(samples, share) };
  };
  // A spectrum of noise grows as the root of its terms, so the shorter operand needs the larger share.
  const kernel = liftOf(taps, Math.round(shared / 2 + Math.log2(length / taps) / 4));
  return { signal: liftOf(length, shared - kernel.spectrum), kernel };
}
