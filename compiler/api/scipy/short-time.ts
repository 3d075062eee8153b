/** The short-time transform and its inverse, in one line. Their options are the descriptor's fields. */
import * as v from "valibot";
import { DataError } from "../../../runtime/errors.ts";
import { showList } from "../../descriptor/refuse.ts";
import { type Descriptor, descriptorSchema } from "../../descriptor/schema.ts";
import { axisFromFront, integer, positiveInteger } from "../arrays/arguments.ts";
import { type NdArray, parseSignal, type Signal, type SignalType } from "../arrays/signal.ts";
import type { Steps } from "../one-line/steps.ts";
import { prepareCall } from "./execute.ts";
import { type CommonOptions, operandTypes, parseCallOptions } from "./operands.ts";
import { callPrepared, type Prepared } from "./recent-calls.ts";

type FramingField = "frame" | "fftLength" | "hop" | "window" | "center" | "pad" | "complex" | "norm";

interface FramingOptions extends CommonOptions, Pick<Descriptor, FramingField> {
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

/** An option that goes into the descriptor as it is, and is checked there. */
const descriptorField = v.optional(v.any());

const { frame, fftLength, hop, center, pad, complex, norm, frames } = descriptorSchema.entries;
const FRAMING = {
  frame,
  fftLength,
  hop,
  center,
  pad,
  complex,
  norm,
  window: descriptorField,
  axis: v.optional(integer, -1),
};
const STFT = { ...FRAMING, frames, value: descriptorField, filterbank: descriptorField };
const ISTFT = { ...FRAMING, length: v.optional(positiveInteger) };
const WORDS = { s: "`length`", "output.value": "`value`", "output.filterbank": "`filterbank`" };

const freeAxes = (time: number) => ({ batch: time > 0 ? (0 as const) : undefined, length: time });

function prepareStft(options: unknown, source: SignalType): Prepared {
  const { axis, value, filterbank, precision, accuracy, device, ...framing } = parseCallOptions("stft", STFT, options);
  const { complex = source.complex } = framing;
  if (source.complex && !complex) throw new DataError("`complex` is false, but the input is complex: leave it out.");
  const time = axisFromFront("axis", axis, source.shape.length);
  if (source.shape[time] === 0) throw new DataError(`The input has no samples along axis ${time}: pass at least one.`);
  const [input] = operandTypes([source], complex, { precision });
  const fields = { ...framing, op: "stft" as const, complex, axes: [time], output: { value, filterbank } };
  return prepareCall({ fields, input, free: freeAxes(time), words: WORDS, accuracy, device });
}

function prepareIstft(options: unknown, spectrum: SignalType): Prepared {
  const { axis, length, precision, accuracy, device, ...framing } = parseCallOptions("istft", ISTFT, options);
  const [input] = operandTypes([spectrum], true, { precision });
  const refuseShape = (): never => {
    throw new DataError(`The input has shape ${showList(input.shape)}: istft needs [frames, bins], with some of each.`);
  };
  if (input.shape.length < 2) refuseShape();
  const time = axisFromFront("axis", axis, input.shape.length - 1);
  const [frameCount, bins] = input.shape.slice(time);
  if (frameCount === 0 || bins === 0) refuseShape();
  const s = length === undefined ? undefined : [length];
  const usualFrame = framing.fftLength ?? (framing.complex ? bins : Math.max(1, 2 * bins - 2));
  const fields = { frame: usualFrame, ...framing, op: "istft" as const, axes: [time], s };
  // A given length is checked against the number of frames, which must then be known.
  const free = s ? { ...freeAxes(time), length: undefined } : freeAxes(time);
  return prepareCall({ fields, input, free, words: WORDS, accuracy, device });
}

export const stft = (signal: Signal, options: StftOptions): Steps<NdArray> =>
  callPrepared(prepareStft, options, parseSignal(signal));

export const istft = (spectrum: Signal, options?: IstftOptions): Steps<NdArray> =>
  callPrepared(prepareIstft, options, parseSignal(spectrum));
