/** Bookkeeping on spectra, on the CPU, with the results of `scipy.fft`. */
import * as v from "valibot";
import { DataError } from "../../../runtime/errors.ts";
import { parseArgument, parseOptions } from "../../descriptor/options.ts";
import { refuse } from "../../descriptor/refuse.ts";
import { packedStrides } from "../../math/sizes.ts";
import { type AxesOption, axesOption, axisFromFront, distinctAxes, transformLength } from "./arguments.ts";
import { copyOf, isArray, type NdArray, parseSignal, type Signal, zeros } from "./signal.ts";

const spacingSchema = v.pipe(
  v.number(),
  v.check((spacing) => spacing !== 0, "a number other than zero"),
);

function frequencies(n: number, spacing: number, real: boolean): Float64Array {
  const duration = parseArgument("n", transformLength, n) * parseArgument("spacing", spacingSchema, spacing);
  const bins = new Float64Array(real ? Math.floor(n / 2) + 1 : n);
  for (let bin = 0; bin < bins.length; bin++) bins[bin] = (real || bin < n / 2 ? bin : bin - n) / duration;
  return bins;
}

/** The frequency of each bin of `fft`, for samples that lie `spacing` apart. */
export const fftfreq = (n: number, spacing = 1): Float64Array => frequencies(n, spacing, false);

/** The same for `rfft`. */
export const rfftfreq = (n: number, spacing = 1): Float64Array => frequencies(n, spacing, true);

/**
 * Visits the rows of `shape` in order, with the position of each one's first element. A row's offset is the sum of
 * `offsetOf` over all axes but the last.
 */
function forEachRow(
  shape: number[],
  offsetOf: (axis: number, index: number) => number,
  visit: (position: number, offset: number) => void,
): void {
  if (shape.includes(0)) return;
  const last = shape.length - 1;
  let row = 0;
  const descend = (axis: number, offset: number): void => {
    if (axis === last) visit(row++ * shape[last], offset);
    else for (let index = 0; index < shape[axis]; index++) descend(axis + 1, offset + offsetOf(axis, index));
  };
  descend(0, 0);
}

/** A flat array comes back as its own kind, and anything else as `{ data, shape, complex }`. */
type Shifted<Given> = Given extends readonly number[] ? number[] : Given extends ArrayBufferView ? Given : NdArray;

const shiftSchema = v.strictObject({ axes: axesOption });

/** Rolls each chosen axis by half its length, rounded by `round`. */
function shift(caller: string, round: (half: number) => number, signal: Signal, options?: AxesOption): unknown {
  const source = parseSignal(signal);
  const { shape, complex } = source;
  const { axes = [...shape.keys()] } = parseOptions(caller, shiftSchema, options);
  if (shape.length === 0) throw new DataError(`The input of ${caller} is one number: pass an array.`);
  // As in NumPy, an axis that is listed twice is rolled twice.
  const rolled = axes.map((axis) => axisFromFront("axes", axis, shape.length));
  const amounts = shape.map((size, axis) => round(size / 2) * rolled.filter((each) => each === axis).length);
  const strides = packedStrides(shape) as number[];
  const width = complex ? 2 : 1;
  const size = shape[shape.length - 1];
  const length = width * size;
  const moved = width * (amounts[shape.length - 1] % size);
  const roll = (from: ArrayLike<unknown>, to: { [index: number]: unknown }): void =>
    forEachRow(
      shape,
      (axis, index) => ((index + amounts[axis]) % shape[axis]) * strides[axis],
      (position, offset) => {
        const [read, written] = [width * position, width * offset];
        for (let at = 0; at < moved; at++) to[written + at] = from[read + length - moved + at];
        for (let at = moved; at < length; at++) to[written + at] = from[read - moved + at];
      },
    );
  if (isArray(signal) && shape.length === 1) {
    // All typed arrays have this `slice`, but for Node's Buffer, whose own shares its memory.
    const flat = Array.isArray(signal) ? signal.slice() : Uint8Array.prototype.slice.call(signal);
    roll(signal, flat);
    return flat;
  }
  const result = zeros(shape, complex, source.double);
  roll(source.data, result.data);
  return result;
}

/** Moves frequency zero to the centre. */
export const fftshift = <Given extends Signal>(signal: Given, options?: AxesOption): Shifted<Given> =>
  shift("fftshift", Math.floor, signal, options) as Shifted<Given>;

/** Undoes `fftshift`, which differs from it at odd lengths. */
export const ifftshift = <Given extends Signal>(signal: Given, options?: AxesOption): Shifted<Given> =>
  shift("ifftshift", Math.ceil, signal, options) as Shifted<Given>;

export interface ExpandOptions extends AxesOption {
  /** The real length along the halved axis, which is the last of `axes`. Default: even. */
  n?: number;
}

const expandSchema = v.strictObject({ n: v.optional(transformLength), axes: axesOption });

/** The full spectrum of real data, from the half that `rfftn` gives over the same `axes`. */
export function expandSpectrum(half: Signal, options?: ExpandOptions): NdArray {
  const given = parseOptions("expandSpectrum", expandSchema, options);
  const parsed = parseSignal(half);
  const source = copyOf(parsed, parsed.double, true);
  const axes = distinctAxes(given.axes, source.shape);
  const halved = axes.at(-1) ?? refuse("axes", "is empty, but a half spectrum has a halved axis. List at least one.");
  const bins = source.shape[halved];
  const empty = axes.find((axis) => source.shape[axis] === 0);
  if (empty !== undefined) throw new DataError(`The input has no bins along axis ${empty}: pass a result of rfftn.`);
  const { n = Math.max(1, 2 * bins - 2) } = given;
  if (Math.floor(n / 2) + 1 !== bins) {
    refuse("n", `is ${n}, but ${bins} bins come from a length of ${2 * bins - 2} or ${2 * bins - 1}.`);
  }
  const full = zeros(source.shape.with(halved, n), true, parsed.double);
  const { data, shape } = full;
  const strides = packedStrides(shape) as number[];
  // The conjugates go first, so that a given bin overwrites any that lands on it.
  const last = shape.length - 1;
  const [rowLength, from] = [source.shape[last], source.data];
  for (const sign of [-1, 1]) {
    const isMirrored = shape.map((_, axis) => sign < 0 && axes.includes(axis));
    const placeOf = (axis: number, index: number): number =>
      isMirrored[axis] && index > 0 ? shape[axis] - index : index;
    forEachRow(
      source.shape,
      (axis, index) => placeOf(axis, index) * strides[axis],
      (position, offset) => {
        for (let index = 0; index < rowLength; index++) {
          const to = 2 * (offset + placeOf(last, index));
          data[to] = from[2 * (position + index)];
          data[to + 1] = sign * from[2 * (position + index) + 1];
        }
      },
    );
  }
  return full;
}
