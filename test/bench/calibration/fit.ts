/**
 * `npm run calibrate:fit`: fits the cost model's weights to the committed timings, and rewrites them. It needs no GPU
 * and draws nothing at random, so the same timings and counts always give the same weights.
 */
import { readFileSync, writeFileSync } from "node:fs";
import { mean, sum } from "d3-array";
import { timeOf } from "../../../compiler/plan/cost/time.ts";
import { NVIDIA } from "../../../compiler/plan/devices/nvidia.ts";
import { chosenTime, lossOf } from "./loss.ts";
import { timedJobs, timeOfChoice } from "./samples.ts";
import { NVIDIA_TIMINGS, readTimings } from "./timings.ts";

const WEIGHTS_FILE = new URL("../../../compiler/plan/devices/nvidia-weights.ts", import.meta.url);
/** From an earlier fit, to about 10,000 other timings. */
const START = JSON.parse(readFileSync(new URL("starting-weights.json", import.meta.url), "utf8"));
/** The pull towards the starting weights. Without it, the planner moves to tiles that nobody has timed. */
const PRIOR = 1000;
/** One in so many of the unlisted jobs is kept out of the fit, to show how it does on shapes that it has not seen. */
const HELD_OUT = 4;
const STEPS = [0.04, 0.04, 0.02, 0.02, 0.02, 0.01, 0.01];
const DIGITS = 3;

/** That fit did not have these, so they start from a guess and move so many times as far. */
const GUESSED = [
  "tablesInLoop",
  "sharedInLoop",
  "straddling",
  "pairing",
  "pairedRegisters",
  "loopRegisters",
  "factorRegisters",
];
const FREEDOM = 20;

const round = (weight) => Number(weight.toPrecision(DIGITS));
const names = Object.keys(START);
/** The fit moves the logarithms of the weights, which keeps them positive and on one scale. */
const deviceAt = (logarithms) => ({
  ...NVIDIA,
  weights: Object.fromEntries(
    names.map((name, place) => [
      name,
      round(START[name] * Math.exp(logarithms[place] * (GUESSED.includes(name) ? FREEDOM : 1))),
    ]),
  ),
});

/** Moves one weight at a time, in ever smaller steps. The loss jumps where a choice changes, so it has no useful gradient. */
function minimize(loss) {
  let point = names.map(() => 0);
  let lowest = loss(point);
  for (const step of STEPS)
    for (const place of names.keys())
      for (const direction of [1, -1]) {
        const trial = point.with(place, point[place] + direction * step);
        const here = loss(trial);
        if (here < lowest) [point, lowest] = [trial, here];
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

const before = training.map((job) => chosenTime(job, start));
const best = minimize((logarithms) => {
  const device = deviceAt(logarithms);
  return (
    PRIOR * sum(logarithms, (value) => value * value) +
    sum(training, (job, place) => lossOf(job, device, before[place]))
  );
});
const fitted = deviceAt(best);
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
