/** Windows, each from its definition on -1 <= x <= 1. */

export type Window = string | readonly [name: string, parameter: number] | readonly number[];

const ALIASES: Record<string, RegExp> = {
  hann: /^han$/,
  hamming: /^hamm?$/,
  blackman: /^(black|blk)$/,
  blackmanharris: /^(blackharr|bkh)$/,
  nuttall: /^nutl?$/,
  flattop: /^fla?t$/,
  bartlett: /^ba?rt$/,
  triang: /^tri(angle)?$/,
  cosine: /^halfcosine$/,
  boxcar: /^(box|ones|rect|rectangular)$/,
  tukey: /^tuk$/,
  kaiser: /^ksr$/,
  gaussian: /^(gauss|gss)$/,
};

/** More than a Bessel function needs for full accuracy, up to an argument of 700. */
const QUADRATURE_POINTS = 160;

/** exp(-z) I0(z), as the mean of exp(z (cos t - 1)) over half a turn. */
function scaledBessel(z: number): number {
  let sum = 0;
  for (let j = 0.5; j < QUADRATURE_POINTS; j++)
    sum += Math.exp(-2 * z * Math.sin((Math.PI * j) / (2 * QUADRATURE_POINTS)) ** 2);
  return sum / QUADRATURE_POINTS;
}

const hann = (x: number): number => Math.sin((Math.PI / 2) * (1 - x)) ** 2;

const harmonics =
  (...weights: number[]) =>
  (x: number): number =>
    weights.reduce((sum, weight, k) => sum + weight * Math.cos(k * Math.PI * x), 0);

/** `x` is the distance from the middle, and the symmetric window has `points` values. */
const WINDOWS: Record<string, (x: number, points: number, parameter: number) => number> = {
  hann,
  hamming: (x) => 0.08 + 0.92 * hann(x),
  blackman: (x) => hann(x) * (0.36 + 0.64 * hann(x)),
  blackmanharris: harmonics(0.35875, 0.48829, 0.14128, 0.01168),
  nuttall: harmonics(0.3635819, 0.4891775, 0.1365995, 0.0106411),
  flattop: harmonics(0.21557895, 0.41663158, 0.277263158, 0.083578947, 0.006947368),
  bartlett: (x) => 1 - x,
  triang: (x, points) => 1 - (x * (points - 1)) / (points + (points % 2)),
  cosine: (x, points) => Math.cos((Math.PI * x * (points - 1)) / (2 * points)),
  boxcar: () => 1,
  tukey(x, _, alpha = 0.5) {
    const flat = Math.max(0, 1 - alpha);
    return x <= flat ? 1 : hann((x - flat) / (1 - flat));
  },
  kaiser(x, _, beta) {
    const [whole, part] = [Math.abs(beta), Math.abs(beta) * Math.sqrt((1 - x) * (1 + x))];
    return (Math.exp(part - whole) * scaledBessel(part)) / scaledBessel(whole);
  },
  gaussian: (x, points, deviation) => Math.exp(-(((x * (points - 1)) / deviation) ** 2) / 8),
};

/** A window by name, or the user's values in the middle of `length`. */
export function windowOf(window: Window, length: number): Float64Array {
  const values = new Float64Array(length);
  const [spelling, parameter] = typeof window === "string" ? [window] : window;
  if (typeof spelling !== "string") {
    values.set(window as number[], (length - window.length) >> 1);
    return values;
  }
  if (length === 1) return values.fill(1);
  const [alias, suffix] = spelling.split("_");
  const shape = WINDOWS[Object.keys(ALIASES).find((name) => ALIASES[name].test(alias)) ?? alias];
  const points = suffix === "symmetric" ? length : length + 1;
  return values.map((_, j) => shape(Math.abs(2 * j - points + 1) / (points - 1), points, parameter as number));
}
