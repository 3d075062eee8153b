/** `npm run bench -- --help` */
import { randomInt } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import yargs from "yargs";
import { requestDevice } from "../../compiler/tools/dawn.ts";
import type { Bench, Mode } from "./bench.ts";
import { LISTED, select, shrink } from "./cases.ts";
import { anySize, directSum } from "./modes/convolution.ts";
import { host } from "./modes/host.ts";
import { jobs } from "./modes/jobs.ts";
import { pipelines } from "./modes/pipelines.ts";
import { samples } from "./modes/samples.ts";
import { small } from "./modes/small.ts";
import { COLD_SHADER_CACHE, startup } from "./modes/startup.ts";
import { cases, desktop, integer, portable, random } from "./modes/throughput.ts";
import { tuned } from "./modes/tuned.ts";
import { startCufft } from "./peers/cufft.ts";
import { formatSection, type Report } from "./report.ts";

/** In the order that they run: start-up comes first, while no shader is cached. */
const MODES: Record<string, Mode> = {
  startup,
  cases,
  random,
  portable,
  desktop,
  integer,
  jobs,
  pipelines,
  samples,
  "any-size": anySize,
  "direct-sum": directSum,
  small,
  host,
  tuned,
};

const PEER_SCRIPTS = {
  cases: "cufft.py",
  random: "cufft.py",
  small: "cufft.py",
  jobs: "cufft.py",
  pipelines: "pipelines.py",
};

const list = (describe: string) => ({ type: "string", array: true, describe }) as const;
const flags = yargs(process.argv.slice(2))
  .scriptName("npm run bench --")
  .command("$0 [modes..]", "Times fftgen beside a plain copy and its peers, and checks each timed output.", (command) =>
    command.positional("modes", { choices: [...Object.keys(MODES), "all"], default: ["cases"] }),
  )
  .options({
    group: list("Only these groups, such as smooth or prime"),
    name: list('Only these cases, such as "fft 1024"'),
    descriptor: list("Time this descriptor, given as JSON"),
    mib: { type: "number", default: 256, describe: "Shrink each batch to this many MiB of input" },
    count: { type: "number", default: 200, describe: "How many random shapes" },
    seed: { type: "number", describe: "Of the random shapes. Default: a fresh one" },
    seconds: { type: "number", default: 14, describe: "To tune each shape for" },
    warmup: { type: "number", default: 250, describe: "Milliseconds before each timing" },
    rounds: { type: "number", default: 5, describe: "Timings to take the median of" },
    cufft: { type: "boolean", default: true, describe: "--no-cufft skips cuFFT. $PYTHON names the interpreter" },
    luma: { type: "boolean", default: true, describe: "--no-luma skips luma.gl" },
    verify: { type: "boolean", default: true, describe: "--no-verify skips the checks" },
    out: { type: "string", default: "bench-results.json", describe: "Where to write the JSON" },
  })
  .version(false)
  .strict()
  .parseSync();

// Tuning takes minutes, so it runs only when it is named.
const modes = Object.keys(MODES).filter(
  (mode) => flags.modes.includes(mode) || (flags.modes.includes("all") && mode !== "tuned"),
);
if (modes.includes("startup")) Object.assign(process.env, COLD_SHADER_CACHE);
const mostBytes = flags.mib * 2 ** 20;
const device = await requestDevice();
const bench: Bench = {
  device,
  timing: { warmupMs: flags.warmup, rounds: flags.rounds },
  selection: flags,
  cases: () => select(LISTED, flags).flatMap((each) => (each.group === "custom" ? each : shrink(each, mostBytes))),
  mostBytes,
  seed: flags.seed ?? randomInt(2 ** 31),
  count: flags.count,
  seconds: flags.seconds,
  verify: flags.verify,
  luma: flags.luma,
};
const { device: name, description } = device.adapterInfo;
const report: Report = { format: 1, date: new Date().toISOString(), adapter: `${name}, ${description}`, sections: {} };
console.log(`Adapter: ${report.adapter}\n`);
mkdirSync(dirname(flags.out), { recursive: true });

for (const mode of modes) {
  const cufft = flags.cufft && PEER_SCRIPTS[mode] ? startCufft(PEER_SCRIPTS[mode]) : undefined;
  const start = performance.now();
  try {
    const section = await MODES[mode]({ ...bench, cufft: cufft?.time });
    const failed = section.rows.filter((row) => row.failure);
    if (failed.length > 0) {
      section.summary.unshift(`FAILED: ${failed.map((row) => row.name).join(", ")}`);
      process.exitCode = 1;
    }
    report.sections[mode] = section;
    writeFileSync(flags.out, `${JSON.stringify(report, undefined, 1)}\n`);
    console.log(`${formatSection(section)}\n\n${mode} took ${Math.round((performance.now() - start) / 1000)} s\n`);
  } catch (error) {
    console.error(`${mode}: ${error.message}`);
    process.exitCode = 1;
  } finally {
    cufft?.stop();
  }
}
