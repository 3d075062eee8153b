/** Windows, and the tables that a program spells out. */
import type { Extension } from "../context.ts";
import type { WindowName } from "../program.ts";

const cosine = (turns: number): number => Math.cos(2 * Math.PI * turns);

/** By the distance from the nearer end, as a fraction of the period. */
const shapes: Record<WindowName, (distance: number) => number> = {
  hann: (distance) => 0.5 - 0.5 * cosine(distance),
  hamming: (distance) => 0.54 - 0.46 * cosine(distance),
  blackman: (distance) => 0.42 - 0.5 * cosine(distance) + 0.08 * cosine(2 * distance),
  bartlett: (distance) => 2 * distance,
  tukey: (distance) => (distance < 0.25 ? shapes.hann(2 * distance) : 1),
};

/** A periodic window, as `scipy.signal.get_window` makes it. */
export const windowValues = (name: WindowName, length: number): Float64Array =>
  new Float64Array(length).map((_, j) => (length === 1 ? 1 : shapes[name](Math.min(j, length - j) / length)));

function asComplex(reals: ArrayLike<number>): Float64Array {
  const values = new Float64Array(2 * reals.length);
  for (let j = 0; j < reals.length; j++) values[2 * j] = reals[j];
  return values;
}

export const windows: Extension = {
  window: ({ name, length }) => asComplex(windowValues(name, length)),
  values: ({ values }) => asComplex(values),
  indices: ({ values }) => values,
};
