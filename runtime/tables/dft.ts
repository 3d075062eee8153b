/** A plain f64 FFT on the CPU, for the spectra of Bluestein's and Rader's filters. */
import { roots } from "./roots.ts";

/** Replaces `values` with their DFT. `unit` holds the roots of their count, and `spare` has room for them. */
type Butterfly = (values: Float64Array, unit: Float64Array, spare: Float64Array) => void;

const radix2: Butterfly = (v) => {
  const re = v[0] - v[2];
  const im = v[1] - v[3];
  v[0] += v[2];
  v[1] += v[3];
  v[2] = re;
  v[3] = im;
};

const radix4: Butterfly = (v) => {
  const evenSumRe = v[0] + v[4];
  const evenSumIm = v[1] + v[5];
  const evenDiffRe = v[0] - v[4];
  const evenDiffIm = v[1] - v[5];
  const oddSumRe = v[2] + v[6];
  const oddSumIm = v[3] + v[7];
  const oddDiffRe = v[2] - v[6];
  const oddDiffIm = v[3] - v[7];
  v[0] = evenSumRe + oddSumRe;
  v[1] = evenSumIm + oddSumIm;
  v[2] = evenDiffRe + oddDiffIm;
  v[3] = evenDiffIm - oddDiffRe;
  v[4] = evenSumRe - oddSumRe;
  v[5] = evenSumIm - oddSumIm;
  v[6] = evenDiffRe - oddDiffIm;
  v[7] = evenDiffIm + oddDiffRe;
};

/** Bins k and -k share the sums and differences of inputs j and -j. Indices here count scalars. */
const oddRadix: Butterfly = (v, unit, folded) => {
  const end = v.length;
  const re = v[0];
  const im = v[1];
  for (let j = 2; j < end / 2; j += 2) {
    folded[j] = v[j] + v[end - j];
    folded[j + 1] = v[j + 1] + v[end - j + 1];
    folded[end - j] = v[j] - v[end - j];
    folded[end - j + 1] = v[j + 1] - v[end - j + 1];
    v[0] += folded[j];
    v[1] += folded[j + 1];
  }
  for (let k = 2; k < end / 2; k += 2) {
    let evenRe = re;
    let evenIm = im;
    let oddRe = 0;
    let oddIm = 0;
    for (let j = 2, turn = k; j < end / 2; j += 2, turn += turn + k < end ? k : k - end) {
      evenRe += folded[j] * unit[turn];
      evenIm += folded[j + 1] * unit[turn];
      oddRe -= folded[end - j + 1] * unit[turn + 1];
      oddIm += folded[end - j] * unit[turn + 1];
    }
    v[k] = evenRe + oddRe;
    v[k + 1] = evenIm + oddIm;
    v[end - k] = evenRe - oddRe;
    v[end - k + 1] = evenIm - oddIm;
  }
};

const rootsOf = (order: number): Float64Array =>
  roots({ kind: "roots", order, multipliers: [1], count: order, start: 0, step: 1 });

/** One Stockham pass over `stride` interleaved transforms. */
function pass(from: Float64Array, to: Float64Array, twiddles: Float64Array, radix: number, stride: number): void {
  const butterfly = radix === 4 ? radix4 : radix === 2 ? radix2 : oddRadix;
  const unit = rootsOf(radix);
  const values = new Float64Array(2 * radix);
  const spare = new Float64Array(2 * radix);
  const apart = from.length / radix;
  const run = 2 * stride;
  for (let start = 0; start < apart; start += run) {
    for (let lane = 0; lane < run; lane += 2) {
      for (let r = 0, at = start + lane; r < radix; r++, at += apart) {
        values[2 * r] = from[at];
        values[2 * r + 1] = from[at + 1];
      }
      butterfly(values, unit, spare);
      for (let r = 0, at = start * radix + lane; r < radix; r++, at += run) {
        const cos = twiddles[start * r];
        const sin = twiddles[start * r + 1];
        to[at] = values[2 * r] * cos - values[2 * r + 1] * sin;
        to[at + 1] = values[2 * r] * sin + values[2 * r + 1] * cos;
      }
    }
  }
}

/** The forward DFT divided by its length, in the order that `digits` gives. It overwrites `values`. */
export function dft(values: Float64Array, digits: number[]): Float64Array {
  const length = values.length / 2;
  const twiddles = rootsOf(length);
  let from = values;
  let to: Float64Array = new Float64Array(values.length);
  for (let stride = 1; stride < length; ) {
    const rest = length / stride;
    let radix = rest % 4 ? 2 : 4;
    while (rest % radix) radix++;
    pass(from, to, twiddles, radix, stride);
    [from, to] = [to, from];
    stride *= radix;
  }

  let position = 0;
  const reorder = (level: number, bin: number, weight: number): void => {
    for (let digit = 0; digit < (digits[level] ?? 1); digit++, bin += weight) {
      if (level + 1 < digits.length) reorder(level + 1, bin, weight * digits[level]);
      else {
        to[position++] = from[2 * bin] / length;
        to[position++] = from[2 * bin + 1] / length;
      }
    }
  };
  reorder(0, 0, 1);
  return to;
}
