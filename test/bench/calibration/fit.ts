/**
 * `npm run calibrate:fit -- [REPORT...] [--gpu FAMILY] [--out FILE]`: fits the cost model's weights and rewrites them,
 * without a GPU. It fits a family's to reports of the benchmark page, or with none the H100's to the committed timings.
 */
import { readFileSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { mean } from "d3-array";
import { checkGpu } from "../../../compiler/descriptor/gpu.ts";
import { timeOf } from "../../../compiler/plan/cost/time.ts";
import { FITTED_WEIGHTS } from "../../../compiler/plan/devices/fitted-weights.ts";
import { DEVICE_MODELS } from "../../../compiler/plan/devices/index.ts";
import { NVIDIA } from "../../../compiler/plan/devices/nvidia.ts";
import type { CostWeights } from "../../../compiler/recipe/device-model.ts";
import { FAR, fitWeights, NEAR, type Reach, withWeights } from "./minimize.ts";
import { jobsOfReports } from "./reports.ts";
import { type TimedJob, timedJobs, timeOfChoice } from "./samples.ts";
import { NVIDIA_TIMINGS, readTimings } from "./timings.ts";

const DEVICES = new URL("../../../compiler/plan/devices/", import.meta.url);
/** One in so many of the unlisted jobs is kept out of the fit, to show how it does on shapes that it has not seen. */
const HELD_OUT = 4;

const percent = (logarithm) => `${(100 * Math.expm1(logarithm)).toFixed(1)}%`;

function report(label: string, jobs: TimedJob[], start: CostWeights, fitted: CostWeights): void {
  const errors = (weights) =>
    jobs.flatMap((job) =>
      job.plans
        .flat(2)
        .map(({ counts, microseconds }) =>
          Math.abs(Math.log(timeOf(counts, withWeights(job, weights)) / microseconds)),
        ),
    );
  const [before, after] = [start, fitted].map(errors);
  if (before.length === 0) return;
  console.log(
    `${label}: ${jobs.length} jobs, ${before.length} passes; mean error ${percent(mean(before))} to ${percent(mean(after))}`,
  );
  const timeWith = (job, weights) => timeOfChoice(job, withWeights(job, weights));
  const timed = jobs.map((job) => Math.log(timeWith(job, fitted) / timeWith(job, start))).filter(Number.isFinite);
  const change = `${percent(mean(timed))} on average, ${percent(Math.max(...timed))} at worst; `;
  console.log(`  time of the chosen plans: ${timed.length > 0 ? change : ""}${jobs.length - timed.length} not timed`);
}

function fitAndReport(jobs: TimedJob[], start: CostWeights, reach: Reach): CostWeights {
  const unlisted = jobs.filter(({ listed }) => !listed);
  // A lone job is not held out, or nothing would be left.
  const heldOut = unlisted.filter((_, place) => place % HELD_OUT === 0 && jobs.length > 1);
  const training = jobs.filter((job) => !heldOut.includes(job));
  const fitted = fitWeights(training, start, reach);
  const groups = {
    Listed: jobs.filter(({ listed }) => listed),
    "Other fitted": training.filter(({ listed }) => !listed),
    "Held out": heldOut,
  };
  for (const [label, group] of Object.entries(groups)) report(label, group, start, fitted);
  return fitted;
}

function fitH100(out?: string): void {
  const file = new URL("nvidia-weights.ts", DEVICES);
  // From a wider, random search over the same timings, held-out jobs excepted.
  const start = JSON.parse(readFileSync(new URL("starting-weights.json", import.meta.url), "utf8"));
  const jobs = timedJobs(readTimings(NVIDIA_TIMINGS), { ...NVIDIA, weights: start });
  const fitted = fitAndReport(jobs, start, NEAR);
  const text = readFileSync(file, "utf8").replace(/^ {2}(\w+): .+,$/gm, (_, name) => `  ${name}: ${fitted[name]},`);
  writeFileSync(out ?? file, text);
}

function fitFamily(paths: string[], named?: string, out?: string): void {
  const file = new URL("fitted-weights.ts", DEVICES);
  const { gpu, jobs } = jobsOfReports(paths, named === undefined ? undefined : checkGpu(named));
  const fitted = fitAndReport(jobs, DEVICE_MODELS[gpu].weights, FAR);
  const all = JSON.stringify({ ...FITTED_WEIGHTS, [gpu]: fitted }, undefined, 2);
  const literal = all.replaceAll('"', "").replace(/([\d}])\n/g, "$1,\n");
  writeFileSync(out ?? file, readFileSync(file, "utf8").replace(/>> = .*/s, `>> = ${literal};\n`));
  console.log(`Wrote the weights of ${gpu}.`);
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { gpu: { type: "string" }, out: { type: "string" } },
});
if (positionals.length > 0) fitFamily(positionals, values.gpu, values.out);
else if (values.gpu !== undefined) throw new Error("--gpu names the family of some reports. Give their files.");
else fitH100(values.out);
