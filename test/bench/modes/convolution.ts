/** What null sizes cost a convolution, and where a direct sum stops being faster than transforms. */
import { plan } from "../../../compiler/api/plan.ts";
import { timeBinding } from "../../../compiler/api/timing.ts";
import { namesOfNullAxes } from "../../../compiler/descriptor/ops/resolved-op.ts";
import { limitsOf } from "../../../compiler/descriptor/target.ts";
import { folded } from "../../../compiler/reference/graph/movement.ts";
import { sizeOf } from "../../../compiler/reference/index.ts";
import { seededRandom } from "../../../compiler/reference/random.ts";
import { COPY_DST, STORAGE, upload } from "../../../runtime/device/gpu.ts";
import { readBuffer } from "../../../runtime/index.ts";
import { convolveBy } from "../../support/algorithm.ts";
import { Draws } from "../../support/draws.ts";
import { awaken } from "../awaken.ts";
import type { Bench, Mode } from "../bench.ts";
import { emptyBuffer } from "../data.ts";
import { CHECK_COLUMNS, cell, meanLine, type Row, ratio } from "../report.ts";

interface Job {
  shape: number[];
  kernelShape: number[];
  border?: "reflect";
}

/** Two plans for one job, of which the row gives the first one's time over the second's. */
interface Contest {
  job: Job;
  row: Row;
  plans: ReturnType<typeof plan>[];
}

const TOLERANCE = 1e-6;
const CHECKED_RESULTS = 1000;
/** The GPU is awakened before each pair of timings, so a short warm-up will do. */
const MOST_WARMUP_MS = 40;
/** The data is this many random numbers over and over. It is a prime, so that no two rows are alike. */
const NOISE_PERIOD = 100_003;

const descriptorOf = ({ shape, kernelShape, border }: Job) =>
  ({ op: "convolve", shape, kernelShape, mode: "same", border }) as const;

const nameOf = ({ shape, kernelShape, border }: Job): string =>
  `${shape.join("x")} with ${kernelShape.join("x")}${border ? `, ${border}` : ""}`;

function noiseOf(count: number, seed: number): Float32Array {
  const random = seededRandom(seed);
  const values = new Float32Array(count);
  values.set(Float32Array.from({ length: Math.min(count, NOISE_PERIOD) }, () => 2 * random() - 1));
  for (let done = NOISE_PERIOD; done < count; done *= 2) values.copyWithin(done, 0, done);
  return values;
}

/** By the definition, at the corners and at random places. The whole reference would take longer than all the timings. */
function errorOf({ shape, kernelShape, border }: Job, [signal, kernel, result]: Float32Array[]): number {
  const [[width, height = 1], [columns, rows = 1]] = [shape.toReversed(), kernelShape.toReversed()];
  const source = (position: number, tap: number, taps: number, size: number): number =>
    folded(position + ((taps - 1) >> 1) - tap, size, border ? "symmetric" : "zero");
  function sumAt(place: number): number {
    let total = 0;
    for (const [tap, weight] of kernel.entries()) {
      const y = source(Math.floor(place / width), Math.floor(tap / columns), rows, height);
      const x = source(place % width, tap % columns, columns, width);
      if (y >= 0 && y < height && x >= 0 && x < width) total += weight * signal[y * width + x];
    }
    return total;
  }
  const draws = Draws.seeded(1);
  const corners = [0, width - 1, signal.length - width, signal.length - 1];
  const places = [...corners, ...Array.from({ length: CHECKED_RESULTS }, () => draws.integer(0, signal.length - 1))];
  const expected = places.map(sumAt);
  return Math.hypot(...places.map((place, at) => result[place] - expected[at])) / Math.hypot(...expected);
}

