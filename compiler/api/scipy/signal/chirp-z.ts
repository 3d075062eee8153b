/** The chirp z-transform, in one line. As in SciPy, it computes in f64 whatever the data is, unless told otherwise. */
import * as v from "valibot";
import { parseArgument } from "../../../descriptor/options.ts";
import { finite, integer, transformLength } from "../../arrays/arguments.ts";
import { type NdArray, parseSignal, type Signal } from "../../arrays/signal.ts";
import type { Steps } from "../../one-line/steps.ts";
import { type CommonOptions, parseCallOptions } from "../operands.ts";
import { type ComplexNumber, callLibrary } from "./call.ts";

interface PointsOptions extends CommonOptions {
  /** The points of the result. Default: as many as the input has. */
  m?: number;
  /** Default: the last. */
  axis?: number;
}

export interface CztOptions extends PointsOptions {
  /** Each point is the one before, over this. Default: the points go once around the unit circle. */
  w?: number | ComplexNumber;
  /** The first point. Default: 1. */
  a?: number | ComplexNumber;
}

export interface ZoomFftOptions extends PointsOptions {
  /** The sampling rate. Default: 2. */
  fs?: number;
  /** Whether the last point is the highest frequency itself. Default: false. */
  endpoint?: boolean;
}

const nonzero = v.pipe(
  v.union([finite, v.strictObject({ re: finite, im: finite })]),
  v.check((z) => (typeof z === "number" ? z !== 0 : z.re !== 0 || z.im !== 0), "other than zero"),
);
const POINTS = { m: v.optional(transformLength), axis: v.optional(integer) };
const CZT = { ...POINTS, w: v.optional(nonzero), a: v.optional(nonzero) };
const ZOOM_FFT = { ...POINTS, fs: v.optional(v.pipe(finite, v.gtValue(0))), endpoint: v.optional(v.boolean()) };
const frequencyRange = v.union([finite, v.strictTuple([finite, finite])]);

export function czt(x: Signal, given?: CztOptions): Steps<NdArray> {
  const { precision = "f64", ...options } = parseCallOptions("czt", CZT, given);
  return callLibrary("czt", [parseSignal(x)], { ...options, precision });
}

export function zoom_fft(x: Signal, fn: number | readonly [number, number], given?: ZoomFftOptions): Steps<NdArray> {
  const { precision = "f64", ...options } = parseCallOptions("zoom_fft", ZOOM_FFT, given);
  return callLibrary("zoom_fft", [parseSignal(x)], {
    fn: parseArgument("fn", frequencyRange, fn),
    ...options,
    precision,
  });
}
