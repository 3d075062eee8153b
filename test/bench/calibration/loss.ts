/** What a fit minimizes. Most of all that is the measured time of whatever the model would choose. */
import { timeOf } from "../../../compiler/plan/cost/time.ts";
import type { DeviceModel } from "../../../compiler/recipe/device-model.ts";
import type { TimedJob } from "./samples.ts";

/** Errors below this are within the noise of a timing, and count less. */
const NOISE = 0.02;
/** The choice is softened so that it has a gradient: a tile predicted 0.4% slower gets a fifth of the odds. */
const DECISIVENESS = 400;
/** What the logarithm of the chosen time counts: for each timed tile of a pass, and for a whole job. */
const CHOICE_WEIGHTS = { tile: 6, job: 50, listedJob: 100 };

interface Outcome {
  predicted: number;
  microseconds: number;
}

const sumOf = <Item>(items: Item[], term: (item: Item) => number): number =>
  items.reduce((total, item) => total + term(item), 0);

const softAbs = (error: number): number => Math.sqrt(error * error + NOISE * NOISE);

function expectedChoice(outcomes: Outcome[]): Outcome {
  const least = Math.min(...outcomes.map(({ predicted }) => predicted));
  let [odds, predicted, microseconds] = [0, 0, 0];
  for (const outcome of outcomes) {
    const chance = (least / outcome.predicted) ** DECISIVENESS;
    odds += chance;
    predicted += chance * outcome.predicted;
    microseconds += chance * outcome.microseconds;
  }
  return { predicted: predicted / odds, microseconds: microseconds / odds };
}

/** An error that all tiles of a pass share changes no choice among them, so it counts half. */
function errorOf(outcomes: Outcome[]): number {
  const errors = outcomes.map(({ predicted, microseconds }) => Math.log(predicted / microseconds));
  const shared = sumOf(errors, (error) => error) / errors.length;
  return sumOf(errors, (error) => softAbs(error) + softAbs(error - shared));
}

export function lossOf({ listed, plans }: TimedJob, device: DeviceModel): number {
  let loss = 0;
  const wholePlans: Outcome[] = [];
  for (const passes of plans) {
    const choices: Outcome[] = [];
    for (const samples of passes.filter(({ length }) => length > 0)) {
      const outcomes = samples.map(({ counts, microseconds }) => ({ predicted: timeOf(counts, device), microseconds }));
      const choice = expectedChoice(outcomes);
      loss += errorOf(outcomes) + CHOICE_WEIGHTS.tile * samples.length * Math.log(choice.microseconds);
      choices.push(choice);
    }
    if (choices.length === passes.length)
      wholePlans.push({
        predicted: sumOf(choices, ({ predicted }) => predicted),
        microseconds: sumOf(choices, ({ microseconds }) => microseconds),
      });
  }
  if (wholePlans.length === 0) return loss;
  return loss + CHOICE_WEIGHTS[listed ? "listedJob" : "job"] * Math.log(expectedChoice(wholePlans).microseconds);
}
