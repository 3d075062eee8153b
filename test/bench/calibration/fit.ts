/** `npm run calibrate:fit -- TIMES.json...`: fits the cost model's weights to timed passes, and rewrites them. */
import { readFileSync, writeFileSync } from "node:fs";
import { timeOf } from "../../../compiler/plan/cost.ts";
import { WEIGHTS } from "../../../compiler/plan/weights.ts";
import { seededRandom } from "../../../compiler/reference/random.ts";
import { readSamples } from "./samples.ts";

const groups = readSamples(process.argv.slice(2));
const mean = (values) => values.reduce((total, value) => total + value, 0) / values.length;
const robust = (error) => Math.sqrt(error ** 2 + 0.02 ** 2);

/** How far the choice trails the best, where any way that is predicted within a few percent might be chosen. */
function softRegret(group, predicted) {
  const [likeliest, fastest] = [Math.min(...predicted), Math.min(...group.map(({ microseconds }) => microseconds))];
  const odds = predicted.map((time) => (likeliest / time) ** 50);
  return mean(group.map(({ microseconds }, place) => odds[place] * Math.log(microseconds / fastest))) / mean(odds);
}

/** The ways to run one pass must be put in the right order, so an error that they share counts for less. */
function loss(weights) {
  // A weight that the timings say little about stays near its present value.
  let total = Object.keys(WEIGHTS).reduce((sum, name) => sum + Math.log(weights[name] / WEIGHTS[name]) ** 2, 0);
  for (const group of groups) {
    const predicted = group.map(({ demands }) => timeOf(demands, weights));
    const errors = group.map(({ microseconds }, place) => Math.log(predicted[place] / microseconds));
    total += 6 * group.length * softRegret(group, predicted);
    const shared = mean(errors);
    for (const error of errors) total += robust(error) + 2 * robust(error - shared);
  }
  return total;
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
for (let trial = 0; trial < 200 * names.length; trial++) {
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
const path = new URL("../../../compiler/plan/weights.ts", import.meta.url);
writeFileSync(
  path,
  readFileSync(path, "utf8").replace(/^ {2}(\w+): [\d.e-]+,/gm, (_, name) => `  ${name}: ${best[name]},`),
);
