/** The positions of maxima and minima, as reductions of pairs of a value and its position. */
import type { Size } from "../../../runtime/program.ts";
import { evaluate } from "../../../runtime/size.ts";
import { LIMITS } from "../../descriptor/limits.ts";
import { ceilDivide, mapFreeSizes, volume } from "../../math/sizes.ts";
import type { GraphBuilder } from "../graph/builder.ts";
import type { ArrayNode } from "../graph/nodes.ts";
import { EXACT_IN_F32, number } from "./numbers.ts";
import { alongAxis, dropAxes } from "./permute.ts";
import { pointwise, pointwiseOf } from "./pointwise.ts";
import { beforeMerging, reduce, sizeValue } from "./reduce.ts";
import { remap } from "./remap.ts";

const sizesAlong = (x: ArrayNode, axes: readonly number[]): Size[] => axes.map((axis) => x.shape[axis]);

/** Each element's row-major position among `axes`. */
function flatPositions(builder: GraphBuilder, x: ArrayNode, axes: number[], type: "real" | "integer"): ArrayNode {
  const make = pointwiseOf(builder);
  const terms = axes.map((axis, index) => {
    const positions = builder.node({ kind: "positions", size: x.shape[axis], type });
    const stride = sizeValue(builder, volume(sizesAlong(x, axes.slice(index + 1))), type);
    return make("multiply", alongAxis(builder, positions, axis, x.shape.length), stride);
  });
  return terms.reduce((sum, term) => make("add", sum, term), number(builder, 0, type));
}

/** Positions are held as f32. A longer axis is searched in blocks, of the least size at which their numbers are exact. */
const BLOCK = (LIMITS.integer + 1) / EXACT_IN_F32;

interface Peak {
  value: ArrayNode;
  index: ArrayNode;
}

/** The peak among the peaks of blocks of `blockSize` positions, which lie along `axes`. */
function peakOfBlocks(builder: GraphBuilder, blocks: Peak, axes: number[], blockSize: Size): Peak {
  const make = pointwiseOf(builder);
  const best = firstPeak(builder, blocks.value, axes);
  const isBest = make("equal", flatPositions(builder, blocks.value, axes, "integer"), best.index);
  const within = reduce(builder, "max", make("where", isBest, blocks.index, 0), axes);
  const before = make("multiply", best.index, sizeValue(builder, blockSize, "integer"));
  return { value: best.value, index: make("add", before, within) };
}

function firstPeak(builder: GraphBuilder, x: ArrayNode, axes: number[]): Peak {
  const make = pointwiseOf(builder);
  const largest = mapFreeSizes(() => LIMITS.integer);
  const mayExceed = (some: number[]): boolean =>
    Math.min(LIMITS.integer, evaluate(volume(sizesAlong(x, some)), largest)) > EXACT_IN_F32;
  if (!mayExceed(axes)) {
    const peak = reduce(builder, "peak", make("complex", x, flatPositions(builder, x, axes, "real")), axes);
    return { value: make("real", peak), index: make("asInteger", make("imag", peak)) };
  }
  if (axes.length > 1) {
    const firstInner = axes.findIndex((_, index) => index === axes.length - 1 || !mayExceed(axes.slice(index)));
    const inner = axes.slice(firstInner);
    return peakOfBlocks(builder, firstPeak(builder, x, inner), axes.slice(0, firstInner), volume(sizesAlong(x, inner)));
  }
  const [axis] = axes;
  const digits = [
    { size: ceilDivide(x.shape[axis], BLOCK), weight: BLOCK },
    { size: BLOCK, weight: 1 },
  ];
  // The last block is filled with copies of the last element, which lose the tie with it.
  const blocks = remap(builder, x, { axis, digits, offset: 0, edge: "edge" });
  const { value, index } = peakOfBlocks(builder, firstPeak(builder, blocks, [axis + 1]), axes, BLOCK);
  return { value: dropAxes(builder, value, [axis + 1]), index: dropAxes(builder, index, [axis + 1]) };
}

/** The row-major position among `axes` of the first largest real, as an exact integer. */
export const argmax = (builder: GraphBuilder, x: ArrayNode, axes: readonly number[]): ArrayNode =>
  beforeMerging(builder, x, axes, (source, longAxes) => firstPeak(builder, source, longAxes).index);

export const argmin = (builder: GraphBuilder, x: ArrayNode, axes: readonly number[]): ArrayNode =>
  beforeMerging(
    builder,
    x,
    axes,
    (source, longAxes) => firstPeak(builder, pointwise(builder, "negative", source), longAxes).index,
  );
