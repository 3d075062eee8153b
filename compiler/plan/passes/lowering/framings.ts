/** The ways to lay one axis of a convolution into circular transforms. */

import { fastLengths } from "../../../math/fast-lengths.ts";
import { affine, slice, whole } from "../../../recipe/maps.ts";
import type { IndexMap } from "../../../recipe/steps.ts";
import type { TileBudget } from "../../algorithms/cooley-tukey.ts";
import { roughPart } from "../../algorithms/lengths.ts";

export interface ConvolvedAxis {
  dim: string;
  samples: number;
  taps: number;
  /** The result is `results` elements of the full convolution, from `start` on. */
  start: number;
  results: number;
  circular: boolean;
  real: boolean;
}

/** A transform length, and how the signal, the kernel and the result lie in it. */
export interface Framing {
  length: number;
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

const fastLength = (least: number, real: boolean): number =>
  least === 1 ? 1 : fastLengths(least, 1, real && least > LONGEST_ODD ? 2 : 1)[0];

function overlapSave({ dim, samples, taps, start, results, circular }: ConvolvedAxis, length: number): Framing {
  const hop = Math.min(results, length - taps + 1);
  const count = Math.ceil(results / hop);
  const framed = (positions: number) => [{ name: `${dim}_block`, size: count, weight: hop }, ...whole(dim, positions)];
  const offset = start - (taps - 1) + (circular ? samples : 0);
  return {
    length,
    signal: [affine(dim, samples, framed(length), offset, circular ? "wrap" : "zero")],
    kernel: slice(dim, taps, length),
    result: [affine(dim, results, framed(hop)), ...slice(dim, hop, length, 1 - taps)],
    overhead: (count * length) / results,
  };
}

/** The whole axis in one transform. A `product` hook is promised the spectrum of a circular signal at its own length. */
function inOneTransform(axis: ConvolvedAxis, hooked: boolean, budget: TileBudget): Framing {
  const { dim, samples, taps, start, results, circular, real } = axis;
  if (!circular) {
    // What wraps around may land on results that are not kept.
    const length = fastLength(Math.max(start + results, samples + taps - 1 - start, taps, samples), real);
    const [signal, kernel] = [samples, taps].map((size) => slice(dim, size, length));
    return { length, signal, kernel, result: slice(dim, results, length, -start), overhead: length / results };
  }
  if (roughPart(samples, budget) > 1 && !hooked) return overlapSave(axis, fastLength(samples + taps - 1, real));
  const advance = start === 0 ? [] : [affine(dim, samples, whole(dim, samples), start, "wrap")];
  return { length: samples, signal: [], kernel: [...slice(dim, taps, samples), ...advance], result: [], overhead: 1 };
}

/** One transform first, then overlap-save with ever longer blocks. Every axis gives a list of the same length. */
export function framingsOf(axis: ConvolvedAxis, hooked: boolean, budget: TileBudget): Framing[] {
  const single = inOneTransform(axis, hooked, budget);
  if (hooked) return [single];
  const lengths = BLOCK_FACTORS.map(
    (factor) => 2 ** Math.ceil(Math.log2(Math.max(factor * axis.taps, SHORTEST_BLOCK))),
  );
  return [single, ...lengths.map((length) => (2 * length <= single.length ? overlapSave(axis, length) : single))];
}
