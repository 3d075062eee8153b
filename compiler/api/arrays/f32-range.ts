/**
 * The f32 kernels are accurate for signals from 1e-30 to 1e30. Data near or past those ends is multiplied by a power
 * of two on the host, which is exact, and its result is divided by the same. Each batch entry has its own power.
 */
import { axesOf, type Problem } from "../../descriptor/problem.ts";
import { productOf } from "../../math/number-theory.ts";
import { isWithin, MAGNITUDE_MASK } from "./magnitudes.ts";
import type { NdArray } from "./signal.ts";

/** 2^80 is about 1e24, which leaves room for the sums of the longest transform. */
const SAFE_EXPONENT = 80;
/** A convolution multiplies two spectra, each up to 2^31 times its operand, and that product must fit an f32. */
const SAFE_OPERAND_EXPONENT = 32;
/** A filterbank adds up powers, and the square of 2^28 times this must fit an f32. */
const SAFE_BANDED_EXPONENT = 32;
/** The least value of `db`, which also stands for silence. */
const DB_FLOOR = -300;
const DB_FLOOR_ROUNDING = 1e-3;

/** The factor that each batch entry was multiplied by. `shape` is 1 along the transformed axes. */
export interface Scaling {
  shape: number[];
  factors: Float64Array;
}

const INFINITY_BITS = 0x7f800000;

const EXPONENT_BIAS = 127;
const MANTISSA_BITS = 23;

/** The least and the largest magnitude of f32 values, leaving out zeros, infinities and NaN. Bits have their order. */
function extremesOf(values: NdArray["data"], start = 0, end = values.length): { least: number; peak: number } {
  const bits = new Int32Array(values.buffer, values.byteOffset, values.length);
  let leastBits = INFINITY_BITS;
  let peakBits = 0;
  for (let index = start; index < end; index++) {
    const magnitude = bits[index] & MAGNITUDE_MASK;
    if (magnitude > peakBits && magnitude < INFINITY_BITS) peakBits = magnitude;
    if (magnitude < leastBits && magnitude > 0) leastBits = magnitude;
  }
  const [least, peak] = new Float32Array(Int32Array.of(leastBits, peakBits).buffer);
  return { least, peak };
}

/**
 * Splits `array.data` into runs that each lie in one batch entry. The data may be a piece of the whole array, which
 * starts at its number `first`. An axis of 1 in `entryShape` is broadcast.
 */
function forEachRun(
  { data, shape, complex }: NdArray,
  entryShape: number[],
  first: number,
  visit: (entry: number, start: number, end: number) => void,
): void {
  const lastBatchAxis = entryShape.findLastIndex((size) => size > 1);
  const runLength = productOf(shape.slice(lastBatchAxis + 1)) * (complex ? 2 : 1);
  for (let run = Math.floor(first / runLength); run * runLength < first + data.length; run++) {
    let entry = 0;
    for (let axis = lastBatchAxis, rest = run, stride = 1; axis >= 0; axis--) {
      entry += ((rest % shape[axis]) % entryShape[axis]) * stride;
      stride *= entryShape[axis];
      rest = Math.floor(rest / shape[axis]);
    }
    const start = run * runLength - first;
    visit(entry, Math.max(0, start), Math.min(data.length, start + runLength));
  }
}

/** A hook need not be linear, and a power that fits an f32 comes from data well inside the safe range. */
const isScalable = ({ precision, hooks, value }: Problem): boolean =>
  precision === "f32" && Object.keys(hooks).length === 0 && value !== "power";

/** The exponent of the largest magnitude that needs no scaling. */
function safeExponentOf({ task, value, filterbank }: Problem): number {
  if (task.kind === "convolution") return SAFE_OPERAND_EXPONENT;
  return value === "db" && filterbank ? SAFE_BANDED_EXPONENT : SAFE_EXPONENT;
}

/** Whether the data surely needs none of what follows. Every call in f32 pays for this scan. */
export function isInSafeRange(problem: Problem, values: NdArray["data"]): boolean {
  if (problem.precision !== "f32") return true;
  const bound = safeExponentOf(problem);
  return isWithin(
    values as Float32Array,
    (EXPONENT_BIAS - bound) << MANTISSA_BITS,
    (EXPONENT_BIAS + bound) << MANTISSA_BITS,
  );
}

