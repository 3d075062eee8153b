/** The search for weights. It draws nothing at random, so the same timings and counts always give the same weights. */
import { sum } from "d3-array";
import type { CostWeights } from "../../../compiler/recipe/device-model.ts";
import { chosenTime, lossOf } from "./loss.ts";
import type { TimedJob } from "./samples.ts";

export interface Reach {
  /** The pull towards the starting weights. Without it, the planner moves to tiles that nobody has timed. */
  prior: number;
  /** In the logarithm of a weight. */
  steps: number[];
}

/** From an earlier fit to the same GPU. */
export const NEAR: Reach = { prior: 1000, steps: [0.04, 0.04, 0.02, 0.02, 0.02, 0.01, 0.01] };
/** From another GPU's weights. Where those make a pass wait for memory, only a long step shows that it does not. */
export const FAR: Reach = { prior: 1, steps: [1, 1, 0.5, 0.5, 0.2, 0.2, 0.1] };

const DIGITS = 3;

export const withWeights = ({ model }: TimedJob, weights: CostWeights) => ({ ...model, weights });

/** Moves one coordinate at a time, in ever smaller steps. The loss jumps where a choice changes, so it has no useful gradient. */
function minimize(dimensions: number, steps: number[], loss: (point: number[]) => number): number[] {
  let point = Array(dimensions).fill(0);
  let lowest = loss(point);
  for (const step of steps)
    for (const place of point.keys())
      for (const direction of [1, -1]) {
        const trial = point.with(place, point[place] + direction * step);
        const here = loss(trial);
        if (here < lowest) [point, lowest] = [trial, here];
      }
  return point;
}

export function fitWeights(jobs: TimedJob[], start: CostWeights, { prior, steps }: Reach): CostWeights {
  const names = Object.keys(start);
  // The fit moves the logarithms of the weights, which keeps them positive and on one scale.
  const weightsAt = (logarithms: number[]) =>
    Object.fromEntries(
      names.map((name, place) => [name, Number((start[name] * Math.exp(logarithms[place])).toPrecision(DIGITS))]),
    ) as CostWeights;
  const before = jobs.map((job) => chosenTime(job, withWeights(job, start)));
  const best = minimize(names.length, steps, (logarithms) => {
    const weights = weightsAt(logarithms);
    return (
      prior * sum(logarithms, (value) => value * value) +
      sum(jobs, (job, place) => lossOf(job, withWeights(job, weights), before[place]))
    );
  });
  return weightsAt(best);
}
