/** The ways to lay one axis of a convolution into circular transforms. */

import type { Size } from "../../../../runtime/program.ts";
import { fastLengths } from "../../../math/fast-lengths.ts";
import { ceilDivide, sizeForCost } from "../../../math/sizes.ts";
import type { Edge } from "../../../pipeline/graph/nodes.ts";
import { affine, slice, whole } from "../../../recipe/maps.ts";
import type { Dim, IndexMap } from "../../../recipe/steps.ts";
import { roughPart } from "../../algorithms/lengths.ts";
import type { TileBudget } from "../../budget.ts";

export interface ConvolvedAxis {
  dim: string;
  samples: Size;
  taps: number;
  /** The result is `results` elements of the full convolution, from `start` on. */
  start: number;
  results: Size;
  edge: Edge;
  real: boolean;
  /** Whether neighbours along it are neighbours in memory. */
  innermost: boolean;
}

/** A transform length, and how the signal, the kernel and the result lie in it. */
export interface Framing {
  length: number;
  /** Whether the axis is cut into several blocks, each with a transform of its own. */
  isBlocked: boolean;
  /** Whether the transform is of reals. Two real blocks may instead be the parts of one complex block. */
  real: boolean;
  signal: IndexMap[];
  kernel: IndexMap[];
  result: IndexMap[];
  /** The work that it takes, over that of the result alone. */
  overhead: number;
}

/** The lengths of overlap-save blocks to try, in kernel lengths. */
const BLOCK_FACTORS = [2, 4, 8, 32, 128];
const SHORTEST_BLOCK = 16;
/** A longer real transform is faster at an even length. */
const LONGEST_ODD = 32;
/** Two halves may take so many times the work of the whole axis. */
const MOST_FOR_HALVES = 1.15;

function fastLength(least: number, real: boolean, { cpu }: TileBudget): number {
  const step = real && least > LONGEST_ODD ? 2 : 1;
  return least === 1 ? 1 : (cpu?.paddedLength(least, step) ?? fastLengths(least, 1, step)[0]);
}

/** How to read the signal beyond its ends. A null axis may be bound to fewer samples than the kernel has taps. */
export const borderOf = ({ samples, edge }: Pick<ConvolvedAxis, "samples" | "edge">) => ({
  edge,
  ...(typeof samples !== "number" && edge !== "zero" && { repeats: true }),
});

/** Each block of `length` samples gives the results to which none of its wrapped-around terms belongs. */
export function overlapSave(axis: ConvolvedAxis, length: number): Framing & { hop: number; blocks: Dim } {
  const { dim, samples, taps, start, results } = axis;
  const hop = Math.min(typeof results === "number" ? results : Infinity, length - taps + 1);
  const count = ceilDivide(results, hop);
  const blocks = { name: `${dim}_block`, size: count };
  const framed = (positions: number) => [{ ...blocks, weight: hop }, ...whole(dim, positions)];
  return {
    length,
    hop,
    blocks,
    isBlocked: count !== 1,
    real: axis.real,
    signal: [{ ...affine(dim, samples, framed(length), start - (taps - 1)), ...borderOf(axis) }],
    kernel: slice(dim, taps, length),
    result: [affine(dim, results, framed(hop)), ...slice(dim, hop, length, 1 - taps)],
    overhead: (sizeForCost(count) * length) / sizeForCost(results),
  };
}

/**
 * A real kernel convolves the two parts of a complex signal apart. So neighbouring blocks can share a complex transform,
 * which needs no post-processing, and leaves no odd bin to upset the rows of later axes.
 */
function inPairsOfBlocks(axis: ConvolvedAxis, length: number): Framing {
  const { blocks, signal, result, ...framing } = overlapSave(axis, length);
  const pairs = ceilDivide(blocks.size, 2);
  const pairing: IndexMap = {
    kind: "pair",
    outer: blocks,
    inner: [{ ...blocks, size: pairs, weight: 2 }],
    second: { offset: 1, weight: 2 },
  };
  return {
    ...framing,
    real: false,
    signal: signal.toSpliced(1, 0, pairing),
    result: result.toSpliced(1, 0, pairing),
    overhead: (2 * sizeForCost(pairs) * length) / sizeForCost(axis.results),
  };
}

type FixedAxis = ConvolvedAxis & { samples: number; results: number };

const isFixed = (axis: ConvolvedAxis): axis is FixedAxis => typeof axis.samples === "number";

/** The whole axis in one transform. A `product` hook is promised the spectrum of a circular signal at its own length. */
function inOneTransform(axis: FixedAxis, hooked: boolean, budget: TileBudget): Framing {
  const { dim, samples, taps, start, results, edge, real } = axis;
  if (edge === "zero") {
    // What wraps around may land on results that are not kept.
    const length = fastLength(Math.max(start + results, samples + taps - 1 - start, taps, samples), real, budget);
    const [signal, kernel] = [samples, taps].map((size) => slice(dim, size, length));
    const result = slice(dim, results, length, -start);
    return { length, isBlocked: false, real, signal, kernel, result, overhead: length / results };
  }
  const isCircular = edge === "wrap" && results === samples && taps <= samples;
  const needsNoPadding = isCircular && (hooked || roughPart(samples, budget) === 1);
  if (!needsNoPadding) return overlapSave(axis, fastLength(results + taps - 1, real, budget));
  const advance = start === 0 ? [] : [affine(dim, samples, whole(dim, samples), start, "wrap")];
  const kernel = [...slice(dim, taps, samples), ...advance];
  return { length: samples, isBlocked: false, real, signal: [], kernel, result: [], overhead: 1 };
}

/**
 * One transform first, then overlap-save with ever longer blocks. A null axis has only blocks, as its transforms are
 * compiled before its size is known. Every axis gives a list of the same length.
 */
export function framingsOf(axis: ConvolvedAxis, hooked: boolean, budget: TileBudget): Framing[] {
  const lengths = BLOCK_FACTORS.map(
    (factor) => 2 ** Math.ceil(Math.log2(Math.max(factor * axis.taps, SHORTEST_BLOCK))),
  );
  if (!isFixed(axis)) {
    const longest = lengths.findLast((length) => 2 * length <= sizeForCost(axis.samples)) ?? lengths[0];
    return [lengths[1], ...lengths].map((length) => overlapSave(axis, Math.min(length, longest)));
  }
  const single = inOneTransform(axis, hooked, budget);
  if (hooked) return [single];
  return [single, ...lengths.map((length) => (2 * length <= single.length ? overlapSave(axis, length) : single))];
}

/** For a real axis: what may replace one of its framings by pairs of blocks. One transform becomes two of half its length. */
export function pairedFramings(
  axis: ConvolvedAxis,
  { isBlocked, length, overhead }: Framing,
  budget: TileBudget,
): Framing[] {
  if (isBlocked) return [inPairsOfBlocks(axis, length)];
  if (!isFixed(axis) || axis.results < 2 * axis.taps) return [];
  const halves = inPairsOfBlocks(axis, fastLength(Math.ceil(axis.results / 2) + axis.taps - 1, false, budget));
  return halves.isBlocked && halves.overhead <= MOST_FOR_HALVES * overhead ? [halves] : [];
}
