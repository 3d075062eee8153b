/** `scipy.signal`'s `convolve` and `correlate`, as one circular convolution, padded so that nothing wraps around. */
import { folded } from "./graph/movement.ts";
import { axesOf, type HookTwins, type ReferenceTask } from "./job.ts";
import {
  centre,
  fourier,
  gather,
  mapValues,
  realPart,
  resize,
  scaled,
  sizeOf,
  type Tensor,
  uncentre,
  type Value,
} from "./tensor.ts";

const multiply = ([a, b]: Value, [c, d]: Value): Value => [a * c - b * d, a * d + b * c];

/** The modes of `scipy.ndimage`, as `numpy.pad` calls them. */
const PADDING = { reflect: "symmetric", mirror: "reflect", nearest: "edge", wrap: "wrap" } as const;

/** A stream's `input` is all of its blocks, end to end. With no kernel, `product` gets 1 for the kernel's spectrum. */
export function convolution(
  job: ReferenceTask,
  input: Tensor,
  kernel: Tensor | undefined,
  product: HookTwins["product"] = multiply,
): Tensor {
  const { mode = "full" } = job;
  const axes = axesOf(job);
  const correlate = job.op === "correlate";
  const taps = input.shape.map((_, axis) => kernel?.shape.at(axis - input.shape.length) ?? 1);
  const padding = mode === "circular" ? undefined : PADDING[job.border as keyof typeof PADDING];
  /** The samples of the border that are added at each end. */
  const margin = (axis: number): number => (padding ? taps[axis] - 1 : 0);
  const padded = (x: Tensor, axis: number): Tensor =>
    gather(x, axis, x.shape[axis] + 2 * margin(axis), (j) =>
      folded(j - margin(axis), x.shape[axis], padding ?? "zero"),
    );
  // Any period that holds the full result will do. On one axis, a power of two is by far the quickest.
  const period = (axis: number): number => {
    const full = input.shape[axis] + taps[axis] - 1 + margin(axis);
    return mode === "circular" ? input.shape[axis] : axes.length === 1 ? 2 ** Math.ceil(Math.log2(full)) : full;
  };
  const spectrumOf = (x: Tensor): Tensor =>
    axes.reduce((y, axis) => fourier(resize(y, axis, period(axis)), axis, false), x);

  const repeated = taps.reduce(
    (x, count, axis) => (axes.includes(axis) || count <= x.shape[axis] ? x : gather(x, axis, count, () => 0)),
    input,
  );
  const signal = job.input?.shift ? axes.reduce((x, axis) => uncentre(x, axis, x.shape[axis]), repeated) : repeated;
  const response = kernel && spectrumOf({ ...kernel, shape: taps });
  const responseAt = (at: number[]): Value => {
    if (!response) return [1, 0];
    const index = response.shape.reduce((sum, size, axis) => sum * size + (at[axis] % size), 0);
    return [response.re[index], correlate ? -response.im[index] : response.im[index]];
  };
  let y = mapValues(spectrumOf(padding ? axes.reduce(padded, signal) : signal), (value, at) =>
    product(value, responseAt(at), at),
  );

  for (const axis of axes) {
    const [size, spread] = [input.shape[axis], taps[axis] - 1];
    const skipped = mode === "same" ? spread >> 1 : mode === "valid" ? Math.min(spread, size - 1) : 0;
    const length = mode === "full" ? size + spread : mode === "valid" ? size + spread - 2 * skipped : size;
    // A linear correlation begins at its most negative lag.
    const first = margin(axis) + (correlate && mode !== "circular" ? skipped - spread : skipped);
    y = gather(fourier(y, axis, true), axis, length, (j) => (first + j + period(axis)) % period(axis));
    if (job.output?.shift) y = centre(y, axis);
  }
  y = scaled(y, 1 / sizeOf(axes.map(period)));
  return job.complex ? y : realPart(y);
}
