/** Windows, and the tables that a program spells out. */
import type { Extension } from "../context.ts";
import type { NamedWindow, WindowName } from "../program.ts";

/** A window's value `j` samples from its nearer end. The ends lie `period` samples apart. */
type Shape = (j: number, period: number, parameter: number) => number;

const cosineSum =
  (...weights: number[]): Shape =>
  (j, period) =>
    weights.reduce((sum, weight, k) => sum + weight * Math.cos(2 * Math.PI * k * (j / period)), 0);

/** The modified Bessel function of order 0, by its series. */
function besselI0(x: number): number {
  let sum = 1;
  for (let k = 1, term = 1; term > sum * Number.EPSILON; k++) {
    term *= (x / (2 * k)) ** 2;
    sum += term;
  }
  return sum;
}

const shapes: Record<WindowName, Shape> = {
  hann: cosineSum(0.5, -0.5),
  hamming: cosineSum(0.54, -0.46),
  blackman: cosineSum(0.42, -0.5, 0.08),
  blackmanharris: cosineSum(0.35875, -0.48829, 0.14128, -0.01168),
  nuttall: cosineSum(0.3635819, -0.4891775, 0.1365995, -0.0106411),
  flattop: cosineSum(0.21557895, -0.41663158, 0.277263158, -0.083578947, 0.006947368),
  bartlett: (j, period) => (2 * j) / period,
  triang: (j, period) => (period % 2 ? (2 * j + 1) / (period + 1) : (2 * j + 2) / (period + 2)),
  cosine: (j, period) => Math.sin((Math.PI * (j + 0.5)) / (period + 1)),
  boxcar: () => 1,
  tukey(j, period, alpha) {
    const tapered = Math.min(alpha, 1) * period;
    return 2 * j < tapered ? shapes.hann(j, tapered, 0) : 1;
  },
  kaiser: (j, period, beta) => besselI0((2 * beta * Math.sqrt(j * (period - j))) / period) / besselI0(beta),
  gaussian: (j, period, deviation) => Math.exp(-0.5 * ((period / 2 - j) / deviation) ** 2),
};

export function windowValues({ name, parameter = 0.5, symmetric }: NamedWindow, length: number): Float64Array {
  const period = symmetric ? length - 1 : length;
  const values = new Float64Array(length).fill(1);
  const shape = shapes[name];
  // A periodic window lacks its last value, and a store past the end does nothing.
  if (length > 1) for (let j = 0; 2 * j <= period; j++) values[j] = values[period - j] = shape(j, period, parameter);
  return values;
}

function asComplex(reals: ArrayLike<number>): Float64Array {
  const values = new Float64Array(2 * reals.length);
  for (let j = 0; j < reals.length; j++) values[2 * j] = reals[j];
  return values;
}

export const windows: Extension = {
  window: (formula) => asComplex(windowValues(formula, formula.length)),
  values: ({ values }) => asComplex(values),
  indices: ({ values }) => values,
};
