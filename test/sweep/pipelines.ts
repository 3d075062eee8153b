/** `npm run sweep:pipelines`: runs seeded random pipelines on a device, in several builds each, against NumPy and SciPy. */
import "../support/setup/doze.ts";
import { fork } from "node:child_process";
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { cross, flatGroup, max } from "d3-array";
import yargs from "yargs";
import { GPU_NAMES } from "../../compiler/descriptor/gpu.ts";
import { testDevice } from "../support/device.ts";
import { range } from "../support/lengths.ts";
import { byNumpy } from "../support/random-pipeline/case.ts";
import { randomPipeline } from "../support/random-pipeline/generate.ts";
import { type Build, CRAMPED, errorOnDevice, TOLERANCES } from "../support/random-pipeline/on-device.ts";

const BUILDS: Record<string, Build> = {
  fused: {},
  unfused: { unfused: true },
  cramped: { target: CRAMPED },
  f64: { precision: "f64" },
  full: { precision: "f64", accuracy: "full" },
};

const settings = yargs(process.argv.slice(2))
  .options({
    first: { default: 0, describe: "The first seed" },
    count: { default: 2000 },
    builds: { array: true, choices: Object.keys(BUILDS), default: Object.keys(BUILDS) },
    device: { choices: ["gpu", "cpu"], default: "gpu" },
    gpu: {
      array: true,
      choices: GPU_NAMES,
      default: ["nvidia"],
      describe: "Run each build for each of these families",
    },
    workers: { default: availableParallelism() },
    seconds: { default: Infinity, describe: "Start no program after this long" },
  })
  .strict()
  .parseSync();

async function outcomesOf(seeds: number[]) {
  const outcomes = [];
  const device = settings.device === "cpu" ? "cpu" : await testDevice();
  for (const seed of seeds) {
    if (process.uptime() > settings.seconds) break;
    const pipeline = randomPipeline(seed);
    const expected = await byNumpy(pipeline);
    for (const [kind, gpu] of cross(settings.builds, settings.gpu)) {
      const name = `${kind}, ${device === "cpu" ? device : gpu}`;
      const build = { target: device.limits, gpu, ...BUILDS[kind] };
      const error = await errorOnDevice(device, pipeline, expected, build).catch((cause) => cause);
      const passed = error <= TOLERANCES[build.accuracy ?? build.precision ?? "f32"];
      const { source, inputs, sizes } = pipeline;
      if (!passed)
        console.log(`MISMATCH seed ${seed}, ${name}:`, error, `\n${JSON.stringify([inputs, sizes])}\n${source}`);
      outcomes.push({ name, passed, error: passed ? error : 0 });
    }
  }
  return outcomes;
}

if (process.send) {
  const [seeds] = await once(process, "message");
  process.send(await outcomesOf(seeds), () => process.exit());
} else {
  const seeds = range(settings.first, settings.first + settings.count - 1);
  const shares = range(0, settings.workers - 1).map(async (share) => {
    const worker = fork(process.argv[1], process.argv.slice(2));
    worker.send(seeds.filter((seed) => seed % settings.workers === share));
    const died = [[{ name: "a worker died", passed: false, error: 0 }]];
    return (await Promise.race([once(worker, "message"), once(worker, "close").then(() => died)]))[0];
  });
  const outcomes = (await Promise.all(shares)).flat();
  const rows = flatGroup(outcomes, ({ name }) => name).map(([build, each]) => ({
    build,
    programs: each.length,
    mismatches: each.filter(({ passed }) => !passed).length,
    "worst error": max(each, ({ error }) => error).toPrecision(2),
  }));
  console.table(rows);
  process.exitCode = outcomes.length > 0 && outcomes.every(({ passed }) => passed) ? 0 : 1;
}
