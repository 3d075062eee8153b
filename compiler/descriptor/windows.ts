import type { WindowName } from "../../runtime/program.ts";

const cosine = (x: number): number => Math.cos(2 * Math.PI * x);

const SHAPES: Record<WindowName, (x: number) => number> = {
  hann: (x) => 0.5 - 0.5 * cosine(x),
  hamming: (x) => 0.54 - 0.46 * cosine(x),
  blackman: (x) => 0.42 - 0.5 * cosine(x) + 0.08 * cosine(2 * x),
  bartlett: (x) => 1 - Math.abs(2 * x - 1),
  tukey: (x) => (Math.abs(x - 0.5) < 0.25 ? 1 : SHAPES.hann(2 * x)),
};

export const windowValues = (name: WindowName, length: number): Float64Array =>
  Float64Array.from({ length }, (_, j) => (length === 1 ? 1 : SHAPES[name](j / length)));
