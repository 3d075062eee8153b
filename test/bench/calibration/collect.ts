/** `npm run calibrate -- OUT.json [SECONDS] [SEED]`: times many candidate passes, for `fit.ts` to learn from. */
import { fork } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { seededRandom } from "../../../compiler/reference/random.ts";
import { LISTED, shrink } from "../cases.ts";
import { randomCases } from "../random-cases.ts";

const [out, seconds = "60", seed = "1"] = process.argv.slice(2);
const drawn = randomCases(36, seededRandom(Number(seed)));
const resized = (cases, bytes, limits?) =>
  cases
    .flatMap((each) => shrink(each, bytes))
    .map((each) => ({ ...each, name: `${each.name} in ${bytes} bytes`, limits }));
const jobs = [
  ...LISTED,
  ...drawn,
  // The model has least to go on where several passes or f64 widen the choice.
  ...LISTED.filter(({ target }) => target > 2.1),
  ...resized(
    LISTED.filter((_, place) => place % 4 === Number(seed) % 4),
    2 ** 27,
    "portable",
  ),
  ...resized(
    LISTED.filter((_, place) => place % 4 === 2),
    2 ** 21,
  ),
  ...resized(
    LISTED.filter((_, place) => place % 2 === 1),
    2 ** 15,
  ),
];

const workers = Array.from({ length: availableParallelism() }, () => fork(new URL("worker.ts", import.meta.url)));
const compiling = workers.map((worker, place) => {
  const share = jobs
    .filter((_, job) => job % workers.length === place)
    .map(({ name, descriptor, limits }) => ({ name, descriptor, limits }));
  worker.send({ jobs: share, seconds: Number(seconds), seed: Number(seed) + place });
  return Promise.race([once(worker, "message"), once(worker, "exit")]);
});
await Promise.all(compiling);

// One at a time, so that each has the GPU to itself.
const samples = [];
for (const worker of workers.filter(({ connected }) => connected)) {
  worker.send({ warmupMs: samples.length === 0 ? 2000 : 200 });
  worker.on("message", (timed: object[]) => samples.push(...timed));
  // A process that ends makes the GPU clear its memory, which would disturb the next timings.
  await once(worker, "close");
  writeFileSync(out, JSON.stringify(samples));
}
console.log(`${samples.length} passes timed`);
