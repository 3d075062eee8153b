/** The `scipy.signal` functions that turn samples into samples, in one line. */
import * as v from "valibot";
import { DataError } from "../../../../runtime/errors.ts";
import { parseArgument } from "../../../descriptor/options.ts";
import { axisFromFront, integer, transformLength } from "../../arrays/arguments.ts";
import { type NdArray, parseSignal, type Signal } from "../../arrays/signal.ts";
import type { Steps } from "../../one-line/steps.ts";
import { type CommonOptions, parseCallOptions, requireReal } from "../operands.ts";
import { callLibrary } from "./call.ts";
import { parseWindow, type SpelledWindow } from "./windows.ts";

export interface DetrendOptions extends CommonOptions {
  /** Default: the last. */
  axis?: number;
  /** Default: linear. */
  type?: "linear" | "constant" | "l" | "c";
}

export interface HilbertOptions extends CommonOptions {
  /** The length to pad or crop to. */
  N?: number;
  /** Default: the last. */
  axis?: number;
}

export interface ResampleOptions extends CommonOptions {
  /** The samples' equally spaced times. With these, the result is a pair: the new samples, and their times. */
  t?: Signal;
  /** Default: the first. */
  axis?: number;
  /** Weighs the spectrum. Values are in the order of `fftfreq`, and a number is a Kaiser window's beta. */
  window?: SpelledWindow | Signal;
  /** With "freq", the input is a spectrum. Default: time. */
  domain?: "time" | "freq";
}

const axis = v.optional(integer);
const DETREND = { axis, type: v.optional(v.picklist(["linear", "constant", "l", "c"])) };
const HILBERT = { N: v.optional(transformLength), axis };
const RESAMPLE = {
  t: v.optional(v.any()),
  axis: v.optional(integer, 0),
  window: v.optional(v.unknown()),
  domain: v.optional(v.picklist(["time", "freq"])),
};

export const detrend = (x: Signal, options?: DetrendOptions): Steps<NdArray> =>
  callLibrary("detrend", [parseSignal(x)], parseCallOptions("detrend", DETREND, options));

export function hilbert(x: Signal, options?: HilbertOptions): Steps<NdArray> {
  const signal = parseSignal(x);
  requireReal("hilbert", signal);
  return callLibrary("hilbert", [signal], parseCallOptions("hilbert", HILBERT, options));
}

/** The first time, and the distance to the next. */
function parseTimes(t: Signal): [start: number, spacing: number] {
  const { data, shape, complex } = parseSignal(t, "`t`");
  if (complex || shape.length !== 1 || data.length < 2) throw new DataError("`t` must list at least two real times.");
  return [data[0], data[1] - data[0]];
}

export function* resample(x: Signal, num: number, given?: ResampleOptions): Steps<NdArray | NdArray[]> {
  const { t, window, ...options } = parseCallOptions("resample", RESAMPLE, given);
  const signal = parseSignal(x);
  const samples = signal.shape[axisFromFront("axis", options.axis, signal.shape.length)];
  const times = t === undefined ? undefined : parseTimes(t);
  const keywords = { num: parseArgument("num", transformLength, num), ...options, window: parseWindow(window) };
  const resampled = yield* callLibrary("resample", [signal], keywords);
  if (!times) return resampled;
  const [start, spacing] = times;
  const data = new Float64Array(num).map((_, j) => start + spacing * (samples / num) * j);
  return [resampled, { data, shape: [num], complex: false }];
}
