/** The frequencies of a result that is a spectrum along one axis. */
import type { Problem } from "../../descriptor/problem.ts";

export interface SpectrumAxis {
  axis: number;
  /** The length of the transform. */
  length: number;
  /** Negative for the upper half of a full spectrum, as in `fftfreq`. */
  binAt(index: number): number;
}

export interface Sampling {
  sampleRate?: number;
  centerFrequency?: number;
}

export function spectrumAxisOf({ task, output, filterbank }: Problem): SpectrumAxis | undefined {
  if (task.kind === "convolution" || task.kind === "trigonometric" || task.inverse || filterbank) return undefined;
  const axes = task.kind === "shortTime" ? [{ axis: task.axis + 1, length: task.fftLength }] : task.axes;
  if (axes.length > 1) return undefined;
  const [{ axis, length }] = axes;
  const isHalf = task.kind === "shortTime" ? !task.complex : task.kind === "real";
  const binAt = (index: number): number => {
    if (isHalf) return index;
    if (output.shift) return index - (length >> 1);
    return 2 * index < length ? index : index - length;
  };
  return { axis, length, binAt };
}

/** Undefined if the rate is unknown. A radio's center frequency is added. */
export function hertzOf({ length }: SpectrumAxis, { sampleRate, centerFrequency = 0 }: Sampling) {
  return sampleRate === undefined ? undefined : (bin: number): number => centerFrequency + (bin * sampleRate) / length;
}
