/** `npm run calibrate:fit -- TIMES.json...`: fits the cost model's weights to timed passes, and rewrites them. */
import { readFileSync, writeFileSync } from "node:fs";
import { timeOf } from "../../../compiler/plan/cost/time.ts";
import { WEIGHTS } from "../../../compiler/plan/devices/nvidia-weights.ts";
import { seededRandom } from "../../../compiler/reference/random.ts";
import { LISTED } from "../cases.ts";
import { groupBy, readSamples } from "./samples.ts";

const groups = readSamples(process.argv.slice(2));
const mean = (values) => values.reduce((total, value) => total + value, 0) / values.length;
const robust = (error) => Math.sqrt(error ** 2 + 0.02 ** 2);

const routes = groupBy(groups, ([{ job, route }]) => JSON.stringify([job, route]));
/** For each job, the routes of which every pass was timed. */
const jobs = groupBy(
  routes.filter((passes) => passes.length === passes[0][0].passes),
  ([[{ job }]]) => JSON.stringify(job),
);
const total = (values) => values.reduce((sum, value) => sum + value, 0);

/** The predicted and the measured time of the choice, where any way within a percent might be chosen. */
function choose(ways) {
  const predicted = Math.min(...ways.map((way) => way.predicted));
  const odds = ways.map((way) => (predicted / way.predicted) ** 150);
  return { predicted, microseconds: total(ways.map((way, place) => odds[place] * way.microseconds)) / total(odds) };
}

/** What counts is the time of the plan that the model picks; its errors count less, and least where a group shares them. */
function loss(weights) {
  // A weight that the timings say little about stays near its present value.
  let sum = total(Object.keys(WEIGHTS).map((name) => Math.log(weights[name] / WEIGHTS[name]) ** 2));
  for (const group of groups) {
    for (const sample of group) sample.predicted = timeOf(sample.demands, weights);
    const errors = group.map(({ predicted, microseconds }) => Math.log(predicted / microseconds));
    const shared = mean(errors);
    group.choice = choose(group);
    sum +=
      total(errors.map((error) => robust(error) + robust(error - shared))) +
      6 * group.length * Math.log(group.choice.microseconds);
  }
  for (const job of jobs) {
    const wholes = job.map((passes) => ({
      predicted: total(passes.map(({ choice }) => choice.predicted)),
      microseconds: total(passes.map(({ choice }) => choice.microseconds)),
    }));
    // The listed cases are the common shapes.
    sum +=
      (LISTED.some(({ name }) => name === job[0][0][0].job.name) ? 300 : 50) * Math.log(choose(wholes).microseconds);
  }
  return sum;
}

function report(weights) {
  const errors = groups
    .flat()
    .map(({ demands, microseconds }) => Math.abs(Math.log(timeOf(demands, weights) / microseconds)));
  const regrets = groups
    .filter((group) => group.length >= 3)
    .map((group) => {
      const [chosen] = group.toSorted((a, b) => timeOf(a.demands, weights) - timeOf(b.demands, weights));
      return Math.log(chosen.microseconds / Math.min(...group.map(({ microseconds }) => microseconds)));
    });
  const percent = (values) => `${(100 * mean(values)).toFixed(1)}%`;
  console.log(
    `${errors.length} passes: mean error ${percent(errors)}; the chosen one trails the best by ${percent(regrets)}`,
  );
}

const random = seededRandom(1);
const names = Object.keys(WEIGHTS);
const steps = Object.fromEntries(names.map((name) => [name, 0.3]));
let [best, least] = [WEIGHTS, loss(WEIGHTS)];
report(best);
for (let trial = 0; trial < 110 * names.length; trial++) {
  const changed = [
    names[trial % names.length],
    ...(random() < 0.5 ? [names[Math.floor(random() * names.length)]] : []),
  ];
  const weights = { ...best };
  for (const name of changed)
    weights[name] = Number((best[name] * Math.exp(steps[name] * (2 * random() - 1))).toPrecision(3));
  const value = loss(weights);
  steps[changed[0]] = Math.min(1, Math.max(0.03, steps[changed[0]] * (value < least ? 1.5 : 0.92)));
  if (value < least) [best, least] = [weights, value];
}
report(best);
const path = new URL("../../../compiler/plan/devices/nvidia-weights.ts", import.meta.url);
writeFileSync(
  path,
  readFileSync(path, "utf8").replace(/^ {2}(\w+): [\d.e-]+,/gm, (_, name) => `  ${name}: ${best[name]},`),
);
