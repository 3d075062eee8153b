/** Welch's method and its relatives, in one line. Each gives the frequencies, and the spectrum along `axis`. */
import * as v from "valibot";
import { LIMITS } from "../../../descriptor/limits.ts";
import { axisFromFront, finite, integer, transformLength } from "../../arrays/arguments.ts";
import { type NdArray, type ParsedSignal, parseSignal, type Signal } from "../../arrays/signal.ts";
import { fftfreq, rfftfreq } from "../../arrays/spectrum.ts";
import type { Steps } from "../../one-line/steps.ts";
import { type CommonOptions, parseCallOptions } from "../operands.ts";
import { callLibrary } from "./call.ts";
import { parseWindow, type SpelledWindow } from "./windows.ts";

export interface CoherenceOptions extends CommonOptions {
  /** The sampling rate. Default: 1. */
  fs?: number;
  /** Default: hann, and for `periodogram` boxcar. */
  window?: SpelledWindow | Exclude<Signal, number>;
  /** The samples in a segment. Default: those of `window`, or 256; at most the signal's. */
  nperseg?: number;
  /** Default: half a segment. */
  noverlap?: number;
  /** The length to which a segment is padded. */
  nfft?: number;
  /** What is removed from each segment. Default: constant. */
  detrend?: "constant" | "linear" | false;
  /** Default: the last. */
  axis?: number;
}

export interface WelchOptions extends CoherenceOptions {
  /** Default: true. Complex data always gives both sides. */
  return_onesided?: boolean;
  /** Default: density. */
  scaling?: "density" | "spectrum";
  average?: "mean";
}

export type PeriodogramOptions = Omit<WelchOptions, "nperseg" | "noverlap" | "average">;

export type Spectrum = [frequencies: NdArray<Float64Array>, values: NdArray];

const SHARED = {
  fs: v.optional(v.pipe(finite, v.gtValue(0))),
  window: v.optional(v.custom((given) => typeof given !== "number", "a name, a name with its parameter, or values")),
  nfft: v.optional(transformLength),
  detrend: v.optional(v.union([v.picklist(["constant", "linear"]), v.literal(false)])),
  axis: v.optional(integer),
};
const SEGMENTS = {
  nperseg: v.optional(transformLength),
  noverlap: v.optional(v.pipe(integer, v.minValue(-LIMITS.integer))),
};
const SCALING = { return_onesided: v.optional(v.boolean()), scaling: v.optional(v.picklist(["density", "spectrum"])) };
const WELCH = { ...SHARED, ...SEGMENTS, ...SCALING, average: v.optional(v.picklist(["mean", "median"])) };

const OPTIONS = {
  welch: WELCH,
  csd: WELCH,
  coherence: { ...SHARED, ...SEGMENTS },
  periodogram: { ...SHARED, ...SCALING },
};

const DEFAULT_SEGMENT = 256;

function* spectrum(name: keyof typeof OPTIONS, signals: ParsedSignal[], given?: WelchOptions): Steps<Spectrum> {
  const options = parseCallOptions(name, OPTIONS[name], given) as WelchOptions;
  const { fs = 1, axis = -1, return_onesided = true } = options;
  const samples = Math.max(...signals.map(({ shape }) => shape[axisFromFront("axis", axis, shape.length)]));
  const window = parseWindow(options.window);
  const values = yield* callLibrary(name, signals, { ...options, window }, "[1]");

  // As in SciPy, the frequencies are doubles whatever the data is.
  const segment = name === "periodogram" ? samples : Math.min(samples, options.nperseg ?? DEFAULT_SEGMENT);
  const length = options.nfft ?? (typeof window === "object" && "data" in window ? window.shape[0] : segment);
  const data = (return_onesided && !signals[0].complex ? rfftfreq : fftfreq)(length, 1 / fs);
  return [{ data, shape: [data.length], complex: false }, values];
}

function parsePair(x: Signal, y: Signal): ParsedSignal[] {
  const first = parseSignal(x, "The first input");
  return [first, y === x ? first : parseSignal(y, "The second input")];
}

export const welch = (x: Signal, options?: WelchOptions): Steps<Spectrum> =>
  spectrum("welch", [parseSignal(x)], options);

export const periodogram = (x: Signal, options?: PeriodogramOptions): Steps<Spectrum> =>
  spectrum("periodogram", [parseSignal(x)], options);

export const csd = (x: Signal, y: Signal, options?: WelchOptions): Steps<Spectrum> =>
  spectrum("csd", parsePair(x, y), options);

export const coherence = (x: Signal, y: Signal, options?: CoherenceOptions): Steps<Spectrum> =>
  spectrum("coherence", parsePair(x, y), options);
