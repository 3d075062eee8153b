/** Convolution and correlation, in one line. */
import * as v from "valibot";
import { DataError } from "../../../runtime/errors.ts";
import { refuse, showList } from "../../descriptor/refuse.ts";
import { type AxesOption, axesOption, distinctAxes } from "../arrays/arguments.ts";
import { type NdArray, type ParsedSignal, parseSignal, type Signal } from "../arrays/signal.ts";
import { execute } from "./execute.ts";
import { type CommonOptions, parseCallOptions, toOperands } from "./operands.ts";

export interface ConvolveOptions extends CommonOptions, AxesOption {
  /** Default: full. */
  mode?: "full" | "same" | "valid" | "circular";
}

const CONVOLVE = { mode: v.optional(v.picklist(["full", "same", "valid", "circular", "stream"])), axes: axesOption };

function requireEqualRanks(signal: ParsedSignal, kernel: ParsedSignal): void {
  if (signal.shape.length === kernel.shape.length) return;
  throw new DataError(
    `The input has shape ${showList(signal.shape)} and the kernel ${showList(kernel.shape)}: ` +
      "give both the same number of axes, with a size of 1 along those to broadcast.",
  );
}

async function convolution(op: "convolve" | "correlate", signal: Signal, taps: Signal, given?: ConvolveOptions) {
  const options = parseCallOptions(op, CONVOLVE, given);
  const { mode, device } = options;
  if (mode === "stream") refuse("mode", '"stream" keeps state between calls. Use plan().');
  if (options.axes?.length === 0) refuse("axes", "is empty. List the axes to convolve, or leave it out for all.");
  const sources = [parseSignal(signal), parseSignal(taps, "The kernel")];
  requireEqualRanks(sources[0], sources[1]);
  const axes = distinctAxes(options.axes, sources[0].shape);
  const complex = sources.some((source) => source.complex);
  const operands = toOperands(sources, complex, options);
  // SciPy's answer to an empty operand is one empty axis, whatever the shapes.
  const empty = operands.find(({ data }) => data.length === 0);
  if (empty) return { data: empty.data, shape: [0], complex: false };

  const areScalars = axes.length === 0;
  const [input, kernel] = areScalars ? operands.map((operand) => ({ ...operand, shape: [1] })) : operands;
  const fields = { op, mode, axes: areScalars ? [0] : axes, complex, kernelShape: kernel.shape };
  const result = await execute({ fields, input, kernel, device });
  return areScalars ? { ...result, shape: [] } : result;
}

/** As `scipy.signal.fftconvolve`. */
export const convolve = (signal: Signal, kernel: Signal, options?: ConvolveOptions): Promise<NdArray> =>
  convolution("convolve", signal, kernel, options);

/** As `scipy.signal.correlate`, with the `axes` of `fftconvolve`. */
export const correlate = (signal: Signal, kernel: Signal, options?: ConvolveOptions): Promise<NdArray> =>
  convolution("correlate", signal, kernel, options);
