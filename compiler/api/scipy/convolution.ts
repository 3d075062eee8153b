/** Convolution and correlation, in one line. */
import * as v from "valibot";
import { DataError } from "../../../runtime/errors.ts";
import { namesOfNullAxes } from "../../descriptor/ops/resolved-op.ts";
import { BORDERS, type Border } from "../../descriptor/problem.ts";
import { refuse, showList } from "../../descriptor/refuse.ts";
import { productOf } from "../../math/number-theory.ts";
import { type AxesOption, axesOption, distinctAxes } from "../arrays/arguments.ts";
import { type NdArray, parseSignal, type Signal, type SignalType, zeros } from "../arrays/signal.ts";
import type { Steps } from "../one-line/steps.ts";
import { type Call, followedBy, immediately, prepareCall } from "./execute.ts";
import { type CommonOptions, operandTypes, parseCallOptions } from "./operands.ts";
import { callPrepared, type Prepare, type Prepared } from "./recent-calls.ts";

export interface ConvolveOptions extends CommonOptions, AxesOption {
  /** Default: full. */
  mode?: "full" | "same" | "valid" | "circular";
  /** What lies beyond the signal's ends in `full` and `same` mode, as in `scipy.ndimage`. Default: zero. */
  border?: Border;
}

const CONVOLVE = {
  mode: v.optional(v.picklist(["full", "same", "valid", "circular", "stream"])),
  border: v.optional(v.picklist(BORDERS)),
  axes: axesOption,
};

function requireEqualRanks(signal: SignalType, kernel: SignalType): void {
  if (signal.shape.length === kernel.shape.length) return;
  throw new DataError(
    `The input has shape ${showList(signal.shape)} and the kernel ${showList(kernel.shape)}: ` +
      "give both the same number of axes, with a size of 1 along those to broadcast.",
  );
}

/** Along a shorter axis than so many kernels, overlap-save wastes too much of each block. */
const LEAST_KERNEL_LENGTHS = 4;
/** The most that the padding and the overlap of blocks multiply a long axis by. */
const GROWTH_IN_BLOCKS = 3;
/** Within the range of `height` and `width`, if other axes have few elements. */
const LONGEST_FREE_SIDE = 2 ** 13;
const MOST_FREE_CHANNELS = 8;

/** The axes to leave null, so that recordings and images of any size share one plan. Many short signals get their own. */
function freeAxes(input: SignalType, kernel: SignalType, axes: number[]): Pick<Call, "free" | "growth"> {
  const convolved = axes.filter((axis) => kernel.shape[axis] > 1).sort((a, b) => a - b);
  const sizes = convolved.map((axis) => input.shape[axis]);
  const elements = productOf(input.shape.map((size, axis) => Math.max(size, kernel.shape[axis])));
  const isLong = convolved.every((axis) => input.shape[axis] >= LEAST_KERNEL_LENGTHS * kernel.shape[axis]);
  const isInRange = sizes.length === 1 || (sizes.length === 2 && Math.max(...sizes) <= LONGEST_FREE_SIDE);
  if (!isLong || !isInRange || elements / productOf(sizes) > MOST_FREE_CHANNELS) return {};
  return {
    free: Object.fromEntries(namesOfNullAxes(sizes.length).map((name, place) => [name, convolved[place]])),
    growth: (GROWTH_IN_BLOCKS ** sizes.length * elements) / productOf(input.shape),
  };
}

function prepareConvolution(op: "convolve" | "correlate", given: unknown, sources: SignalType[]): Prepared {
  const options = parseCallOptions(op, CONVOLVE, given);
  const { mode, border, accuracy, device } = options;
  if (mode === "stream") refuse("mode", '"stream" keeps state between calls. Use plan().');
  if (options.axes?.length === 0) refuse("axes", "is empty. List the axes to convolve, or leave it out for all.");
  requireEqualRanks(sources[0], sources[1]);
  const axes = distinctAxes(options.axes, sources[0].shape);
  const complex = sources.some((source) => source.complex);
  const operands = operandTypes(sources, complex, options);
  // SciPy's answer to an empty operand is one empty axis, whatever the shapes.
  if (operands.some(({ shape }) => shape.includes(0))) return immediately(() => zeros([0], false, operands[0].double));

  const areScalars = axes.length === 0;
  const [input, kernel] = areScalars ? operands.map((operand) => ({ ...operand, shape: [1] })) : operands;
  const fields = { op, mode, border, axes: areScalars ? [0] : axes, complex, kernelShape: kernel.shape };
  const prepared = prepareCall({ fields, input, kernel, accuracy, device, ...freeAxes(input, kernel, axes) });
  return areScalars ? followedBy(prepared, (result) => ({ ...result, shape: [] })) : prepared;
}

function convolution(op: "convolve" | "correlate") {
  const prepare: Prepare = (options, signal, kernel) => prepareConvolution(op, options, [signal, kernel]);
  return (signal: Signal, kernel: Signal, options?: ConvolveOptions): Steps<NdArray> =>
    callPrepared(prepare, options, parseSignal(signal), parseSignal(kernel, "The kernel"));
}

export const convolve = /* @__PURE__ */ convolution("convolve");
export const correlate = /* @__PURE__ */ convolution("correlate");
