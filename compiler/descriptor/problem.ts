/** A plain op's descriptor with every default filled in and every rule checked. */
import type { NamedWindow, Port, Precision, Program } from "../../runtime/program.ts";
import { primeFactors } from "../math/number-theory.ts";
import { periodOf, type TrigonometricType } from "../math/trigonometric.ts";

/**
 * One of the user's arrays, in the user's own axes. Where the descriptor has `null`, the size is the name
 * that `bind` knows it by. Strides are never negative, and an output's never overlap.
 */
export interface UserArray extends Omit<Port, "name" | "role" | "entryStride" | "entrySpan"> {
  shift: boolean;
}

export const HOOK_NAMES = ["load", "product", "store"] as const;

export type HookName = (typeof HOOK_NAMES)[number];

export const isHookName = (field: string): boolean => HOOK_NAMES.includes(field as HookName);

/** What a convolution finds beyond the signal's ends, in the words of `scipy.ndimage`. */
export const BORDERS = ["zero", "reflect", "mirror", "nearest", "wrap"] as const;

export type Border = (typeof BORDERS)[number];

export type Window = NamedWindow | number[];

export interface TransformedAxis {
  /** Counted from the front of the input's shape. */
  axis: number;
  /** The length of the transform: `s`, so for `irfft` the real length. */
  length: number;
  /** As long as the input's axis, and applied before it is padded, cropped or shifted. */
  window?: Window;
}

export interface ConvolvedAxis {
  axis: number;
  /** Output element i is element `start + i` of the full result, which wraps around in `circular` mode. */
  start: number;
}

/** Of `stft` or `istft`. */
export interface Framing {
  kind: "shortTime";
  inverse: boolean;
  /** The signal's time axis. The spectrum has the axes [frames, bins] in its place. */
  axis: number;
  /** Whether the signal is complex, so that the spectrum has all `fftLength` bins. */
  complex: boolean;
  frame: number;
  /** At least `frame`, which is padded with zeros at its end. */
  fftLength: number;
  hop: number;
  /** `frame` values. */
  window: Window;
  /** The samples added at each end, or trimmed by the inverse: `frame >> 1` or 0. */
  padding: number;
  /** What those samples are. */
  edge: "reflect" | "zero";
  /** Whether each run continues the signal of the run before. */
  stream: boolean;
}

/** `axes` keeps the user's order: a real transform halves the last. */
export type Task =
  | { kind: "complex"; inverse: boolean; axes: TransformedAxis[] }
  | { kind: "real"; inverse: boolean; axes: TransformedAxis[] }
  | {
      kind: "trigonometric";
      family: "dct" | "dst";
      /** The forward type to compute: the inverse of type 2 is type 3, and the reverse. */
      type: TrigonometricType;
      /** Whether the end points get SciPy's factors of sqrt(2). */
      orthogonal: boolean;
      axes: TransformedAxis[];
    }
  | {
      kind: "convolution";
      /** Whether the kernel is reversed and conjugated first. */
      correlate: boolean;
      mode: "full" | "same" | "valid" | "circular" | "stream";
      /** It is `wrap` in `circular` mode. */
      border: Border;
      axes: ConvolvedAxis[];
      /** Of the input's rank. Absent when a `product` hook replaces the kernel (`circular` only). */
      kernelShape?: number[];
    }
  | Framing;

export interface Problem {
  /** The validated descriptor, as the user gave it. */
  descriptor: Record<string, unknown>;
  task: Task;
  precision: Precision;
  inPlace: boolean;
  input: UserArray;
  output: UserArray;
  /** False when a `load` hook generates the input. */
  readsInput: boolean;
  /**
   * The factor on the unnormalised sums (with SciPy's 2 in a DCT or DST), from `norm`. It is 1 for a convolution, and
   * includes the 1 / fftLength of `istft`.
   */
  scale: number;
  value: "complex" | "magnitude" | "power" | "db" | "phase";
  /** Row b weighs the bins along the output's `axis` into band b. */
  filterbank?: { axis: number; rows: number[][] };
  hooks: Partial<Record<HookName, string>>;
  /** The values that the null axes may take. Every rule and every plan must hold for all of them. */
  parameters: Program["parameters"];
  /** How many leading batch axes number the entries, between which the runtime may cut a job. */
  entryRank: number;
}

/** The input's axes that a task transforms. */
export const axesOf = (task: Task): number[] =>
  task.kind === "shortTime" ? [task.axis] : task.axes.map(({ axis }) => axis);

/** The axis along which each run continues the one before, if the task is a stream. */
export function streamAxisOf(task: Task): number | undefined {
  const isStream = task.kind === "shortTime" ? task.stream : task.kind === "convolution" && task.mode === "stream";
  return isStream ? axesOf(task)[0] : undefined;
}

/** The batch axes on which one signal meets several kernels. */
export function broadcastAxesOf({ task, input, output }: Pick<Problem, "task" | "input" | "output">): number[] {
  if (task.kind !== "convolution") return [];
  return [...input.shape.keys()].filter(
    (axis) => !axesOf(task).includes(axis) && input.shape[axis] !== output.shape[axis],
  );
}

/** A transform with no larger prime factor has the tightest error bound. */
export const LARGEST_SMOOTH_PRIME = 31;

/** Of the lengths of the DFTs that define a transform. */
export function largestPrimeOf(task: Extract<Task, { axes: TransformedAxis[] }>): number {
  const periods = task.axes.map(({ length }) =>
    task.kind === "trigonometric" ? periodOf(task.family, task.type, length) : length,
  );
  return Math.max(1, ...periods.flatMap((period) => primeFactors(period)));
}
