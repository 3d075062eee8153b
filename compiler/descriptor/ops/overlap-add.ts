/** Whether `istft` can recover every sample: it divides each by the sum of the squared windows that cover it. */

import { windowValues } from "../../../runtime/extensions/windows.ts";
import type { Size } from "../../../runtime/program.ts";
import { evaluate } from "../../../runtime/size.ts";
import { lastPassing } from "../../math/bisection.ts";
import type { Framing } from "../problem.ts";
import { refuse } from "../refuse.ts";

/** A squared weight below this fraction of the largest counts as zero. The threshold is that of `torch.istft`. */
const NEGLIGIBLE = 1e-11;

/** Makes a function that finds the first sample at which every frame's window is zero, if there is one. */
function lostSampleFinder({
  window,
  frame,
  hop,
  padding,
}: Framing): (frames: number, samples: number) => number | undefined {
  const weights = Array.isArray(window) ? window : Array.from(windowValues(window, frame));
  // A named window peaks at 1, though a very narrow one may do so between two samples.
  const nominalPeak = Array.isArray(window) ? 0 : 1;
  const floor = NEGLIGIBLE * weights.reduce((most, weight) => Math.max(most, weight ** 2), nominalPeak);
  /** How many of the weights j, j - hop, j - 2 hop, ... are not zero. */
  const counted = new Int32Array(frame);
  for (let j = 0; j < frame; j++) counted[j] = Number(weights[j] ** 2 > floor) + (j >= hop ? counted[j - hop] : 0);
  const countUpTo = (j: number): number => {
    const inside = j < frame ? j : j - hop * Math.ceil((j - frame + 1) / hop);
    return inside < 0 ? 0 : counted[inside];
  };
  return (frames, samples) => {
    const end = Math.min(padding + samples, frame + hop * (frames - 1));
    for (let at = padding; at < end; at++) {
      if (countUpTo(at) === countUpTo(at - frames * hop)) return at - padding;
      // Away from both ends, the coverage repeats with each hop, so the middle is skipped.
      if (at === 2 * frame + hop) at = Math.max(at, end - frame - 1);
    }
    return undefined;
  };
}

/** Refuses what cannot be inverted, and returns the fewest frames that can. */
export function leastInvertibleFrames(framing: Framing, frames: Size, samples: Size): number {
  const { frame, hop, padding, stream } = framing;
  const findLost = lostSampleFinder(framing);
  const samplesOf = (count: number): number => evaluate(samples, { length: count });
  const requireInvertible = (count: number): number => {
    const lost = findLost(count, samplesOf(count));
    if (lost === undefined) return count;
    const wouldBeTrimmed = lost === 0 && padding === 0 && !stream;
    const fix = wouldBeTrimmed ? "Set `center` to true" : `Use a smaller \`hop\`${stream ? "" : " or `s`"}`;
    const cause = `no frame gives sample ${lost} any weight`;
    return refuse(
      "window",
      `cannot be inverted with frame ${frame} and hop ${hop}: ${cause}. ${fix}, or a window with no zeros.`,
    );
  };
  if (typeof frames === "number") return requireInvertible(frames);
  if (typeof samples !== "number") {
    // More frames only add weight, so one and two frames are the worst cases. Two show any gap between frames.
    requireInvertible(2);
    return samplesOf(1) > 0 ? requireInvertible(1) : 2;
  }
  const reaching = Math.max(1, Math.ceil((padding + samples - frame) / hop) + 1);
  const touching = requireInvertible(Math.max(reaching, Math.floor((padding + samples - 1) / hop) + 1));
  return lastPassing(reaching, touching, (count) => findLost(count, samples) !== undefined) + 1;
}
