/** How far a result is from the reference's. */
import { sizeOf, type Tensor, type Value } from "../../reference/index.ts";

/**
 * `relative` is the L2 norm of the difference over that of the reference, and `mismatches` the share of integers that
 * are wrong. The others are root mean squares of the difference; `db` and `phase` weigh each bin by its power, since a
 * silent bin has no definite level or angle.
 */
export type Measure = "relative" | "mismatches" | "absolute" | "db" | "phase";

export interface Verdict {
  /** The error is within the tolerance, and there are no faults. */
  passed: boolean;
  /** Of a pipeline: the output that is nearest its tolerance, or furthest past it. The figures below are its own. */
  output?: string;
  error: number;
  tolerance: number;
  measure: Measure;
  /** The elements compared. */
  compared: number;
  /** The output element that adds most to the error. */
  worst?: { at: number[]; expected: Value; actual: Value };
  /** Whatever else went wrong, in words. */
  faults: string[];
}

export interface Comparison {
  entry?: number;
  actual: Tensor;
  expected: Tensor;
  /** The magnitudes behind `db` or `phase`. */
  weights?: Float64Array;
}

export function clamped({ shape, re, im }: Tensor, least: number, most: number): Tensor {
  const clamp = (x: number): number => Math.min(Math.max(x, least), most);
  return { shape, re: re.map(clamp), im: im.map(clamp) };
}

/** An `rgba8unorm` texture holds only values from 0 to 1. */
export const clampedToUnit = (tensor: Tensor): Tensor => clamped(tensor, 0, 1);

export function positionOf(index: number, { expected: { shape }, entry }: Comparison): number[] {
  const at = shape.map((size, axis) => Math.floor(index / sizeOf(shape.slice(axis + 1))) % size);
  return entry === undefined ? at : at.with(0, entry);
}

/** Data near 1e200 cannot be squared, so sums are in units of the largest value. */
function unitOf(comparisons: Comparison[]): number {
  const larger = (most: number, x: number): number => (Number.isFinite(x) ? Math.max(most, Math.abs(x)) : most);
  const parts = comparisons.flatMap(({ expected, weights }) => (weights ? [weights] : [expected.re, expected.im]));
  return parts.reduce((most, part) => part.reduce(larger, most), 0) || 1;
}

export function measured(comparisons: Comparison[], measure: Measure): Pick<Verdict, "error" | "worst"> {
  const unit = measure === "absolute" ? 1 : unitOf(comparisons);
  let [difference, size, largest] = [0, 0, 0];
  let worst: Verdict["worst"];
  for (const comparison of comparisons) {
    const { actual, expected, weights } = comparison;
    for (let index = 0; index < expected.re.length; index++) {
      const [re, im, gotRe, gotIm] = [expected.re[index], expected.im[index], actual.re[index], actual.im[index]];
      const [finite, gotFinite] = [Number.isFinite(re + im), Number.isFinite(gotRe + gotIm)];
      if (!finite && !gotFinite) continue;
      const weight = (weights ? weights[index] : 1) / unit;
      const turns = measure === "phase" ? Math.round((gotRe - re) / (2 * Math.PI)) : 0;
      const squared =
        finite && gotFinite
          ? (weight * (gotRe - re - 2 * Math.PI * turns)) ** 2 + (weight * (gotIm - im)) ** 2
          : Infinity;
      difference += squared;
      if (finite) size += measure === "relative" ? (weight * re) ** 2 + (weight * im) ** 2 : weight ** 2;
      if (squared <= largest) continue;
      largest = squared;
      worst = { at: positionOf(index, comparison), expected: [re, im], actual: [gotRe, gotIm] };
    }
  }
  return { error: difference && Math.sqrt(difference / size), worst };
}
