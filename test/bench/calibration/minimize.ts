/** The search for weights. It draws nothing at random, so the same timings and counts always give the same weights. */
import { sum } from "d3-array";
import type { CostWeights } from "../../../compiler/recipe/device-model.ts";
import { chosenTime, lossOf } from "./loss.ts";
import type { TimedJob } from "./samples.ts";

/** The pull towards the starting weights. Without it, the planner moves to tiles that nobody has timed. */
const PRIOR = 1000;
const STEPS = [0.04, 0.04, 0.02, 0.02, 0.02, 0.01, 0.01];
const DIGITS = 3;

export const withWeights = ({ model }: TimedJob, weights: CostWeights) => ({ ...model, weights });

/** Moves one coordinate at a time, in ever smaller steps. The loss jumps where a choice changes, so it has no useful gradient. */
function minimize(dimensions: number, loss: (point: number[]) => number): number[] {
  let point = Array(dimensions).fill(0);
  let lowest = loss(point);
  for (const step of STEPS)
    for (const place of point.keys())
      for (const direction of [1, -1]) {
        const trial = point.with(place, point[place] + direction * step);
        const here = loss(trial);
        if (here < lowest) [point, lowest] = [trial, here];
      }
  return point;
}

/** `freedomOf` says how many times as far a weight may move. */
export function fitWeights(jobs: TimedJob[], start: CostWeights, freedomOf: (name: string) => number): CostWeights {
  const names = Object.keys(start);
  // The fit moves the logarithms of the weights, which keeps them positive and on one scale.
  const weightsAt = (logarithms: number[]) =>
    Object.fromEntries(
      names.map((name, place) => [
        name,
        Number((start[name] * Math.exp(logarithms[place] * freedomOf(name))).toPrecision(DIGITS)),
      ]),
    ) as CostWeights;
  const before = jobs.map((job) => chosenTime(job, withWeights(job, start)));
  const best = minimize(names.length, (logarithms) => {
    const weights = weightsAt(logarithms);
    return (
      PRIOR * sum(logarithms, (value) => value * value) +
      sum(jobs, (job, place) => lossOf(job, withWeights(job, weights), before[place]))
    );
  });
  return weightsAt(best);
}
