/** The operations that move or reduce elements. */
import type { Edge, ReductionFunction } from "../../pipeline/graph/nodes.ts";
import type { Line } from "../fourier.ts";
import { gather, mapLines, type Tensor, zeros } from "../tensor.ts";
import { offsetsOf, stridesOf } from "./pointwise.ts";

/** The element that a position beyond the ends repeats, by folding at one end after the other. */
export function folded(position: number, size: number, edge: Edge): number {
  const last = size - 1;
  if (edge === "zero") return position;
  if (edge === "edge" || size === 1) return Math.min(Math.max(position, 0), last);
  if (edge === "wrap") return position - size * Math.floor(position / size);
  const gap = edge === "symmetric" ? 1 : 0;
  let at = position;
  while (at < 0 || at > last) at = at < 0 ? -at - gap : 2 * last + gap - at;
  return at;
}

export function remap(x: Tensor, axis: number, sizes: number[], weights: number[], offset: number, edge: Edge): Tensor {
  const positions = offsetsOf(sizes, weights);
  return gather(x, axis, positions.length, (j) => folded(offset + positions[j], x.shape[axis], edge));
}

export function permute(x: Tensor, order: readonly (number | null)[], shape: number[]): Tensor {
  const strides = stridesOf(x.shape);
  const offsets = offsetsOf(
    shape,
    order.map((axis) => (axis === null ? 0 : strides[axis])),
  );
  return { shape, re: offsets.map((at) => x.re[at]), im: offsets.map((at) => x.im[at]) };
}

function pairwiseSum(values: Float64Array, from = 0, to = values.length): number {
  const middle = (from + to) >>> 1;
  return to - from === 1 ? values[from] : pairwiseSum(values, from, middle) + pairwiseSum(values, middle, to);
}

function peakOf({ re, im }: Line): [number, number] {
  let best = 0;
  for (let j = 1; j < re.length; j++) {
    const ties = re[j] === re[best] || (Number.isNaN(re[j]) && Number.isNaN(re[best]));
    if (ties ? im[j] < im[best] : re[j] > re[best] || Number.isNaN(re[j])) best = j;
  }
  return [re[best], im[best]];
}

const REDUCTIONS: Record<ReductionFunction, (line: Line) => [number, number]> = {
  sum: ({ re, im }) => [pairwiseSum(re), pairwiseSum(im)],
  max: ({ re }) => [re.reduce((a, b) => Math.max(a, b)), 0],
  min: ({ re }) => [re.reduce((a, b) => Math.min(a, b)), 0],
  peak: peakOf,
};

export const reduce = (name: ReductionFunction, x: Tensor, axis: number): Tensor =>
  mapLines(x, axis, 1, (from, to) => {
    [to.re[0], to.im[0]] = REDUCTIONS[name](from);
  });

export function positions(size: number): Tensor {
  const y = zeros([size]);
  return { ...y, re: y.re.map((_, j) => j) };
}
