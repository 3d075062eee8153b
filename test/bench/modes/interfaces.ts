/** One job for each feature, small and large, through each way that users call the GPU, beside the CPU. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sizeOf } from "../../../compiler/reference/index.ts";
import { seededRandom } from "../../../compiler/reference/random.ts";
import { doubleNoise, noise, relativeError } from "../../support/numbers.ts";
import { generatedModule, type Shell, saveArray, timeRun } from "../as-users.ts";
import { awaken } from "../awaken.ts";
import type { Bench, Mode } from "../bench.ts";
import { builtPackage } from "../built.ts";
import { select } from "../cases.ts";
import { type Floats, lengthKinds } from "../cpu/cases.ts";
import { rowsFor } from "../cpu/race.ts";
import { CHECK_COLUMNS, meanLine, type Row } from "../report.ts";
import { medianMilliseconds } from "../wall-time.ts";

interface Signal {
  data: Floats | Int16Array;
  shape: number[];
  complex?: boolean;
}

interface Job {
  x: Signal;
  kernel?: Signal;
  descriptor: Record<string, unknown>;
  oneLine(functions, options: object): Promise<{ data: Floats }>;
  /** For `fftgen run`, which finds x.npy and kernel.npy. */
  words: string;
}

const singles = (...shape: number[]): Signal => ({ shape, data: noise(sizeOf(shape), shape[0]) });

function transform(op: string, x: Signal, options: object, flags: string, layout: object = {}): Job {
  return {
    x,
    descriptor: { op: op.replace(/n$/, ""), shape: x.shape, ...options, ...layout },
    oneLine: (functions, more) => functions[op](x, { ...options, ...more }),
    words: `x.npy --op ${op.replace(/n$/, "")} ${flags}`,
  };
}

function filter(x: Signal, kernel: Signal): Job {
  const options = { mode: "same", border: "reflect" };
  return {
    x,
    kernel,
    descriptor: { op: "convolve", shape: x.shape, kernelShape: kernel.shape, ...options },
    oneLine: (functions, more) => functions.convolve(x, kernel, { ...options, ...more }),
    words: "x.npy kernel.npy --op convolve --mode same --border reflect",
  };
}

const pipeline = (source: string, x: Signal): Job => ({
  x,
  descriptor: { op: "pipeline", source: `y = ${source}`, inputs: { x: { shape: x.shape } }, outputs: { y: {} } },
  oneLine: (functions, more) => functions.evaluate(source, { x }, more),
  words: `x=x.npy --source ${source}`,
});

/** On `h` rows of `w` samples. */
const JOBS: Record<string, (h: number, w: number) => Job> = {
  "rfft2, RGB": (h, w) => transform("rfftn", singles(h, w, 3), { axes: [0, 1] }, "--axes 0,1"),
  "rfft of i16": (h, w) => {
    const x = { shape: [h, w], data: Int16Array.from(noise(h * w, 1), (value) => 30000 * value) };
    const options = { axes: [1], precision: "f32" };
    return transform("rfftn", x, options, "--axes 1 --precision f32", { input: { type: "i16" } });
  },
  "fft2, full f64": (h, w) => {
    const x = { shape: [h, w], data: doubleNoise(2 * h * w, 1), complex: true };
    return transform("fftn", x, { precision: "f64", accuracy: "full" }, "--axes 0,1");
  },
  "15x15 filter, reflected": (h, w) => filter(singles(h, w), singles(15, 15)),
  stft: (h, w) => transform("stft", singles(h * w), { frame: 400, hop: 160 }, "--frame 400 --hop 160"),
  "Envelope pipeline": (h, w) => pipeline("abs(hilbert(x))", singles(h, w)),
};

/** How far any result may be from the CPU's, by the bytes of its numbers. */
const AGREEMENT = { 4: 2e-6, 8: 2e-15 };

/** Sets the kernel, and gives a call of `run` that reuses its result's array, and that array. */
async function runnerOf(plan, { x, kernel, descriptor }: Job) {
  if (kernel) await plan.setKernel(kernel.data);
  if (descriptor.op !== "pipeline") {
    const out = await plan.run(x.data);
    return { run: () => plan.run(x.data, { out }), result: out };
  }
  const out = { y: (await plan.run({ x })).y.data };
  return { run: () => plan.run({ x }, { out }), result: out.y };
}

