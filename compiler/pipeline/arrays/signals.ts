/** Short-time transforms and convolutions. */
import type { Size } from "../../../runtime/program.ts";
import type { Border, Framing, Window } from "../../descriptor/problem.ts";
import { windowFormula } from "../../descriptor/windows.ts";
import type { GraphBuilder } from "../graph/builder.ts";
import type { ArrayNode, Convolve, Edge, Transform } from "../graph/nodes.ts";
import { flip, frames, pad, resize } from "./axes.ts";
import { pointwise } from "./pointwise.ts";
import { transform, windowed } from "./transform.ts";

/** The transform of each frame, whose samples or bins lie along the axis after the time axis. */
const frameTransform = ({ axis, complex, fftLength, inverse }: Framing, scale: number): Omit<Transform, "kind"> => ({
  family: complex ? "complex" : "real",
  inverse,
  axes: [axis + 1],
  lengths: [fftLength],
  scale,
});

/** Replaces the time axis by [count, bins]. */
export function stft(builder: GraphBuilder, x: ArrayNode, framing: Framing, count: Size, scale: number): ArrayNode {
  const { axis, frame, hop, window, padding, edge } = framing;
  const padded = pad(builder, x, axis, [padding, padding], edge);
  const pieces = windowed(builder, frames(builder, padded, axis, { count, length: frame, hop }), axis + 1, window);
  return transform(builder, pieces, frameTransform(framing, scale));
}

/** A window over a power of two near its peak. The inverse multiplies by a window twice, which could leave f32's range. */
function normalized(window: Window): { weights: Window; unit: number } {
  if (!Array.isArray(window)) return { weights: window, unit: 1 };
  const peak = window.reduce((most, weight) => Math.max(most, Math.abs(weight)), 0);
  const unit = 2 ** Math.round(Math.log2(peak));
  return { weights: window.map((weight) => weight / unit), unit };
}

/** Replaces the bins by the samples of each frame, windowed for `overlapAdd`. */
export function synthesisFrames(builder: GraphBuilder, z: ArrayNode, framing: Framing, scale: number): ArrayNode {
  const { axis, frame } = framing;
  const { weights, unit } = normalized(framing.window);
  const pieces = resize(builder, transform(builder, z, frameTransform(framing, scale)), axis + 1, frame);
  return pointwise(builder, "multiply", windowed(builder, pieces, axis + 1, weights), 1 / unit);
}

/** Replaces the [frames, samples] of `synthesisFrames` by `size` samples. */
export function overlapAdd(builder: GraphBuilder, pieces: ArrayNode, framing: Framing, size: Size): ArrayNode {
  const { axis, frame, hop, padding } = framing;
  const window = windowFormula(normalized(framing.window).weights, frame);
  const added = (reals: ArrayNode): ArrayNode =>
    builder.node({ kind: "overlapAdd", axis, hop, padding, size, window }, reals);
  if (pieces.type !== "complex") return added(pieces);
  const parts = (["real", "imag"] as const).map((part) => added(pointwise(builder, part, pieces)));
  return pointwise(builder, "complex", ...parts);
}

/** Replaces [frames, bins] by `size` samples. */
export const istft = (builder: GraphBuilder, z: ArrayNode, framing: Framing, size: Size, scale: number): ArrayNode =>
  overlapAdd(builder, synthesisFrames(builder, z, framing, scale), framing, size);

/** The kernel whose convolution is the correlation with `kernel`. */
export const correlationKernel = (builder: GraphBuilder, kernel: ArrayNode, axes: readonly number[]): ArrayNode =>
  axes.reduce((y, axis) => flip(builder, y, axis), pointwise(builder, "conj", kernel));

/** `scipy.ndimage` and `numpy.pad` have different names for the same things, and mean different things by "reflect". */
export const EDGE_OF_BORDER: Record<Border, Edge> = {
  zero: "zero",
  reflect: "symmetric",
  mirror: "reflect",
  nearest: "edge",
  wrap: "wrap",
};

/** The operands have one rank. With no axes to convolve, they are only multiplied. */
export function convolve(
  builder: GraphBuilder,
  signal: ArrayNode,
  kernel: ArrayNode,
  axes: Convolve["axes"],
  edge: Edge = "zero",
): ArrayNode {
  if (axes.length === 0) return pointwise(builder, "multiply", signal, kernel);
  return builder.node({ kind: "convolve", axes, edge }, signal, kernel);
}
