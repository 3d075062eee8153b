/** Chooses which axes of a result to draw, and what to call them and the values. */
import type { Problem } from "../../descriptor/problem.ts";
import { type Axis, LINE_COLOURS } from "./figure.ts";

export interface PlotGeometry {
  /** The result's axes that run across and up. `up` is -1 for a single line. Other axes are taken at index 0. */
  across: number;
  up: number;
  x: Axis;
  /** Absent where each index along `up` is a line. */
  y?: Axis;
  valueLabel: string;
  /** 10 for a power and 20 for a magnitude, or 0 to draw the value as it is. */
  decibelsPerDecade: number;
  inDecibels: boolean;
}

function isSpectrum({ task }: Problem): boolean {
  if (task.kind === "convolution" || task.kind === "trigonometric") return false;
  return !task.inverse;
}

function valueScale(problem: Problem): Pick<PlotGeometry, "valueLabel" | "decibelsPerDecade" | "inDecibels"> {
  const linear = (valueLabel: string) => ({ valueLabel, decibelsPerDecade: 0, inDecibels: false });
  if (problem.value === "phase") return linear("Phase (rad)");
  if (problem.value === "db") return { valueLabel: "Power (dB)", decibelsPerDecade: 0, inDecibels: true };
  if (problem.value === "power") return { valueLabel: "Power (dB)", decibelsPerDecade: 10, inDecibels: true };
  if (isSpectrum(problem)) return { valueLabel: "Magnitude (dB)", decibelsPerDecade: 20, inDecibels: true };
  return linear(problem.output.complex ? "Magnitude" : "Value");
}

export function layOut(problem: Problem, shape: number[], sampleRate?: number): PlotGeometry {
  const { task } = problem;
  const scale = valueScale(problem);
  const counted = (label: string, axis: number, step = 0, first = 0): Axis => ({
    label,
    from: (first - 0.5) * (step || 1),
    to: (first + shape[axis] - 0.5) * (step || 1),
    whole: step === 0,
  });
  const time = (label: string, axis: number, samples: number): Axis =>
    sampleRate ? counted("Time (s)", axis, samples / sampleRate) : counted(label, axis);
  const frequency = (axis: number, length: number, suffix = ""): Axis => {
    if (problem.filterbank?.axis === axis) return counted("Band", axis);
    const first = problem.output.shift && shape[axis] === length ? -(length >> 1) : 0;
    return counted(`Frequency (${sampleRate ? "Hz" : "bin"})${suffix}`, axis, (sampleRate ?? 0) / length, first);
  };

  if (task.kind === "shortTime" && !task.inverse) {
    const [across, up] = [task.axis, task.axis + 1];
    return { across, up, x: time("Frame", across, task.hop), y: frequency(up, task.fftLength), ...scale };
  }
  const axes = task.kind === "shortTime" ? [{ axis: task.axis }] : task.axes.toSorted((a, b) => b.axis - a.axis);
  const [x, y] = axes.map((entry): Axis => {
    const suffix = axes.length > 1 ? `, axis ${entry.axis}` : "";
    if (isSpectrum(problem) && "length" in entry) return frequency(entry.axis, entry.length, suffix);
    return task.kind === "trigonometric" || suffix
      ? counted(`Index${suffix}`, entry.axis)
      : time("Sample", entry.axis, 1);
  });
  const across = axes[0].axis;
  if (y) return { across, up: axes[1].axis, x, y, ...scale };
  const up = shape.findLastIndex((size, axis) => axis !== across && size > 1);
  return { across, up, x, y: shape[up] > LINE_COLOURS.length ? counted(`Index, axis ${up}`, up) : undefined, ...scale };
}