async function play({ device, timing, verify, mostBytes }: Bench, { job, row, plans }: Contest): Promise<Row> {
  const [signal, kernel] = [job.shape, job.kernelShape].map((shape, seed) => noiseOf(sizeOf(shape), seed + 1));
  const input = device.createBuffer({ size: signal.byteLength, usage: STORAGE | COPY_DST });
  upload(device, input, signal);
  const free = Object.fromEntries(namesOfNullAxes(job.shape.length).map((name, axis) => [name, job.shape[axis]]));
  const times: number[] = [];
  const errors: number[] = [];
  for (const filter of await Promise.all(plans)) {
    const output = emptyBuffer(device, signal.byteLength);
    await filter.setKernel(kernel);
    const bound = filter.bind({ input, output, ...(filter.outputShape.includes(null) && free) });
    await bound.ready;
    if (timing.warmupMs) await awaken(device, mostBytes);
    times.push(await timeBinding(device, bound, { ...timing, warmupMs: Math.min(timing.warmupMs, MOST_WARMUP_MS) }));
    if (verify) errors.push(errorOf(job, [signal, kernel, new Float32Array(await readBuffer(device, output))]));
    output.destroy();
  }
  input.destroy();
  const error = verify ? Math.max(...errors) : undefined;
  const failure = verify && !(error < TOLERANCE) ? `WRONG: error ${cell(error)}` : undefined;
  return { ...row, name: nameOf(job), first: times[0], second: times[1], ratio: ratio(...times), error, failure };
}

async function playAll(bench: Bench, jobs: Job[], contestOf: (job: Job) => Contest): Promise<Row[]> {
  const contests = jobs.filter(({ shape }) => 4 * sizeOf(shape) <= bench.mostBytes).map(contestOf);
  const plans = await Promise.all(contests.flatMap((contest) => contest.plans));
  const rows: Row[] = [];
  for (const contest of contests) rows.push(await play(bench, contest));
  for (const each of plans) each.destroy();
  return rows;
}

export const anySize: Mode = async (bench) => {
  const draws = Draws.seeded(bench.seed);
  const drawn = () => [draws.integer(600, 3000), draws.integer(900, 4000)];
  const jobs: Job[] = [
    ...[[1080, 1920], [480, 640], drawn(), drawn(), drawn()].map((shape) => ({ shape, kernelShape: [31, 31] })),
    ...[[1080, 1920], drawn()].map((shape): Job => ({ shape, kernelShape: [31, 31], border: "reflect" })),
    { shape: drawn(), kernelShape: [3, 3], border: "reflect" },
    { shape: drawn(), kernelShape: [129, 129] },
    { shape: [draws.integer(2 ** 18, 2 ** 24)], kernelShape: [101] },
  ];
  const shared = new Map<string, ReturnType<typeof plan>>();
  const rows = await playAll(bench, jobs, (job) => {
    const fixed = descriptorOf(job);
    const open = { ...fixed, shape: job.shape.map(() => null) };
    const key = JSON.stringify(open);
    if (!shared.has(key)) shared.set(key, plan(bench.device, open));
    return { job, row: {}, plans: [shared.get(key), plan(bench.device, fixed)] };
  });
  return {
    title: `Convolutions of any size, with the seed ${bench.seed}`,
    columns: { name: "Job", first: "Null sizes, us", second: "Fixed sizes, us", ratio: "Ratio", ...CHECK_COLUMNS },
    rows,
    summary: meanLine("Null sizes over fixed ones", rows, "ratio"),
  };
};

export const directSum: Mode = async (bench) => {
  const limits = limitsOf(bench.device.limits);
  const jobs: Job[] = [
    ...[3, 5, 7, 9].map((taps) => ({ shape: [3000, 4000], kernelShape: [taps, taps] })),
    ...[3, 5, 7].map((taps) => ({ shape: [360, 640], kernelShape: [taps, taps] })),
    ...[3, 9].map((taps) => ({ shape: [12_000_000], kernelShape: [taps] })),
  ];
  const rows = await playAll(bench, jobs, (job) => {
    const descriptor = descriptorOf(job);
    const [direct, fft] = (["direct", "fft"] as const).map((method) => convolveBy(method, descriptor, limits));
    const plans = [direct, fft].map(({ tuning }) => plan(bench.device, descriptor, { tuning }));
    return { job, row: { predicted: direct.price / fft.price }, plans };
  });
  const columns = { name: "Job", first: "Direct sum, us", second: "Transforms, us", ratio: "Ratio" };
  return {
    title: "Small kernels",
    columns: { ...columns, predicted: "Predicted ratio", ...CHECK_COLUMNS },
    rows,
    summary: [],
  };
};
