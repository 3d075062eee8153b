/**
 * A length as a product of digits, each transformed in a pass of its own. The twiddles between them ride on the later
 * digits' butterflies, and the transpose is no more than the order in which the first pass stores.
 */

import { smoothEffort } from "../../math/fast-lengths.ts";
import { divisors, productOf } from "../../math/number-theory.ts";
import { affine } from "../../recipe/maps.ts";
import type { Dft, Digit, UntiledStep } from "../../recipe/steps.ts";
import { type AxisAlgorithm, type AxisPass, gathering, inOneTile, scattering } from "./axis-algorithm.ts";
import { misalignment, splits } from "./lengths.ts";

/** What a planner allows one axis. */
export interface TileBudget {
  /** The complex values in the largest tile. */
  tile: number;
  /** The reals that workgroup memory holds at once. */
  reals: number;
  largestPrime: number;
  /** Whether other axes are transformed too, so that a split may pay even where the axis fits one tile. */
  shared: boolean;
}

/** A algorithm, and where each bin is after it: the digits of its number, in the order that they were found. */
export interface DigitAlgorithm extends AxisAlgorithm {
  bins: Digit[];
}

const plainDft = (dim: string, size: number): Dft => ({
  kind: "dft",
  dim,
  size,
  inverse: false,
  transposed: false,
  earlier: [],
  earlierBins: 1,
});

const directAlgorithm = (dim: string, n: number): AxisAlgorithm =>
  inOneTile(`${n}`, n, smoothEffort(n), n === 1 ? [] : [plainDft(dim, n)]);

export const digitName = (dim: string, place: number): string => `${dim}_${place}`;

export interface Chain {
  dim: string;
  /** The first digit needs no twiddles, so any algorithm in one tile may transform it. It yields `bins` of its bins. */
  head: { algorithm: AxisAlgorithm; size: number; bins: number };
  /** The other digits, whose prime factors all have butterflies. */
  tail: number[];
  /** Whether the second digit shares the first one's tile. */
  joined: boolean;
  /** Whether to put the bins in order. A convolution can leave them as digits. */
  ordered: boolean;
}

export function chain({ dim, head, tail, joined, ordered }: Chain): DigitAlgorithm {
  const sizes = [head.size, ...tail];
  const n = productOf(sizes);
  const samples = sizes.map((size, place) => ({
    name: digitName(dim, place),
    size,
    weight: productOf(sizes.slice(place + 1)),
  }));
  const bins = samples.map(({ name, size }, place) => ({
    name,
    size: place === 0 ? head.bins : size,
    weight: productOf(sizes.slice(0, place)),
  }));
  const axisPasses: AxisPass[] = [
    { ...head.algorithm.axisPasses[0], contiguous: false },
    ...tail.map((size, place) => ({
      load: [],
      body: [
        {
          ...plainDft(bins[place + 1].name, size),
          earlier: bins.slice(0, place + 1),
          earlierBins: bins[place + 1].weight,
        },
      ],
      store: [],
      size,
      contiguous: !ordered && place === tail.length - 1,
      alone: false,
    })),
  ];
  if (joined) {
    const [first, second] = axisPasses;
    axisPasses.splice(0, 2, { ...first, body: [...first.body, ...second.body], size: first.size * second.size });
  }
  // Stored in the order of the bins, every pass after the first works in place.
  const split: UntiledStep[] = [gathering(affine(dim, n, ordered ? samples.toReversed() : samples))];
  const merge: UntiledStep[] = ordered ? [scattering(affine(dim, n, bins.toReversed()))] : [];
  const [first, last] = [axisPasses[0], axisPasses[axisPasses.length - 1]];
  if (first === last) Object.assign(first, { body: [...split, ...first.body, ...merge], contiguous: true });
  else [first.load, last.store] = [split, merge];
  const effort =
    head.algorithm.effort +
    (tail.reduce((total, size) => total + smoothEffort(size) + misalignment(size) + 6, 0) * head.bins) / head.size;
  return { name: [head.algorithm.name, ...tail].join(" x "), axisPasses, effort, bins };
}

/** Splits of n into the fewest digits that make good tiles, and into one more. */
export function digitChoices(n: number, { tile, shared }: TileBudget): number[][] {
  // A tile of a strided digit needs several columns to fill the memory's bursts.
  const roomy = tile / 16;
  const choices: number[][] = [];
  for (let parts = 2; parts <= 5; parts++) {
    if (parts > 2 ? n > roomy ** (parts - 1) || choices.length === 0 : shared || n > tile / 4)
      choices.push(...splits(n, parts, tile, shared && parts === 2 ? 10 : 6));
    if (n <= tile) break;
  }
  // A small first digit can share the previous axis's pass.
  const small = shared ? divisors(n).filter((first) => first > 1 && first < n && first <= 16 && n / first <= tile) : [];
  return [
    ...choices,
    ...small.filter((first) => !choices.some(([size]) => size === first)).map((first) => [first, n / first]),
  ];
}

export const unsplit = (algorithm: AxisAlgorithm, name: string, size: number): DigitAlgorithm => ({
  ...algorithm,
  bins: [{ name, size, weight: 1 }],
});

/** For a length whose prime factors all have butterflies. */
export function smoothAlgorithms(dim: string, n: number, budget: TileBudget, ordered: boolean): DigitAlgorithm[] {
  const chains = digitChoices(n, budget).map(([size, ...tail]) =>
    chain({
      dim,
      head: { algorithm: directAlgorithm(digitName(dim, 0), size), size, bins: size },
      tail,
      joined: false,
      ordered,
    }),
  );
  return n <= budget.tile ? [unsplit(directAlgorithm(dim, n), dim, n), ...chains] : chains;
}
