/** Convolution and the short-time transform, in one line. Their options are the descriptor's fields. */
import { DescriptorError } from "../../../runtime/errors.ts";
import { axesFromFront } from "../../descriptor/ops/resolved-op.ts";
import type { Descriptor } from "../../descriptor/schema.ts";
import { type NdArray, parseSignal, type Signal } from "../arrays/signal.ts";
import { type CommonOptions, checkOptions, execute, inOnePrecision, requireReal } from "./execute.ts";

export interface ConvolveOptions extends CommonOptions, Pick<Descriptor, "axes"> {
  mode?: Exclude<Descriptor["mode"], "stream">;
}

async function convolution(op: "convolve" | "correlate", signal: Signal, taps: Signal, options: ConvolveOptions = {}) {
  checkOptions(options, ["mode", "axes"]);
  const { mode, axes, device } = options;
  if ((mode as string) === "stream")
    throw new DescriptorError('`mode` "stream" keeps state between calls. Use plan().');
  const sources = [parseSignal(signal), parseSignal(taps, "The kernel")];
  const complex = sources.some((source) => source.complex);
  const [input, kernel] = inOnePrecision(sources, complex, options);
  return execute({ fields: { op, mode, axes, complex, kernelShape: kernel.shape }, input, kernel, device });
}

/** As `scipy.signal.fftconvolve`. */
export const convolve = (signal: Signal, kernel: Signal, options?: ConvolveOptions): Promise<NdArray> =>
  convolution("convolve", signal, kernel, options);

/** As `scipy.signal.correlate`. */
export const correlate = (signal: Signal, kernel: Signal, options?: ConvolveOptions): Promise<NdArray> =>
  convolution("correlate", signal, kernel, options);

interface FramingOptions extends CommonOptions, Pick<Descriptor, "frame" | "hop" | "center" | "norm"> {
  window?: Descriptor["window"] | Float32Array | Float64Array;
  /** The signal's time axis. Default: the last. */
  axis?: number;
}

export interface StftOptions
  extends FramingOptions,
    Pick<Descriptor, "frames">,
    Pick<NonNullable<Descriptor["output"]>, "value" | "filterbank"> {
  frame: number;
}

export interface IstftOptions extends FramingOptions {
  /** The signal's length. Default: what the frames cover. */
  length?: number;
}

const FRAMING = ["frame", "hop", "center", "norm", "window", "axis"];

function framingOf({ frame, hop, center, norm, window }: FramingOptions): Partial<Descriptor> {
  return { frame, hop, center, norm, window: ArrayBuffer.isView(window) ? [...window] : window };
}

const freeAxes = (time: number) => ({ batch: time > 0 ? (0 as const) : undefined, length: time });

/** As `torch.stft`, laid out `[..., frames, bins]`. */
export async function stft(signal: Signal, options: StftOptions): Promise<NdArray> {
  checkOptions(options, [...FRAMING, "frames", "value", "filterbank"]);
  const { axis = -1, frames, value, filterbank, device } = options;
  const source = parseSignal(signal);
  requireReal("stft", source);
  const axes = axesFromFront([axis], source.shape.length);
  const fields = { ...framingOf(options), op: "stft" as const, axes, frames, output: { value, filterbank } };
  return execute({ fields, input: inOnePrecision([source], false, options)[0], free: freeAxes(axes[0]), device });
}

/** As `torch.istft`. `frame` defaults to the even length that has this many bins. */
export async function istft(spectrum: Signal, options: IstftOptions = {}): Promise<NdArray> {
  checkOptions(options, [...FRAMING, "length"]);
  const { axis = -1, length, device } = options;
  const [input] = inOnePrecision([parseSignal(spectrum)], true, options);
  const [time] = axesFromFront([axis], Math.max(1, input.shape.length - 1));
  const { frame = 2 * (input.shape[time + 1] ?? 1) - 2 || 1 } = options;
  const s = length === undefined ? length : [length];
  const fields = { ...framingOf(options), op: "istft" as const, axes: [time], frame, s };
  // A given length is checked against the number of frames, which must then be known.
  return execute({ fields, input, free: { ...freeAxes(time), ...(s && { length: undefined }) }, device });
}
