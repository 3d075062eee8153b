/** `stft` and `istft`, with the conventions of `torch.stft`. */

import type { Size } from "../../../runtime/program.ts";
import { floorDivide, minus, plus, times } from "../../math/sizes.ts";
import type { Framing, Window } from "../problem.ts";
import { refuse, showList } from "../refuse.ts";
import type { ValidDescriptor } from "../schema.ts";
import { windowOf } from "../windows.ts";
import { leastInvertibleFrames } from "./overlap-add.ts";
import { axesFromFront, binsOf, inputShape, normScale, type ResolvedOp } from "./resolved-op.ts";
import { checkStream, historyLengthOf } from "./short-time-stream.ts";

function centredWindow(window: Window, frame: number): Window {
  if (!Array.isArray(window)) return window;
  if (window.length > frame) {
    refuse("window", `has ${window.length} values, more than \`frame\`. Give at most ${frame}, or a longer frame.`);
  }
  const lead = (frame - window.length) >> 1;
  return Array.from({ length: frame }, (_, index) => window[index - lead] ?? 0);
}

/** For `istft`, `axes` may name the frames, the frames and the bins, or the last axis. All mean the frames. */
function timeAxisOf({ op, shape, axes = [-1] }: ValidDescriptor): number {
  const [axis, ...others] = axesFromFront(axes, shape.length);
  const namesBins = op === "istft" && others.length === 1 && others[0] === axis + 1;
  if (others.length > 0 && !namesBins) {
    refuse("axes", `${showList(axes)} lists several axes, but ${op} has one time axis. List only that.`);
  }
  if (op === "stft") return axis;
  if (shape.length < 2) refuse("shape", `${showList(shape)} has one axis, but istft takes [..., frames, bins].`);
  return Math.min(axis, shape.length - 2);
}

function framingOf(descriptor: ValidDescriptor): Framing {
  const { op, frame, window = "hann", center = true, complex = false, pad, stream = false } = descriptor;
  if (frame === undefined) refuse("frame", `is required by ${op}. Give the samples in one frame, such as 1024.`);
  const { fftLength = frame } = descriptor;
  if (fftLength < frame) refuse("fftLength", `is ${fftLength}, shorter than \`frame\`. Give at least ${frame}.`);
  if (pad && !center) refuse("pad", "does not apply when `center` is false, as nothing is padded. Remove one of them.");
  return {
    kind: "shortTime",
    inverse: op === "istft",
    axis: timeAxisOf(descriptor),
    complex,
    frame,
    fftLength,
    hop: descriptor.hop ?? Math.max(1, frame >> 2),
    window: centredWindow(windowOf("window", window), frame),
    padding: center ? frame >> 1 : 0,
    edge: stream || pad === "constant" ? "zero" : "reflect",
    stream,
  };
}

const binCountOf = ({ complex, fftLength }: Framing): number => (complex ? fftLength : binsOf(fftLength));

function checkBins(task: Framing, bins: Size): void {
  const { axis, complex, frame, fftLength } = task;
  if (bins === binCountOf(task)) return;
  const length = `${fftLength === frame ? "a frame" : "an `fftLength`"} of ${fftLength}`;
  const fix = bins === fftLength ? "For a complex signal, set `complex`." : "Make them agree.";
  const expected = `${length} has ${binCountOf(task)} for a ${complex ? "complex" : "real"} signal`;
  refuse("shape", `has ${bins} bins on axis ${axis + 1}, but ${expected}. ${fix}`);
}

function analysis(descriptor: ValidDescriptor, task: Framing): Omit<ResolvedOp, "task" | "scale"> {
  const { axis, frame, hop, padding, edge, complex } = task;
  const shape = inputShape(descriptor, axis);
  const samples = shape[axis];
  const available = plus(floorDivide(minus(samples, frame - 2 * padding), hop), 1);
  // The signal must fill one frame, and be longer than any padding that is reflected from it.
  const shortest = Math.max(edge === "reflect" ? padding + 1 : 1, frame - 2 * padding);
  const leastLength = Math.max(shortest, frame - 2 * padding + hop * ((descriptor.frames ?? 1) - 1));
  if (typeof samples === "number" && samples < shortest) {
    refuse(
      "frame",
      `${frame} needs at least ${shortest} samples, not ${samples}. Pad the signal, or shorten the frame.`,
    );
  }
  if (typeof samples === "number" && samples < leastLength) {
    refuse(
      "frames",
      `is ${descriptor.frames}, but ${samples} samples give only ${available}. Ask for at most that many.`,
    );
  }
  return {
    input: { shape, complex },
    output: { shape: shape.toSpliced(axis, 1, descriptor.frames ?? available, binCountOf(task)), complex: true },
    binAxis: axis + 1,
    leastSizes: { length: leastLength },
  };
}

function synthesis(descriptor: ValidDescriptor, task: Framing): Omit<ResolvedOp, "task" | "scale"> {
  const { axis, frame, hop, padding } = task;
  const shape = inputShape(descriptor, axis);
  const [frames, bins] = shape.slice(axis);
  checkBins(task, bins);
  const { s } = descriptor;
  if (s && s.length > 1) refuse("s", `${showList(s)} must hold one length for istft: the signal's.`);
  const samples = s?.[0] ?? plus(times(minus(frames, 1), hop), frame - 2 * padding);
  if (samples === 0) refuse("s", "is required here, as one centred frame leaves no samples. Give the signal's length.");
  return {
    input: { shape, complex: true },
    output: { shape: shape.toSpliced(axis, 2, samples), complex: task.complex },
    leastSizes: { length: leastInvertibleFrames(task, frames, samples) },
  };
}

/** One frame for each hop, in either direction. */
function streaming(descriptor: ValidDescriptor, task: Framing): Omit<ResolvedOp, "task" | "scale"> {
  const { axis, hop, complex, inverse } = task;
  checkStream(descriptor, task);
  const shape = inputShape(descriptor, axis);
  if (!inverse) {
    const spectra = shape.toSpliced(axis, 1, floorDivide(shape[axis], hop), binCountOf(task));
    return {
      input: { shape, complex },
      output: { shape: spectra, complex: true },
      binAxis: axis + 1,
      leastSizes: { length: hop },
    };
  }
  checkBins(task, shape[axis + 1]);
  // Every hop is covered alike: by its own frame and those of the history.
  const history = historyLengthOf(task);
  leastInvertibleFrames({ ...task, padding: history * hop }, history + 2, 2 * hop);
  const samples = shape.toSpliced(axis, 2, times(shape[axis], hop));
  return { input: { shape, complex: true }, output: { shape: samples, complex } };
}

export function resolveShortTime(descriptor: ValidDescriptor): ResolvedOp {
  const task = framingOf(descriptor);
  const arrays = (task.stream ? streaming : task.inverse ? synthesis : analysis)(descriptor, task);
  return { task, scale: normScale(descriptor, task.inverse, task.fftLength), ...arrays };
}
