/**
 * The spectra of Bluestein's and Rader's filters with more than a double's bits. In doubles their error would be most of
 * the transform's, and above 1e-15 where many stages repeat the rounding of one constant.
 *
 * A value is four numbers: the head and the rest of its real part, then of its imaginary part. Heads stay multiples of
 * 2^-16, so their products and sums are exact, and all that is rounded is far smaller than the values.
 */
import { extendedRoot } from "./extended-roots.ts";

/** Adding and subtracting this rounds a double to a multiple of 2^-16. */
const ROUNDER = 1.5 * 2 ** 36;

/** Adds the values from `source` on, times a root, to those from `at` on. */
function addTurned(
  to: Float64Array,
  at: number,
  from: Float64Array,
  source: number,
  run: number,
  root: number[][],
): void {
  const [[cosHead, cosRest], [sinHead, sinRest]] = root;
  const [cos, sin] = [cosHead + cosRest, sinHead + sinRest];
  for (const end = at + run; at < end; at += 4, source += 4) {
    const re = from[source];
    const im = from[source + 2];
    const exactRe = re * cosHead - im * sinHead;
    const exactIm = re * sinHead + im * cosHead;
    const headRe = exactRe + ROUNDER - ROUNDER;
    const headIm = exactIm + ROUNDER - ROUNDER;
    to[at] += headRe;
    to[at + 1] += exactRe - headRe + (re * cosRest - im * sinRest) + (from[source + 1] * cos - from[source + 3] * sin);
    to[at + 2] += headIm;
    to[at + 3] += exactIm - headIm + (re * sinRest + im * cosRest) + (from[source + 1] * sin + from[source + 3] * cos);
  }
}

/** The forward DFT, by Stockham's stages in time. It overwrites `values`. */
export function extendedDft(values: Float64Array): Float64Array {
  const length = values.length / 4;
  const radices: number[] = [];
  for (let rest = length, prime = 2; rest > 1; prime++) for (; rest % prime === 0; rest /= prime) radices.push(prime);
  let [from, to]: Float64Array[] = [values, new Float64Array(values.length)];
  let span = 1;
  // The last stages take the most roots, so they have the smallest radices.
  for (const radix of radices.reverse()) {
    const order = span * radix;
    const run = values.length / order;
    for (let bin = 0; bin < order; bin++) {
      const first = (bin % span) * radix * run;
      for (let at = 0; at < run; at++) to[bin * run + at] = from[first + at];
      for (let leg = 1; leg < radix; leg++)
        addTurned(to, bin * run, from, first + leg * run, run, extendedRoot(order, leg * bin));
    }
    [from, to, span] = [to, from, order];
  }
  return from;
}
