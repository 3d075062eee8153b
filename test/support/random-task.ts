/** Random valid descriptors of each family of ops, with fixed shapes and no layout. */
import { BORDERS } from "../../compiler/descriptor/problem.ts";
import type { Op, ValidDescriptor } from "../../compiler/descriptor/schema.ts";
import { sizeOf } from "../../compiler/reference/index.ts";
import type { Draws } from "./draws.ts";

const WINDOWS = ["hamming", "hann", "blackman", "bartlett", "tukey"] as const;

/** A shape of about `elements` at most, and some of its axes in any order. */
function randomAxes(draws: Draws, elements: number, mostRank: number) {
  const rank = draws.oneIn(3) ? draws.integer(1, mostRank) : draws.integer(1, 3);
  const sizes: number[] = [];
  while (sizes.length < rank) {
    const room = elements / sizeOf(sizes);
    sizes.push(draws.size(room ** Math.min(1, 1.6 / (rank - sizes.length))));
  }
  const shape = draws.shuffled(sizes);
  const axes = draws.shuffled([...shape.keys()].reverse()).slice(0, draws.integer(1, rank));
  return { shape, axes };
}

const randomNorm = (draws: Draws) => draws.pick([undefined, "backward", "ortho", "forward"] as const);

function randomTransform(draws: Draws, op: Op, elements: number): ValidDescriptor {
  const { shape, axes } = randomAxes(draws, elements, 7);
  const type = op.endsWith("fft") ? undefined : draws.pick([undefined, 1, 2, 3, 4] as const);
  const shortest = type === 1 && op.endsWith("dct") ? 2 : 1;
  for (const axis of axes) shape[axis] = Math.max(shortest, shape[axis]);
  const resized = (size: number) => (draws.oneIn(2) ? draws.integer(Math.max(shortest, size >> 1), 2 * size) : size);
  let s = draws.maybe(4, () => axes.map((axis) => resized(shape[axis])));
  if (op === "irfft") {
    s ??= axes.map((axis) => shape[axis]);
    if (!draws.oneIn(4)) shape[axes[axes.length - 1]] = (s[s.length - 1] >> 1) + 1;
  }
  // A named window starts with a zero, which may be all that a short axis keeps.
  const windowFor = (axis: number) =>
    shape[axis] < 6 || draws.oneIn(2) ? draws.weights(shape[axis]) : draws.pick(WINDOWS);
  const window = draws.maybe(5, () =>
    draws.oneIn(2) ? "hamming" : axes.length === 1 ? windowFor(axes[0]) : axes.map(windowFor),
  );
  const real = op === "fft" || op === "ifft" ? draws.maybe(5, () => true) : undefined;
  const [inputShift, outputShift] = [draws.maybe(5, () => true), draws.maybe(5, () => true)];
  return {
    op,
    shape,
    axes,
    s,
    type,
    orthogonalize: op.endsWith("fft") ? undefined : draws.maybe(3, () => draws.oneIn(2)),
    norm: randomNorm(draws),
    input: { real, window, shift: inputShift },
    output: { shift: outputShift },
  };
}

function randomConvolution(draws: Draws, op: Op, elements: number): ValidDescriptor {
  const { shape, axes: candidates } = randomAxes(draws, elements / 2, 5);
  const mode = draws.pick([undefined, "circular", "same", "valid", "full", "stream"] as const);
  const axes = candidates.slice(0, mode === "stream" ? 1 : 3);
  const reach = mode === "circular" || mode === "valid" ? 1 : mode === "stream" ? 6 : 1.5;
  const kernelShape = shape.map((size, axis) => {
    if (!axes.includes(axis)) return draws.oneIn(2) ? size : 1;
    return draws.oneIn(4) ? size : draws.size(size * reach);
  });
  const swapped = mode === "valid" && draws.oneIn(3);
  for (const axis of shape.keys()) {
    if (!axes.includes(axis) && draws.oneIn(4)) shape[axis] = 1;
    if (axes.includes(axis) && swapped) [shape[axis], kernelShape[axis]] = [kernelShape[axis], shape[axis]];
  }
  while (kernelShape.length > 1 && kernelShape[0] === 1 && draws.oneIn(2)) kernelShape.shift();
  const shift = () => (mode === "circular" ? draws.maybe(5, () => true) : undefined);
  const complex = draws.maybe(2, () => true);
  const hasBorder = mode === undefined || mode === "full" || mode === "same";
  const border = hasBorder ? draws.maybe(2, () => draws.pick(BORDERS)) : undefined;
  return { op, shape, axes, kernelShape, mode, border, complex, input: { shift: shift() }, output: { shift: shift() } };
}

function randomShortTime(draws: Draws, op: Op, elements: number): ValidDescriptor {
  const frame = 1 + draws.size(elements / 8);
  const frames = 1 + draws.size(elements / frame / 2);
  const { shape: batches } = randomAxes(draws, elements / frame / frames, 3);
  const axis = batches.length - 1 - draws.integer(0, batches.length - 1);
  const center = draws.maybe(3, () => false);
  const complex = draws.maybe(3, () => true);
  const fftLength = draws.maybe(3, () => draws.integer(frame, 2 * frame));
  const stream = draws.maybe(3, () => true);
  const pad = center === false || stream ? undefined : draws.pick([undefined, "reflect", "constant"] as const);
  const common = { op, axes: [axis], frame, fftLength, center, pad, complex, stream, norm: randomNorm(draws) };
  if (op === "stft") {
    const hop = draws.maybe(2, () => draws.size(frame * 1.5));
    const samples = frame + (frames - 1) * (hop ?? Math.max(1, frame >> 2)) + draws.integer(0, 5);
    const window = draws.maybe(2, () => (draws.oneIn(2) ? draws.weights(draws.size(frame)) : draws.pick(WINDOWS)));
    if (stream)
      return { ...common, shape: batches.with(axis, (frames - 1) * (hop ?? Math.max(1, frame >> 2))), hop, window };
    return {
      ...common,
      shape: batches.with(axis, samples),
      hop,
      window,
      frames: draws.maybe(4, () => draws.size(frames)),
    };
  }
  // Only windows with no zeros can be inverted without centring, or with frames that barely overlap.
  const positive = center === false || draws.oneIn(2);
  const window = positive ? (draws.oneIn(2) ? draws.weights(frame) : "hamming") : draws.pick([undefined, ...WINDOWS]);
  const hop = draws.maybe(2, () => draws.size(positive ? frame : frame / 2));
  const spanned = (frames - 1) * (hop ?? Math.max(1, frame >> 2));
  const s = stream
    ? undefined
    : draws.maybe(3, () => [draws.integer(1 + (spanned >> 1), spanned + (positive ? frame + 3 : frame >> 3))]);
  const bins = complex ? (fftLength ?? frame) : ((fftLength ?? frame) >> 1) + 1;
  return { ...common, shape: batches.toSpliced(axis, 1, stream ? frames - 1 : frames, bins), hop, window, s };
}

export function randomTask(draws: Draws, op: Op, elements: number): ValidDescriptor {
  if (op === "convolve" || op === "correlate") return randomConvolution(draws, op, elements);
  return (op.endsWith("stft") ? randomShortTime : randomTransform)(draws, op, elements);
}