async function measure({ device, mostBytes }: Bench, job: Job, shell: Shell): Promise<Row> {
  const functions = await (await builtPackage()).entry(".");
  const start = performance.now();
  using planned = await functions.plan(device, job.descriptor);
  const onGpu = await runnerOf(planned, job);
  const firstMs = performance.now() - start;
  using generated = await (await generatedModule(shell, job.descriptor)).create(device);
  using cpu = await functions.plan("cpu", job.descriptor);
  const [ofModule, onCpu] = [await runnerOf(generated, job), await runnerOf(cpu, job)];
  const inOneLine = [await job.oneLine(functions, { device })];
  const oneLine = async () => inOneLine.fill(await job.oneLine(functions, { device }));
  const [runMs, moduleRunMs, oneLineMs] = await medianMilliseconds([onGpu.run, ofModule.run, oneLine], 100, 3);
  const [cpuMs] = await medianMilliseconds([onCpu.run], 100, 1);
  await awaken(device, mostBytes);
  const [encodeUs, moduleUs] = [await functions.timePlan(planned), await functions.timePlan(generated)].map(
    ({ microseconds }) => microseconds,
  );

  for (const name of ["x", "kernel"]) if (job[name]) saveArray(shell, name, job[name].shape, job[name].data);
  const fromFiles = [0, 1].map(() => onCpu.result.map(() => Number.NaN));
  const words = job.words.split(" ");
  const commandMs = await timeRun(shell, words, fromFiles[0], 1);
  const gpuCommandMs = await timeRun(shell, [...words, "--device", "gpu"], fromFiles[1], 1);

  const results = [onGpu.result, ofModule.result, inOneLine[0].data, ...fromFiles];
  const error = Math.max(...results.map((result) => relativeError(result, onCpu.result)));
  return {
    ...{ shape: job.x.shape.join("x"), firstMs, encodeUs, moduleUs, runMs, oneLineMs, cpuMs, commandMs, gpuCommandMs },
    moduleOverPlan: moduleUs / encodeUs,
    moduleRunOverPlan: moduleRunMs / runMs,
    oneLineOverRun: oneLineMs / runMs,
    error,
    failure: error <= AGREEMENT[onCpu.result.BYTES_PER_ELEMENT] ? undefined : "WRONG: it disagrees with the CPU",
  };
}

export const interfaces: Mode = async (bench) => {
  const { smooth } = lengthKinds(seededRandom(bench.seed));
  const sizes = { small: [smooth(40, 80), smooth(40, 80)], large: [smooth(1200, 2000), smooth(1600, 3000)] };
  const cases = Object.entries(sizes).flatMap(([group, [h, w]]) =>
    Object.entries(JOBS).map(([name, jobOf]) => ({ group, name, job: () => jobOf(h, w) })),
  );
  const folder = mkdtempSync(join(tmpdir(), "fftgen-"));
  const commandLine = [(await builtPackage()).main];
  const chosen = select(cases, { ...bench.selection, descriptor: [] });
  const rows = await rowsFor(chosen, ({ job }) =>
    measure(bench, job(), { commandLine, cwd: mkdtempSync(join(folder, "case-")) }),
  );
  rmSync(folder, { recursive: true });
  return {
    title: `Each feature through each interface, seed ${bench.seed}`,
    columns: {
      name: "Job",
      shape: "Shape",
      firstMs: "`plan` and first `run`, ms",
      encodeUs: "`encode`, us",
      moduleUs: "A module's, us",
      runMs: "`run`, ms",
      oneLineMs: "One line, ms",
      cpuMs: "CPU, ms",
      commandMs: "`fftgen run`, ms",
      gpuCommandMs: "`--device gpu`, ms",
      ...CHECK_COLUMNS,
      error: "Difference",
    },
    rows,
    summary: [
      ...meanLine("A module's `encode` over a plan's", rows, "moduleOverPlan"),
      ...meanLine("A module's `run` over a plan's", rows, "moduleRunOverPlan"),
      ...meanLine("One line over `run`", rows, "oneLineOverRun"),
    ],
  };
};
