/** Compiles its share of the candidate passes, then times them when it is given the GPU. */
import { once } from "node:events";
import { resolve } from "../../../compiler/descriptor/resolve.ts";
import { limitsOf } from "../../../compiler/descriptor/target.ts";
import { assemble } from "../../../compiler/emit/program.ts";
import { writeVariant } from "../../../compiler/emit/variant.ts";
import { timeBinding } from "../../../compiler/jit/timing.ts";
import { requestDevice } from "../../../compiler/node/dawn.ts";
import { describeTile } from "../../../compiler/plan/describe.ts";
import { Planner } from "../../../compiler/plan/recipe.ts";
import { seededRandom } from "../../../compiler/reference/random.ts";
import { allExtensions } from "../../../runtime/extensions/all.ts";
import { load } from "../../../runtime/load.ts";
import { emptyBuffer, randomBuffer } from "../data.ts";

const message = async () => (await once(process, "message"))[0];
const { jobs, seconds, seed } = await message();
const deadline = Date.now() + 1000 * seconds;
const random = seededRandom(seed);
const device = await requestDevice();

/** Every pass of a few outlines: first the model's favourites, then others that it thinks nearly as good. */
function* candidates(job) {
  const problem = resolve(job.descriptor);
  const limits = limitsOf(job.limits ?? device.limits);
  const planner = new Planner(problem, limits);
  const outlines = planner.rank(2).slice(0, 8);
  const choices = outlines.map(({ outline }) => planner.alternatives(outline, 24));
  for (let round = 0; ; round++) {
    const place = round === 0 ? 0 : Math.floor(random() ** 2 * outlines.length);
    const passes = choices[place].map((ways) => {
      const near = ways.filter(({ microseconds }) => microseconds < 1.25 * ways[0].microseconds);
      return near[round === 0 ? 0 : Math.floor(random() ** 2 * near.length)];
    });
    yield { job: { ...job, limits }, problem, limits, recipe: planner.recipe(outlines[place].outline, passes) };
  }
}

const sources = jobs.map(candidates);
const compiled = new Map();
for (let turn = 0; Date.now() < deadline; turn++) {
  const { job, problem, limits, recipe } = sources[turn % sources.length].next().value;
  const { variant } = writeVariant(problem, recipe, limits);
  for (const [place, dispatch] of variant.dispatches.entries()) {
    const { pass } = recipe.passes[place];
    const label = { job, route: recipe.algorithms.join("; "), place, tile: describeTile(pass) };
    if (compiled.has(JSON.stringify(label))) continue;
    const alone = { ...variant, dispatches: [dispatch], setup: [], scratchLimit: 2 ** 31 };
    const program = { ...assemble(problem, [alone]), kernel: undefined };
    compiled.set(JSON.stringify(label), { label, fft: await load(device, program, allExtensions) });
  }
}

process.send?.("compiled");
const { warmupMs } = await message();
const [input, output] = [randomBuffer(device, 2 ** 29), emptyBuffer(device, 2 ** 31)];
const samples = [];
const bindings = [...compiled.values()].map(({ fft }) => fft.bind({ input, output }));
for (const [place, { label, fft }] of [...compiled.values()].entries()) {
  const timing = { warmupMs: place === 0 ? warmupMs : 0, rounds: 1, repeats: fft.inputBytes < 2 ** 25 ? 30 : 4 };
  samples.push({ ...label, microseconds: await timeBinding(device, bindings[place], timing) });
}
process.send?.(samples, () => process.exit());
