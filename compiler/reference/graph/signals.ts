/** The graph's transforms, convolutions and tables, on the reference's own. */
import type { Formula } from "../../../runtime/program.ts";
import type { Convolve, Transform } from "../../pipeline/graph/nodes.ts";
import { fourier, fromHalfSpectrum, gather, halfSpectrum, resize, scaled, sizeOf, type Tensor } from "../tensor.ts";
import { trigonometric } from "../trigonometric.ts";
import { windowOf } from "../windows.ts";
import { folded } from "./movement.ts";
import { pointwise } from "./pointwise.ts";

/** A source makes only these two kinds of table. */
export function tableValues(formula: Formula): Float64Array {
  if (formula.kind === "values") return Float64Array.from(formula.values);
  if (formula.kind !== "window") throw new Error(`The reference has no table of kind "${formula.kind}".`);
  const name = formula.symmetric ? `${formula.name}_symmetric` : formula.name;
  return windowOf(formula.parameter === undefined ? name : [name, formula.parameter], formula.length);
}

export function transform({ family, inverse, axes, lengths, scale, type, orthogonal }: Transform, x: Tensor): Tensor {
  const along = (some: number[], start: Tensor): Tensor => some.reduce((y, axis) => fourier(y, axis, inverse), start);
  const [whole, halved] = [axes.slice(0, -1), axes[axes.length - 1]];
  if (family === "complex") return scaled(along(axes, x), scale);
  if (family === "real" && inverse)
    return scaled(fromHalfSpectrum(along(whole, x), halved, lengths[whole.length]), scale);
  if (family === "real") return scaled(along(whole, halfSpectrum(x, halved)), scale);
  const task = { op: family, shape: x.shape, type, orthogonalize: orthogonal };
  return scaled(
    axes.reduce((y, axis) => trigonometric(task, y, axis), x),
    scale,
  );
}

export function convolve({ axes, edge }: Convolve, signal: Tensor, kernel: Tensor, resultShape: number[]): Tensor {
  const spread = (axis: number): number => kernel.shape[axis] - 1;
  const margin = (axis: number): number => (edge === "zero" ? 0 : spread(axis));
  // What wraps around lands in the leading margin, which is dropped.
  const period = (axis: number): number => signal.shape[axis] + margin(axis) + spread(axis);
  const extend = (y: Tensor, { axis }: { axis: number }): Tensor =>
    gather(y, axis, period(axis), (j) => folded(j - margin(axis), signal.shape[axis], edge));
  const spectra = [axes.reduce(extend, signal), kernel].map((x) =>
    axes.reduce((y, { axis }) => fourier(resize(y, axis, period(axis)), axis, false), x),
  );
  const shape = spectra[0].shape.map((size, axis) => Math.max(size, spectra[1].shape[axis]));
  const sums = axes.reduce(
    (y, { axis, start }) => gather(fourier(y, axis, true), axis, resultShape[axis], (j) => margin(axis) + start + j),
    pointwise("multiply", spectra, shape),
  );
  return scaled(sums, 1 / sizeOf(axes.map(({ axis }) => period(axis))));
}
