/** Judges a result in the light of how far rounding can move it. */
import type { Precision } from "../../../../runtime/program.ts";
import type { Tensor } from "../../../reference/index.ts";
import { type Comparison, type Measure, measured, positionOf, type Verdict } from "../measure.ts";

export interface DisturbedComparison extends Comparison {
  /** What the reference gives when it is disturbed. */
  variants: Tensor[];
}

/** How many times further than the disturbed reference a GPU's result may lie. */
const MARGIN = 3;
/** An element has jumped if it moves by this share of the output's typical size, and this much further than most. */
const JUMP = { ofTypicalSize: 1e-2, overTypicalMove: 100 };

/** A shader may flush what is below the least normal number, and rounds what is near the largest to infinity. */
const RANGES: Record<Precision, [least: number, most: number]> = {
  f16: [2 ** -14, 65472],
  f32: [2 ** -126, 3.4e38],
  f64: [0, Infinity],
};

/** How far each element can move. One that may or may not be finite can move without bound. */
function slackOf({ expected: { re, im }, variants }: DisturbedComparison, storage: Precision): Float64Array {
  const [least, most] = RANGES[storage];
  return re.map((_, index) => {
    const size = Math.hypot(re[index], im[index]);
    const moves = variants.map((variant) => {
      const [otherRe, otherIm] = [variant.re[index], variant.im[index]];
      if (Number.isFinite(size) !== Number.isFinite(otherRe + otherIm)) return Infinity;
      return Number.isFinite(size) ? Math.hypot(otherRe - re[index], otherIm - im[index]) : 0;
    });
    const overflows = Number.isFinite(size) && size > most;
    return overflows ? Infinity : Math.max(...moves, size < least ? size : 0);
  });
}

function jumpSizeOf({ re, im }: Tensor, slack: Float64Array): number {
  const middleOf = (values: Float64Array): number => values.toSorted()[values.length >> 1];
  const typicalSize = middleOf(re.map((x, index) => Math.hypot(x, im[index]) || 0));
  return Math.max(JUMP.ofTypicalSize * typicalSize, JUMP.overTypicalMove * middleOf(slack));
}

const copyOf = ({ shape, re, im }: Tensor): Tensor => ({ shape, re: re.slice(), im: im.slice() });

/**
 * The tolerance follows from how far the elements move. The few that jump, such as an angle at pi, would make it
 * useless. So each of those is held to its own slack, and counts toward the error only if it is beyond that.
 */
export function allowingFor(
  comparisons: DisturbedComparison[],
  measure: Measure,
  storage: Precision,
): Pick<Verdict, "error" | "worst" | "tolerance"> {
  const pairs = comparisons.map((comparison) => {
    const { expected } = comparison;
    const [actual, moved] = [copyOf(comparison.actual), copyOf(expected)];
    const slack = slackOf(comparison, storage);
    const jump = jumpSizeOf(expected, slack);
    for (const [index, move] of slack.entries()) {
      const off = Math.hypot(actual.re[index] - expected.re[index], actual.im[index] - expected.im[index]);
      if (move <= jump && move < Infinity) moved.re[index] += move;
      else if (move === Infinity || off <= MARGIN * move) {
        actual.re[index] = expected.re[index];
        actual.im[index] = expected.im[index];
      }
    }
    return { judged: { ...comparison, actual }, moved: { ...comparison, actual: moved } };
  });
  const measureOf = (side: "judged" | "moved") =>
    measured(
      pairs.map((pair) => pair[side]),
      measure,
    );
  return { ...measureOf("judged"), tolerance: MARGIN * measureOf("moved").error };
}

/** A count may lie anywhere between those that rounding can give. A peak's position must be one of them. */
export function mismatchesOf(
  comparisons: (Comparison & { variants?: Tensor[] })[],
  isPosition = false,
): Pick<Verdict, "error" | "worst"> {
  let [wrong, all] = [0, 0];
  let worst: Verdict["worst"];
  for (const comparison of comparisons) {
    const { actual, expected, variants = [] } = comparison;
    all += expected.re.length;
    for (const [index, got] of actual.re.entries()) {
      if (got === expected.re[index]) continue;
      const possible = [expected, ...variants].map(({ re }) => re[index]);
      const isBetween = got >= Math.min(...possible) && got <= Math.max(...possible);
      if (possible.some(Number.isNaN) || (isPosition ? possible.includes(got) : isBetween)) continue;
      wrong++;
      worst ??= { at: positionOf(index, comparison), expected: [expected.re[index], 0], actual: [got, 0] };
    }
  }
  return { error: wrong / all, worst };
}
