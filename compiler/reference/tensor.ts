/** Packed row-major arrays, and the operations along one axis from which the reference is built. */
import { type Line, lineTransform, swapped, zeroLine } from "./fourier.ts";

/** Real data has zeros for `im`. */
export interface Tensor extends Line {
  shape: number[];
}

export type Value = [re: number, im: number];

export const sizeOf = (shape: readonly number[]): number => shape.reduce((a, b) => a * b, 1);

export const zeros = (shape: number[]): Tensor => ({ shape, ...zeroLine(sizeOf(shape)) });

/** Replaces each line along `axis` by one of `length` values, which start as zeros and are written by `fill`. */
export function mapLines(x: Tensor, axis: number, length: number, fill: (from: Line, to: Line) => void): Tensor {
  const y = zeros(x.shape.with(axis, length));
  const [size, inner] = [x.shape[axis], sizeOf(x.shape.slice(axis + 1))];
  const [from, to] = [zeroLine(size), zeroLine(length)];
  for (let line = 0; line < x.re.length / size; line++) {
    const [outer, column] = [Math.floor(line / inner), line % inner];
    for (let j = 0, at = outer * size * inner + column; j < size; j++, at += inner) {
      from.re[j] = x.re[at];
      from.im[j] = x.im[at];
    }
    fill(from, to);
    for (let j = 0, at = outer * length * inner + column; j < length; j++, at += inner) {
      y.re[at] = to.re[j];
      y.im[at] = to.im[j];
      to.re[j] = to.im[j] = 0;
    }
  }
  return y;
}

/** Element j along `axis` becomes element `source(j)` times `weight(j)`, or zero where there is no such element. */
export function gather(
  x: Tensor,
  axis: number,
  length: number,
  source: (j: number) => number,
  weight: (j: number) => number = () => 1,
): Tensor {
  return mapLines(x, axis, length, (from, to) => {
    for (let j = 0; j < length; j++) {
      const at = source(j);
      if (at < 0 || at >= from.re.length) continue;
      to.re[j] = from.re[at] * weight(j);
      to.im[j] = from.im[at] * weight(j);
    }
  });
}

/** Pads with zeros, or crops, at the end. */
export const resize = (x: Tensor, axis: number, length: number): Tensor =>
  length === x.shape[axis] ? x : gather(x, axis, length, (j) => j);

export const weigh = (x: Tensor, axis: number, weights: ArrayLike<number>): Tensor =>
  gather(
    x,
    axis,
    x.shape[axis],
    (j) => j,
    (j) => weights[j],
  );

export const scaled = ({ shape, re, im }: Tensor, factor: number): Tensor => ({
  shape,
  re: re.map((value) => value * factor),
  im: im.map((value) => value * factor),
});

export const realPart = ({ shape, re }: Tensor): Tensor => ({ shape, re, im: new Float64Array(re.length) });

export function mapValues(x: Tensor, map: (value: Value, at: number[]) => Value): Tensor {
  const y = zeros(x.shape);
  const at = x.shape.map(() => 0);
  for (let index = 0; index < x.re.length; index++) {
    [y.re[index], y.im[index]] = map([x.re[index], x.im[index]], at);
    for (let axis = at.length - 1; axis >= 0 && ++at[axis] === x.shape[axis]; axis--) at[axis] = 0;
  }
  return y;
}

/** Unscaled in both directions. */
export function fourier(x: Tensor, axis: number, inverse: boolean): Tensor {
  const transform = lineTransform(x.shape[axis]);
  return mapLines(x, axis, x.shape[axis], (from, to) => {
    to.re.set(from.re);
    to.im.set(from.im);
    transform(inverse ? swapped(to) : to);
  });
}

export const halfSpectrum = (x: Tensor, axis: number): Tensor =>
  resize(fourier(x, axis, false), axis, (x.shape[axis] >> 1) + 1);

/** As NumPy: missing bins are zero, and the imaginary parts of DC and Nyquist are ignored. */
export function fromHalfSpectrum(x: Tensor, axis: number, length: number): Tensor {
  const full = mapLines(x, axis, length, (from, to) => {
    for (let k = 0; k < length; k++) {
      const bin = Math.min(k, length - k);
      to.re[k] = from.re[bin] ?? 0;
      if ((2 * k) % length !== 0) to.im[k] = (bin === k ? 1 : -1) * (from.im[bin] ?? 0);
    }
  });
  return realPart(fourier(full, axis, true));
}

/** `ifftshift`, padding or cropping to `length` around the centre. */
export const uncentre = (x: Tensor, axis: number, length: number): Tensor =>
  gather(x, axis, length, (j) => (j < length / 2 ? j : j - length) + (x.shape[axis] >> 1));

/** `fftshift`. */
export function centre(x: Tensor, axis: number): Tensor {
  const length = x.shape[axis];
  return gather(x, axis, length, (j) => (j + length - (length >> 1)) % length);
}

/** Row b weighs the reals along `axis` into band b. */
export function banded(x: Tensor, axis: number, rows: readonly (readonly number[])[]): Tensor {
  return mapLines(x, axis, rows.length, (from, to) => {
    to.re.set(rows.map((row) => row.reduce((sum, weight, bin) => sum + weight * from.re[bin], 0)));
  });
}
