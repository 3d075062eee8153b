/** `npm run calibrate -- [--seconds N] [--seed N] [--out FILE]`: times more passes on this GPU, for `fit.ts` to learn from. */
import { fork } from "node:child_process";
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { parseArgs } from "node:util";
import { keyOf } from "../../../compiler/api/tune/calibration.ts";
import { sizeOf } from "../../../compiler/reference/index.ts";
import { seededRandom } from "../../../compiler/reference/random.ts";
import { LISTED, shrink } from "../cases.ts";
import { PIPELINE_JOBS, randomPipelineJobs } from "../modes/pipeline-jobs.ts";
import { descriptorOf } from "../modes/pipelines.ts";
import { randomCases } from "../random-cases.ts";
import { NVIDIA_TIMINGS, readTimings, type Timing, writeTimings } from "./timings.ts";

const { values: flags } = parseArgs({
  options: {
    /** For compiling. Timing then takes a third as long. */
    seconds: { type: "string", default: "60" },
    seed: { type: "string", default: "1" },
    out: { type: "string" },
    /** Only the jobs whose op and name match this pattern, such as "^pipeline". */
    only: { type: "string", default: "" },
  },
});
const out = flags.out ?? NVIDIA_TIMINGS;
const timings = readTimings(out);
const run = (timings.at(-1)?.run ?? 0) + 1;
const random = seededRandom(Number(flags.seed));

const resized = (count, bytes, target?) =>
  randomCases(count, random)
    .flatMap((each) => shrink(each, bytes))
    .filter(({ descriptor }) => (descriptor.frame ?? 0) <= descriptor.shape.at(-1))
    .map((each) => ({ ...each, name: `${each.name} in ${bytes} bytes`, target, turns: 1 }));
/** A job of several passes has more to choose from, so it gets more turns. */
const turnsFor = ({ descriptor }) => (sizeOf(descriptor.shape.slice(1)) > 2 ** 14 ? 2 : 1);
const jobs = [
  ...LISTED.map((each) => ({ ...each, target: undefined, turns: 2 * turnsFor(each) })),
  ...randomCases(90, random).map((each) => ({ ...each, turns: turnsFor(each) })),
  ...randomCases(12, random)
    .map((each) => ({ ...each, name: `${each.name} f64`, descriptor: { ...each.descriptor, precision: "f64" } }))
    .flatMap((each) => shrink(each, 2 ** 28))
    .map((each) => ({ ...each, turns: 1 })),
  ...[...PIPELINE_JOBS, ...randomPipelineJobs(18, random)].map((job) => ({
    name: job.name,
    descriptor: descriptorOf(job),
    turns: 3,
  })),
  ...resized(24, 2 ** 27, "portable"),
  ...resized(18, 2 ** 21),
  ...resized(24, 2 ** 15),
]
  .filter(({ name, descriptor }) => new RegExp(flags.only).test(`${descriptor.op}: ${name}`))
  .sort((a, b) => b.turns - a.turns);

const workerCount = Math.min(availableParallelism(), jobs.length);
const workers = Array.from({ length: workerCount }, () => fork(new URL("worker.ts", import.meta.url)));
const timed = timings.map(keyOf);
const compiling = workers.map((worker, place) => {
  worker.send({ jobs: jobs.filter((_, job) => job % workerCount === place), seconds: Number(flags.seconds), timed });
  return Promise.race([once(worker, "message"), once(worker, "exit")]);
});
await Promise.all(compiling);

// One at a time, so that each has the GPU to itself.
for (const [place, worker] of workers.filter(({ connected }) => connected).entries()) {
  worker.send({ warmupMs: place === 0 ? 2000 : 200 });
  worker.on("message", (more: Timing[]) => timings.push(...more.map((timing) => ({ ...timing, run }))));
  // A process that ends makes the GPU clear its memory, which would disturb the next timings.
  await once(worker, "close");
  writeTimings(out, timings);
  console.log(`${timings.length} passes timed after ${Math.round(process.uptime())} s`);
}
