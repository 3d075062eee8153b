/** Bookkeeping on spectra, on the CPU, with the results of `scipy.fft`. */

import { DescriptorError } from "../../../runtime/errors.ts";
import { axesFromFront } from "../../descriptor/ops/resolved-op.ts";
import { productOf } from "../../math/number-theory.ts";
import { packedStrides } from "../../math/sizes.ts";
import { copyOf, isBare, type NdArray, parseSignal, type Signal } from "./signal.ts";

function frequencies(count: number, n: number, spacing: number, bin: (index: number) => number): Float64Array {
  if (!Number.isInteger(n) || n < 1) throw new DescriptorError(`n is ${n}: give a positive integer.`);
  if (!Number.isFinite(1 / spacing)) throw new DescriptorError(`The spacing is ${spacing}: give a nonzero number.`);
  return new Float64Array(count).map((_, index) => bin(index) / (n * spacing));
}

/** The frequency of each bin of `fft`, for samples that lie `spacing` apart. */
export const fftfreq = (n: number, spacing = 1): Float64Array =>
  frequencies(n, n, spacing, (index) => (index < n / 2 ? index : index - n));

/** The same for `rfft`. */
export const rfftfreq = (n: number, spacing = 1): Float64Array =>
  frequencies(Math.floor(n / 2) + 1, n, spacing, (index) => index);

/** Visits each element of `shape` in order, with the sum over its axes of `offsetOf` its coordinate. */
function walk(
  shape: number[],
  offsetOf: (axis: number, index: number) => number,
  visit: (position: number, offset: number) => void,
): void {
  let position = 0;
  const descend = (axis: number, base: number): void => {
    for (let index = 0; index < shape[axis]; index++) {
      const offset = base + offsetOf(axis, index);
      if (axis + 1 < shape.length) descend(axis + 1, offset);
      else visit(position++, offset);
    }
  };
  descend(0, 0);
}

export interface AxesOption {
  /** Default: all. */
  axes?: number | readonly number[];
}

const chosenAxes = ({ axes }: AxesOption, shape: number[]): number[] =>
  axes === undefined ? [...shape.keys()] : axesFromFront([axes].flat(), shape.length);

/** A flat array comes back as its own kind, and anything else as `{ data, shape, complex }`. */
type Shifted<Given> = Given extends readonly number[] ? number[] : Given extends ArrayBufferView ? Given : NdArray;

const shifter =
  (round: (half: number) => number) =>
  <Given extends Signal>(signal: Given, options: AxesOption = {}): Shifted<Given> => {
    const source = parseSignal(signal);
    const { shape, complex } = source;
    const axes = chosenAxes(options, shape);
    const strides = packedStrides(shape) as number[];
    const amounts = shape.map((size, axis) => (axes.includes(axis) ? round(size / 2) : 0));
    const flat = isBare(signal) && shape.length === 1;
    // Only f32 stays f32: moving numbers about must not round them.
    const result = flat ? undefined : copyOf(source, !(source.data instanceof Float32Array));
    const values = result?.data ?? (Array.isArray(signal) ? [...signal] : (signal as Float32Array).map(Number));
    const width = complex ? 2 : 1;
    walk(
      shape,
      (axis, index) => ((index + amounts[axis]) % shape[axis]) * strides[axis],
      (position, offset) => {
        for (let part = 0; part < width; part++) values[width * offset + part] = source.data[width * position + part];
      },
    );
    return (result ?? values) as Shifted<Given>;
  };

/** Moves frequency zero to the centre. */
export const fftshift = shifter(Math.floor);

/** Undoes `fftshift`, which differs from it at odd lengths. */
export const ifftshift = shifter(Math.ceil);

export interface ExpandOptions extends AxesOption {
  /** The real length along the halved axis, which is the last of `axes`. Default: even. */
  n?: number;
}

/** The full spectrum of real data, from the half that `rfftn` gives over the same `axes`. */
export function expandSpectrum(half: Signal, options: ExpandOptions = {}): NdArray {
  const parsed = parseSignal(half);
  const source = copyOf(parsed, parsed.double, true);
  const axes = chosenAxes(options, source.shape);
  const halved = axes[axes.length - 1];
  const bins = source.shape[halved];
  const { n = Math.max(1, 2 * bins - 2) } = options;
  if (!Number.isInteger(n) || n < 1 || Math.floor(n / 2) + 1 !== bins) {
    throw new DescriptorError(`n is ${n}, but ${bins} bins come from a length of ${2 * bins - 2} or ${2 * bins - 1}.`);
  }
  const shape = source.shape.with(halved, n);
  const strides = packedStrides(shape) as number[];
  const data = new (parsed.double ? Float64Array : Float32Array)(2 * productOf(shape));
  // The mirror images go first, so that where one lands on a given bin, the given value wins.
  for (const sign of [-1, 1]) {
    walk(
      source.shape,
      (axis, index) => (sign < 0 && index && axes.includes(axis) ? shape[axis] - index : index) * strides[axis],
      (position, offset) => {
        data[2 * offset] = source.data[2 * position];
        data[2 * offset + 1] = sign * source.data[2 * position + 1];
      },
    );
  }
  return { data, shape, complex: true };
}
