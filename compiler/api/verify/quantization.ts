/** Judges integer samples by the arithmetic behind them, so that rounding to an integer needs no tolerance of its own. */
import type { SampleType } from "../../../runtime/program.ts";
import { SAMPLE_RANGES } from "../../math/samples.ts";
import type { Tensor } from "../../reference/index.ts";
import type { Measure } from "./measure.ts";

type Interval = [least: number, most: number];

/** From here up, a number rounds to infinity in f16. */
const HALF_OVERFLOW = 65520;
/** An angle this near to pi may come out with either sign. */
const BRANCH_CUT_WIDTH = 1e-3;

/** The numbers that are stored as this one. Of f16, only the infinities stand for more than themselves. */
function preimageOf(stored: number, format: SampleType | "f16"): Interval {
  if (format === "f16") {
    if (stored === Infinity) return [HALF_OVERFLOW, Infinity];
    return stored === -Infinity ? [-Infinity, -HALF_OVERFLOW] : [stored, stored];
  }
  const { least, most } = SAMPLE_RANGES[format];
  return [stored === least ? -Infinity : stored - 0.5, stored === most ? Infinity : stored + 0.5];
}

/** Replaces each stored number by the one nearest to the reference's that would have been stored the same. */
export function beforeRounding(stored: Tensor, exact: Tensor, format: SampleType | "f16", measure: Measure): Tensor {
  const nearest = (value: number, goal: number): number => {
    if (Number.isNaN(goal)) return value === 0 && format !== "f16" ? goal : value;
    const [least, most] = preimageOf(value, format);
    const isOnBranchCut = measure === "phase" && Math.PI - Math.abs(goal) < BRANCH_CUT_WIDTH;
    if (isOnBranchCut && -goal >= least && -goal <= most) return -goal;
    return Math.min(Math.max(goal, least), most);
  };
  const [re, im] = (["re", "im"] as const).map((part) =>
    stored[part].map((value, index) => nearest(value, exact[part][index])),
  );
  return { shape: stored.shape, re, im };
}
