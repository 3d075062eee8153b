/**
 * `npm run calibrate:fit`: fits the cost model's weights to the committed timings, and rewrites them. It needs no GPU
 * and draws nothing at random, so the same timings and counts always give the same weights.
 */
import { readFileSync, writeFileSync } from "node:fs";
import { mean, sum } from "d3-array";
import { timeOf } from "../../../compiler/plan/cost/time.ts";
import { NVIDIA } from "../../../compiler/plan/devices/nvidia.ts";
import { lossOf } from "./loss.ts";
import { timedJobs, timeOfChoice } from "./samples.ts";
import { NVIDIA_TIMINGS, readTimings } from "./timings.ts";

const WEIGHTS_FILE = new URL("../../../compiler/plan/devices/nvidia-weights.ts", import.meta.url);
/** From an earlier fit, to about 10,000 other timings. */
const START = JSON.parse(readFileSync(new URL("starting-weights.json", import.meta.url), "utf8"));
/** The pull towards the starting weights. Without it, the planner moves to tiles that nobody has timed. */
const PRIOR = 300;
/** One in so many of the unlisted jobs is kept out of the fit, to show how it does on shapes that it has not seen. */
const HELD_OUT = 4;
const STEPS = 50;
const FIRST_STEP = 0.02;
const DIFFERENCE = 1e-5;
const DIGITS = 3;

/** That fit did not have these, so they start from a guess and move so many times as far. */
const GUESSED = ["pairing", "pairedRegisters", "loopRegisters", "factorRegisters"];
const FREEDOM = 10;

const names = Object.keys(START);
/** The fit moves the logarithms of the weights, which keeps them positive and on one scale. */
const deviceAt = (logarithms, round = (weight) => weight) => ({
  ...NVIDIA,
  weights: Object.fromEntries(
    names.map((name, place) => [
      name,
      round(START[name] * Math.exp(logarithms[place] * (GUESSED.includes(name) ? FREEDOM : 1))),
    ]),
  ),
});

/** Adam, on gradients by finite differences, with a step that shrinks to nothing. */
function minimize(loss) {
  const [point, momentum, variance] = [0, 1, 2].map(() => names.map(() => 0));
  for (let step = 1; step <= STEPS; step++) {
    const here = loss(point);
    const gradient = point.map((value, place) => (loss(point.with(place, value + DIFFERENCE)) - here) / DIFFERENCE);
    for (const [place, slope] of gradient.entries()) {
      momentum[place] += 0.2 * (slope - momentum[place]);
      variance[place] += 0.01 * (slope * slope - variance[place]);
      const direction = momentum[place] / (1 - 0.8 ** step) / Math.sqrt(variance[place] / (1 - 0.99 ** step));
      point[place] -= FIRST_STEP * (1 - step / STEPS) * direction;
    }
  }
  return point;
}

const percent = (logarithm) => `${(100 * Math.expm1(logarithm)).toFixed(1)}%`;

function report(label, jobs, start, fitted) {
  const samples = jobs.flatMap(({ plans }) => plans.flat(2));
  const error = (device) =>
    percent(mean(samples, ({ counts, microseconds }) => Math.abs(Math.log(timeOf(counts, device) / microseconds))));
  const changes = jobs.map((job) => Math.log(timeOfChoice(job, fitted) / timeOfChoice(job, start)));
  const timed = changes.filter(Number.isFinite);
  console.log(
    `${label}: ${jobs.length} jobs, ${samples.length} passes; mean error ${error(start)} to ${error(fitted)}`,
  );
  console.log(
    `  time of the chosen plans: ${percent(mean(timed))} on average, ${percent(Math.max(...timed))} at worst; ${jobs.length - timed.length} not timed`,
  );
}

const start = deviceAt(names.map(() => 0));
const jobs = timedJobs(readTimings(NVIDIA_TIMINGS), start);
const unlisted = jobs.filter(({ listed }) => !listed);
const heldOut = unlisted.filter((_, place) => place % HELD_OUT === 0);
const training = jobs.filter((job) => !heldOut.includes(job));

const best = minimize((logarithms) => {
  const device = deviceAt(logarithms);
  return PRIOR * sum(logarithms, (value) => value * value) + sum(training, (job) => lossOf(job, device));
});
const fitted = deviceAt(best, (weight) => Number(weight.toPrecision(DIGITS)));
writeFileSync(
  WEIGHTS_FILE,
  readFileSync(WEIGHTS_FILE, "utf8").replace(/^ {2}(\w+): .+,$/gm, (_, name) => `  ${name}: ${fitted.weights[name]},`),
);

const groups = {
  Listed: jobs.filter(({ listed }) => listed),
  "Other fitted": training.filter(({ listed }) => !listed),
  "Held out": heldOut,
};
for (const [label, group] of Object.entries(groups)) report(label, group, start, fitted);
