/**
 * Cooley-Tukey across passes. For n = a b, an index has a *digit* of size a and one of size b, and each digit is
 * transformed in a pass of its own. The later digit's butterflies apply the twiddles between the two. No pass is spent on
 * a transpose, as the first one stores its result transposed.
 */

import type { Formula } from "../../../runtime/program.ts";
import { smoothEffort } from "../../math/fast-lengths.ts";
import { divisors, productOf, range } from "../../math/number-theory.ts";
import { affine } from "../../recipe/maps.ts";
import type { Dft, Digit, UntiledStep } from "../../recipe/steps.ts";
import type { TileBudget } from "../budget.ts";
import { type AxisAlgorithm, type AxisPass, gathering, inOneTile, scattering } from "./axis-algorithm.ts";
import { misalignment, splits } from "./lengths.ts";

/**
 * An algorithm, and where it leaves each bin: the digits of the bin's number, in the order that they were transformed.
 */
export interface DigitAlgorithm extends AxisAlgorithm {
  bins: Digit[];
}

/** A digit of at most this size adds little to the tile of another transform. */
export const SMALL_DIGIT = 16;
const MOST_DIGITS = 5;
/** The effort of the twiddles between two digits, for each element. */
const TWIDDLE_EFFORT = 6;

/** A tile of a strided digit needs enough neighbouring columns to fill a cache line. */
export const longestStridedDigit = ({ tile, cacheLineValues }: TileBudget): number => tile / cacheLineValues;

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

/**
 * How the bins lie in the end. A convolution needs no order, and keeps the digits as dimensions, with the one that was
 * transformed first as the slowest or as the fastest.
 */
export type BinLayout = "ordered" | "firstSlowest" | "firstFastest";

export interface DigitSplit {
  dim: string;
  /** The first digit needs no twiddles, so any one-pass algorithm may transform it. `bins` is fewer for real data. */
  head: { algorithm: AxisAlgorithm; size: number; bins: number };
  /** The other digits. Their prime factors all have butterflies, which apply their twiddles. */
  tail: number[];
  /** For a second digit that lacks butterflies: a one-pass algorithm, before which a table gives the twiddles. */
  second?: AxisAlgorithm;
  /** Whether the second digit shares the first one's tile. */
  joined: boolean;
  layout: BinLayout;
}

/** One entry for each pair of a bin of the first digit and a sample of the second. The shorter lists the rows. */
function twiddlesBetween(first: Digit, second: Digit, order: number): UntiledStep {
  const [rows, columns] = [first, second].sort((a, b) => a.size - b.size);
  const by: Formula = { kind: "roots", order, multipliers: range(rows.size), count: columns.size, start: 0, step: 1 };
  return {
    kind: "multiply",
    by,
    at: [
      { ...rows, weight: columns.size },
      { ...columns, weight: 1 },
    ],
    conjugate: false,
  };
}

export function cooleyTukey(
  { dim, head, tail, second, joined, layout }: DigitSplit,
  budget: TileBudget,
): DigitAlgorithm {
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
      contiguous: layout === "firstSlowest" && place === tail.length - 1,
      alone: false,
    })),
  ];
  if (second) {
    const [{ body, size }] = second.axisPasses;
    Object.assign(axisPasses[1], { size, body: [twiddlesBetween(bins[0], bins[1], head.size * tail[0]), ...body] });
  }
  if (joined) {
    const [first, next] = axisPasses;
    axisPasses.splice(0, 2, { ...first, body: [...first.body, ...next.body], size: first.size * next.size });
  }
  // The first pass stores the digits in the bins' order, so every later pass can work in place.
  const split: UntiledStep[] = [gathering(affine(dim, n, layout === "firstSlowest" ? samples : samples.toReversed()))];
  const merge: UntiledStep[] = layout === "ordered" ? [scattering(affine(dim, n, bins.toReversed()))] : [];
  const [first, last] = [axisPasses[0], axisPasses[axisPasses.length - 1]];
  if (first === last) Object.assign(first, { body: [...split, ...first.body, ...merge], contiguous: true });
  else [first.load, last.store] = [split, merge];
  const later = tail.map((size, place) => (place === 0 && second) || { name: `${size}`, effort: smoothEffort(size) });
  const tailEffort = later.reduce(
    (total, { effort }, place) => total + effort + misalignment(tail[place], budget) + TWIDDLE_EFFORT,
    0,
  );
  const effort = head.algorithm.effort + (tailEffort * head.bins) / head.size;
  const name = [head.algorithm, ...later].map((digit) => digit.name).join(" x ");
  // Such a digit's tile has few columns, which costs far more where it stores than where it loads.
  return { name, axisPasses, effort, bins, ...(second && { approach: `${sizes}` }) };
}

/** Splits of n into the fewest digits that make good tiles, and into one digit more. */
export function digitChoices(n: number, budget: TileBudget): number[][] {
  const { tile } = budget;
  // A CPU gains nothing by sharing a pass with part of another axis.
  const shared = budget.shared && !budget.cpu;
  const splitMayPay = shared || n > tile / 4;
  const choices: number[][] = [];
  for (let parts = 2; parts <= MOST_DIGITS; parts++) {
    const needsMorePasses = n > longestStridedDigit(budget) ** (parts - 1) || choices.length === 0;
    if (parts === 2 ? splitMayPay : needsMorePasses)
      choices.push(...splits(n, parts, budget, shared && parts === 2 ? 10 : 6));
    if (n <= tile) break;
  }
  // A small first digit can share the previous axis's pass.
  const small = shared
    ? divisors(n).filter((first) => first > 1 && first < n && first <= SMALL_DIGIT && n / first <= tile)
    : [];
  return [
    ...choices,
    ...small.filter((first) => !choices.some(([size]) => size === first)).map((first) => [first, n / first]),
  ];
}

/** For an algorithm that leaves its bins in natural order, as one digit. */
export const unsplit = (algorithm: AxisAlgorithm, name: string, size: number): DigitAlgorithm => ({
  ...algorithm,
  bins: [{ name, size, weight: 1 }],
});

/** For a length whose prime factors all have butterflies. */
export function smoothAlgorithms(dim: string, n: number, budget: TileBudget, layout: BinLayout): DigitAlgorithm[] {
  const inDigits = digitChoices(n, budget).map(([size, ...tail]) =>
    cooleyTukey(
      {
        dim,
        head: { algorithm: directAlgorithm(digitName(dim, 0), size), size, bins: size },
        tail,
        joined: false,
        layout,
      },
      budget,
    ),
  );
  return n <= budget.tile ? [unsplit(directAlgorithm(dim, n), dim, n), ...inDigits] : inDigits;
}
