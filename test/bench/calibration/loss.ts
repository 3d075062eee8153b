/** What a fit minimizes. Most of all that is the measured time of whatever the model would choose. */
import { least } from "d3-array";
import { priceOf, timeOf } from "../../../compiler/plan/cost/time.ts";
import type { DeviceModel } from "../../../compiler/recipe/device-model.ts";
import type { Sample, TimedJob } from "./samples.ts";

/** Errors below this are within the noise of a timing, and count less. */
const NOISE = 0.02;
/** What the logarithm of the chosen time counts: for each timed tile of a pass, and for a whole job. */
const CHOICE_WEIGHTS = { tile: 6, job: 50, listedJob: 100, setback: 3000 };
/** A listed job should not get slower by more than this, whatever the others gain. */
const TOLERATED_SETBACK = 0.005;

interface Outcome {
  predicted: number;
  price: number;
  microseconds: number;
}

const sumOf = <Item>(items: Item[], term: (item: Item) => number): number =>
  items.reduce((total, item) => total + term(item), 0);

const softAbs = (error: number): number => Math.sqrt(error * error + NOISE * NOISE);

const choiceAmong = (outcomes: Outcome[]): Outcome => least(outcomes, ({ price }) => price);

/** An error that all tiles of a pass share changes no choice among them, so it counts half. */
function errorOf(outcomes: Outcome[]): number {
  const errors = outcomes.map(({ predicted, microseconds }) => Math.log(predicted / microseconds));
  const shared = sumOf(errors, (error) => error) / errors.length;
  return sumOf(errors, (error) => softAbs(error) + softAbs(error - shared));
}

const outcomesOf = (samples: Sample[], device: DeviceModel): Outcome[] =>
  samples.map(({ counts, microseconds }) => {
    const predicted = timeOf(counts, device);
    return { predicted, price: priceOf(counts, device, predicted), microseconds };
  });

/** The measured time of the plan that a model chooses, among those with every pass timed; or 1. */
export function chosenTime({ plans }: TimedJob, device: DeviceModel): number {
  const wholePlans = plans
    .filter((passes) => passes.every(({ length }) => length > 0))
    .map((passes) => passes.map((samples) => choiceAmong(outcomesOf(samples, device))))
    .map((choices) => ({
      predicted: sumOf(choices, ({ predicted }) => predicted),
      microseconds: sumOf(choices, ({ microseconds }) => microseconds),
    }));
  return least(wholePlans, ({ predicted }) => predicted)?.microseconds ?? 1;
}

/** `before` is the job's time with the weights that the fit starts from. */
export function lossOf(job: TimedJob, device: DeviceModel, before = Infinity): number {
  const ofPasses = sumOf(
    job.plans.flat().filter(({ length }) => length > 0),
    (samples) => {
      const outcomes = outcomesOf(samples, device);
      return errorOf(outcomes) + CHOICE_WEIGHTS.tile * samples.length * Math.log(choiceAmong(outcomes).microseconds);
    },
  );
  const time = chosenTime(job, device);
  if (!job.listed) return ofPasses + CHOICE_WEIGHTS.job * Math.log(time);
  const setback = Math.max(0, Math.log(time / before) - TOLERATED_SETBACK);
  return ofPasses + CHOICE_WEIGHTS.listedJob * Math.log(time) + CHOICE_WEIGHTS.setback * setback;
}
