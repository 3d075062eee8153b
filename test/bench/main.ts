/** `npm run bench -- --help` */
import { randomInt } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { dirname, resolve } from "node:path";
import yargs from "yargs";
import { GPU_NAMES } from "../../compiler/descriptor/gpu.ts";
import { openDevice } from "../support/host-device.ts";
import type { Bench, CpuBench, CpuMode, Mode } from "./bench.ts";
import { builtPackage } from "./built.ts";
import { LISTED, select, shrink } from "./cases.ts";
import { cpuFeatures } from "./cpu/features.ts";
import { cpuInterfaces } from "./cpu/interfaces.ts";
import { cpuCall, cpuFirst } from "./cpu/one-line.ts";
import { cpuPowers, cpuRandom } from "./cpu/throughput.ts";
import { anySize, directSum } from "./modes/convolution.ts";
import { host } from "./modes/host.ts";
import { interfaces } from "./modes/interfaces.ts";
import { jobs } from "./modes/jobs.ts";
import { pipelines } from "./modes/pipelines.ts";
import { samples } from "./modes/samples.ts";
import { small } from "./modes/small.ts";
import { COLD_SHADER_CACHE, startup } from "./modes/startup.ts";
import { accuracy, cases, desktop, family, integer, portable, random, serialZeroing } from "./modes/throughput.ts";
import { tuned } from "./modes/tuned.ts";
import { startCufft } from "./peers/cufft.ts";
import { formatSection, type Report, type Section } from "./report.ts";

/** In the order that they run: start-up comes first, while no shader is cached. */
const MODES: Record<string, Mode> = {
  startup,
  cases,
  random,
  portable,
  desktop,
  family,
  "serial-zeroing": serialZeroing,
  accuracy,
  integer,
  jobs,
  pipelines,
  samples,
  "any-size": anySize,
  "direct-sum": directSum,
  small,
  host,
  interfaces,
  tuned,
};

const CPU_MODES: Record<string, CpuMode> = {
  "cpu-first": cpuFirst,
  "cpu-call": cpuCall,
  "cpu-powers": cpuPowers,
  "cpu-random": cpuRandom,
  "cpu-interfaces": cpuInterfaces,
  "cpu-features": cpuFeatures,
  // Its libraries take a second to load.
  "cpu-audio": async (bench) => (await import("./cpu/audio.ts")).cpuAudio(bench),
};

const PEER_SCRIPTS = {
  cases: "cufft.py",
  random: "cufft.py",
  accuracy: "cufft.py",
  small: "cufft.py",
  jobs: "cufft.py",
  pipelines: "pipelines.py",
};

const list = (describe: string) => ({ type: "string", array: true, describe }) as const;
const flags = yargs(process.argv.slice(2))
  .scriptName("npm run bench --")
  .command("$0 [modes..]", "Times fftgen beside a plain copy and its peers, and checks each timed output.", (command) =>
    command.positional("modes", {
      choices: [...Object.keys({ ...MODES, ...CPU_MODES }), "cpu", "all"],
      default: ["cases"],
    }),
  )
  .options({
    group: list("Only these groups, such as smooth or prime"),
    name: list('Only these cases, such as "fft 1024"'),
    descriptor: list("Time this descriptor, given as JSON"),
    gpu: {
      choices: GPU_NAMES,
      describe: "Plan for this family. Default: the adapter's own, and in the mode family, generic",
    },
    mib: { type: "number", default: 256, describe: "Shrink each batch to this many MiB of input" },
    count: { type: "number", describe: "How many random shapes. Default: 200, and on the CPU 60" },
    seed: { type: "number", describe: "Of the random shapes. Default: a fresh one" },
    seconds: { type: "number", default: 14, describe: "To tune each shape for" },
    warmup: { type: "number", default: 250, describe: "Milliseconds before each timing" },
    rounds: { type: "number", default: 5, describe: "Timings to take the median of" },
    budget: { type: "number", default: 400, describe: "Milliseconds for each case on the CPU" },
    build: { type: "boolean", default: true, describe: "--no-build times the CPU from the sources, which plan slower" },
    cufft: { type: "boolean", default: true, describe: "--no-cufft skips cuFFT. $PYTHON names the interpreter" },
    luma: { type: "boolean", default: true, describe: "--no-luma skips luma.gl" },
    verify: { type: "boolean", default: true, describe: "--no-verify skips the checks" },
    out: { type: "string", default: "bench-results.json", describe: "Where to write the JSON" },
  })
  .version(false)
  .strict()
  .parseSync();

// Tuning takes minutes, so it runs only when it is named.
const isChosen = (mode: string): boolean =>
  flags.modes.includes(mode) ||
  (flags.modes.includes("all") && mode !== "tuned") ||
  (flags.modes.includes("cpu") && mode in CPU_MODES);
const shared = { selection: flags, seed: flags.seed ?? randomInt(2 ** 31), verify: flags.verify };
const report: Report = { format: 1, date: new Date().toISOString(), sections: {} };
mkdirSync(dirname(flags.out), { recursive: true });

async function record(mode: string, measure: () => Promise<Section>): Promise<void> {
  const start = performance.now();
  try {
    const section = await measure();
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
  }
}

async function onGpu(modes: string[]): Promise<void> {
  if (modes.length === 0) return;
  if (modes.includes("startup")) Object.assign(process.env, COLD_SHADER_CACHE);
  const mostBytes = flags.mib * 2 ** 20;
  const { device, info } = await openDevice();
  const bench: Bench = {
    ...shared,
    device,
    gpu: flags.gpu,
    timing: { warmupMs: flags.warmup, rounds: flags.rounds },
    cases: () => select(LISTED, flags).flatMap((each) => (each.group === "custom" ? each : shrink(each, mostBytes))),
    mostBytes,
    count: flags.count ?? 200,
    seconds: flags.seconds,
    luma: flags.luma,
  };
  report.adapter = `${info.device}, ${info.description}`;
  console.log(`Adapter: ${report.adapter}\n`);
  for (const mode of modes) {
    const cufft = flags.cufft && PEER_SCRIPTS[mode] ? startCufft(PEER_SCRIPTS[mode]) : undefined;
    await record(mode, () => MODES[mode]({ ...bench, cufft: cufft?.time }));
    cufft?.stop();
  }
}

async function onCpu(modes: string[]): Promise<void> {
  if (modes.length === 0) return;
  const built = flags.build ? await builtPackage() : undefined;
  const entry = built?.entry ?? ((name: string) => import(`fftgen${name.slice(1)}`));
  const commandLine = built ? [built.main] : [...process.execArgv, resolve("compiler/tools/cli/main.ts")];
  const bench: CpuBench = { ...shared, count: flags.count ?? 60, budgetMs: flags.budget, entry, commandLine };
  report.processor = `${cpus()[0].model}, Node ${process.versions.node}`;
  console.log(`Processor: ${report.processor}\n`);
  for (const mode of modes) await record(mode, () => CPU_MODES[mode](bench));
}

await onGpu(Object.keys(MODES).filter(isChosen));
await onCpu(Object.keys(CPU_MODES).filter(isChosen));
