/** A valid descriptor as the reference reads it. The defaults are repeated here so that the compiler's are checked too. */
import type { Value } from "./tensor.ts";
import type { Window } from "./windows.ts";

export interface ReferenceTask {
  op: string;
  shape: readonly (number | null)[];
  axes?: readonly number[];
  s?: readonly number[];
  norm?: string;
  type?: number;
  orthogonalize?: boolean;
  input?: { real?: boolean; shift?: boolean; window?: Window | readonly Window[] };
  output?: { value?: string; shift?: boolean; filterbank?: readonly (readonly number[])[] };
  mode?: string;
  border?: string;
  kernelShape?: readonly number[];
  complex?: boolean;
  frame?: number;
  fftLength?: number;
  hop?: number;
  window?: Window;
  center?: boolean;
  pad?: string;
  stream?: boolean;
  frames?: number;
}

/** JavaScript functions that do the same as a descriptor's WGSL hooks. A real value has zero for its imaginary part. */
export interface HookTwins {
  load?: (value: Value, at: readonly number[]) => Value;
  product?: (signal: Value, kernel: Value, at: readonly number[]) => Value;
  store?: (value: Value, at: readonly number[]) => Value;
}

export function axesOf({ op, shape, axes, s, mode, kernelShape = [] }: ReferenceTask): number[] {
  const rank = shape.length;
  if (axes) return axes.map((axis) => (axis + rank) % rank);
  const hasBatch = shape[0] === null && rank > 1 && (kernelShape.at(-rank) ?? 1) === 1;
  const count = op.endsWith("stft") || mode === "stream" ? 1 : (s?.length ?? rank - Number(hasBatch));
  return Array.from({ length: count }, (_, index) => rank - count + index);
}

/** The factor on a transform which, unscaled and followed by its inverse, multiplies by `gain`. */
export function normFactor({ op, norm = "backward" }: ReferenceTask, gain: number): number {
  const scaledUnder = op.startsWith("i") ? "backward" : "forward";
  return norm === "ortho" ? gain ** -0.5 : norm === scaledUnder ? 1 / gain : 1;
}