/**
 * Brings a packed input or kernel into the safe range, in place. Gives nothing if it is there already.
 * A kernel's shape must have the input's rank.
 */
export function scaleIntoRange(problem: Problem, array: NdArray): Scaling | undefined {
  if (!isScalable(problem)) return undefined;
  const { task, value } = problem;
  const { data } = array;
  const bound = safeExponentOf(problem);
  // Below the safe range, `db` is at its floor.
  const liftsSmallValues = value !== "db" || task.kind === "convolution";
  const factorFor = (least: number, peak: number): number => {
    const wanted = liftsSmallValues ? Math.ceil(-bound - Math.log2(least)) : 0;
    return peak === 0 ? 1 : 2 ** Math.min(Math.max(0, wanted), Math.floor(bound - Math.log2(peak)));
  };
  const whole = extremesOf(data);
  const isTooSmall = liftsSmallValues && whole.least < 2 ** -bound;
  if (!isTooSmall && whole.peak <= 2 ** bound) return undefined;

  const transformed = task.kind === "shortTime" && task.inverse ? [task.axis, task.axis + 1] : axesOf(task);
  const shape = array.shape.map((size, axis) => (transformed.includes(axis) ? 1 : size));
  const leasts = new Float64Array(productOf(shape)).fill(Number.POSITIVE_INFINITY);
  const peaks = new Float64Array(leasts.length);
  forEachRun(array, shape, 0, (entry, start, end) => {
    const { least, peak } = extremesOf(data, start, end);
    leasts[entry] = Math.min(leasts[entry], least);
    peaks[entry] = Math.max(peaks[entry], peak);
  });
  // The least value counts too, since it may be all that is left after cropping, or in one frame of an STFT.
  const factors = peaks.map((peak, entry) => factorFor(leasts[entry], peak));
  forEachRun(array, shape, 0, (entry, start, end) => {
    for (let index = start; index < end; index++) data[index] *= factors[entry];
  });
  return { shape, factors };
}

/** The frames of an STFT share their samples, and so one scale. Whether that would lose the quietest of them. */
export function isTooWideToScale(problem: Problem, { data }: NdArray): boolean {
  const { task, value, precision } = problem;
  if (precision !== "f32" || task.kind !== "shortTime") return false;
  const { least, peak } = extremesOf(data);
  // Scaling down would push quiet frames under the floor of `db`.
  return value === "db" ? peak > 2 ** safeExponentOf(problem) : peak / least > 2 ** (2 * SAFE_EXPONENT);
}

/** An STFT has the axes [frames, bins] in place of the time axis. */
function outputEntryShape({ task }: Problem, { shape }: Scaling): number[] {
  if (task.kind !== "shortTime") return shape;
  return task.inverse ? shape.toSpliced(task.axis, 1) : shape.toSpliced(task.axis, 0, 1);
}

/**
 * Undoes the scalings of the input and the kernel on a packed result, in place. `result.shape` is that of the whole
 * result; `result.data` may be a piece of it that starts at its number `first`.
 */
export function restoreScale(problem: Problem, result: NdArray, scalings: (Scaling | undefined)[], first = 0): void {
  const applied = scalings.filter((scaling) => scaling !== undefined);
  if (applied.length === 0 || problem.value === "phase") return;
  const { data } = result;
  // The factors meet in a double, since the first alone might take the result out of the range of f32.
  const gains = new Float64Array(data.length).fill(1);
  for (const scaling of applied) {
    forEachRun(result, outputEntryShape(problem, scaling), first, (entry, start, end) => {
      for (let index = start; index < end; index++) gains[index] *= scaling.factors[entry];
    });
  }
  const restoreLevel = (level: number, gain: number): number =>
    level <= DB_FLOOR + DB_FLOOR_ROUNDING ? level : Math.max(DB_FLOOR, level - 20 * Math.log10(gain));
  for (let index = 0; index < data.length; index++) {
    data[index] = problem.value === "db" ? restoreLevel(data[index], gains[index]) : data[index] / gains[index];
  }
}
