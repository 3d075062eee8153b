/** Compiles its share of the passes that the tuner would try, then times them when it is given the GPU. */
import { once } from "node:events";
import { timeBinding } from "../../../compiler/api/timing.ts";
import { Search } from "../../../compiler/api/tune/search.ts";
import { resolve } from "../../../compiler/descriptor/resolve.ts";
import { limitsOf } from "../../../compiler/descriptor/target.ts";
import { tileName } from "../../../compiler/plan/choice.ts";
import { Planner } from "../../../compiler/plan/planner.ts";
import { assemble } from "../../../compiler/program/program.ts";
import { writeVariant } from "../../../compiler/program/variant.ts";
import { requestDevice } from "../../../compiler/tools/dawn.ts";
import { allExtensions } from "../../../runtime/extensions/all.ts";
import { load } from "../../../runtime/load.ts";
import { emptyBuffer, randomBuffer } from "../data.ts";
import { keyOf } from "./samples.ts";

const message = async () => (await once(process, "message"))[0];
const { jobs, seconds, timed } = await message();
const deadline = Date.now() + 1000 * seconds;
const device = await requestDevice();
const known = new Set(timed);

function* candidates({ name, descriptor, target }) {
  const problem = resolve(descriptor);
  const limits = limitsOf(target ?? device.limits);
  const planner = new Planner(problem, limits);
  const { microseconds: best } = planner.best();
  for (const { contest, way } of new Search(planner).next(Infinity)) {
    const { candidate, place, favourites } = contest;
    const recipe = planner.recipe(candidate, favourites.with(place, way));
    if (recipe.microseconds > 1.3 * best) continue;
    const label = {
      job: { name, descriptor, limits },
      route: candidate.algorithms.join("; "),
      place,
      tile: tileName(way),
    };
    if (known.has(keyOf(label))) continue;
    known.add(keyOf(label));
    const { variant } = writeVariant(problem, recipe, limits);
    const alone = { ...variant, dispatches: [variant.dispatches[place]], setup: [], scratchLimit: 2 ** 31 };
    yield { label, program: { ...assemble(problem, [alone]), kernel: undefined } };
  }
}

const sources = jobs.map((job) => ({ turns: job.turns, passes: candidates(job) }));
const compiled = [];
for (let turn = 0; Date.now() < deadline; turn++) {
  const { turns, passes } = sources[turn % sources.length];
  for (let count = 0; count < turns && Date.now() < deadline; count++) {
    const { label, program } = passes.next().value ?? {};
    if (label) compiled.push({ label, fft: await load(device, program, allExtensions) });
  }
}

process.send?.("compiled");
const { warmupMs } = await message();
const [input, output] = [randomBuffer(device, 2 ** 29), emptyBuffer(device, 2 ** 31)];
const samples = [];
// Memory is neither taken nor freed between timings, as the GPU clears it in the background.
const bindings = compiled.map(({ fft }) => fft.bind({ input, output }));
for (const [place, { label, fft }] of compiled.entries()) {
  const timing = { warmupMs: place === 0 ? warmupMs : 0, rounds: 1, repeats: fft.inputBytes < 2 ** 25 ? 30 : 4 };
  samples.push({ ...label, microseconds: await timeBinding(device, bindings[place], timing) });
}
process.send?.(samples, () => process.exit());
