/** Everyday jobs on the CPU, small and large, beside the same text run by NumPy and SciPy. */
import { readFileSync } from "node:fs";
import { productOf } from "../../../compiler/math/number-theory.ts";
import { seededRandom } from "../../../compiler/reference/random.ts";
import { relativeError } from "../../support/numbers.ts";
import { hasScipy, python } from "../../support/python/python.ts";
import type { CpuBench, CpuMode } from "../bench.ts";
import { select } from "../cases.ts";
import { CHECK_COLUMNS, meanLine, type Row, ratio } from "../report.ts";
import { bestMicroseconds } from "../wall-time.ts";
import { lengthKinds } from "./cases.ts";
import { rowsFor } from "./race.ts";

interface Job {
  source: string;
  /** Of each input. */
  shapes: Record<string, number[]>;
  /** The same as a one-line function, where it is not `evaluate`. */
  oneLine?: (functions, inputs) => { data: Float32Array };
}

/** On a signal of `n` samples, or an image of `h` by `w`. */
const jobsOf = (n: number, h: number, w: number): Record<string, Job> => ({
  "rfft2, RGB": {
    source: "rfft2(x, axes=(0, 1))",
    shapes: { x: [h, w, 3] },
    oneLine: (f, { x }) => f.rfft2(x, { axes: [0, 1] }),
  },
  "rfft, stereo": {
    source: "rfft(x, axis=0)",
    shapes: { x: [n, 2] },
    oneLine: (f, { x }) => f.rfft(x, { axis: 0 }),
  },
  dctn: { source: "dctn(x)", shapes: { x: [h, w] }, oneLine: (f, { x }) => f.dctn(x) },
  "FIR, 101 taps": {
    source: "fftconvolve(x, k, mode='same')",
    shapes: { x: [n], k: [101] },
    oneLine: (f, { x, k }) => f.convolve(x, k, { mode: "same" }),
  },
  "3x3 filter, reflected": {
    source: "scipy.ndimage.convolve(x, k)",
    shapes: { x: [h, w], k: [3, 3] },
    oneLine: (f, { x, k }) => f.convolve(x, k, { mode: "same", border: "reflect" }),
  },
  "15x15 filter, RGB": {
    source: "fftconvolve(x, k, mode='same', axes=(0, 1))",
    shapes: { x: [h, w, 3], k: [15, 15, 1] },
    oneLine: (f, { x, k }) => f.convolve(x, k, { mode: "same", axes: [0, 1] }),
  },
  stft: {
    source: "stft(x, frame=400, hop=160)",
    shapes: { x: [n] },
    oneLine: (f, { x }) => f.stft(x, { frame: 400, hop: 160 }),
  },
  "stft and istft": { source: "istft(stft(x, frame=400, hop=160) * 0.5, frame=400, hop=160)", shapes: { x: [n] } },
  welch: { source: "welch(x)[1]", shapes: { x: [n] }, oneLine: (f, { x }) => f.welch(x)[1] },
  detrend: { source: "detrend(x)", shapes: { x: [n] }, oneLine: (f, { x }) => f.detrend(x) },
  hilbert: { source: "hilbert(x)", shapes: { x: [n] }, oneLine: (f, { x }) => f.hilbert(x) },
  resample: { source: `resample(x, ${2 * n})`, shapes: { x: [n] }, oneLine: (f, { x }) => f.resample(x, 2 * n) },
  "log spectrum": { source: "log1p(abs(rfft(x)))", shapes: { x: [h, w] } },
  "power law": { source: "abs(x) ** 0.3", shapes: { x: [n] } },
});

/** SciPy computes in f32 too, so this allows for the errors of both. */
const TOLERANCE = 2e-5;

const PRELUDE = readFileSync(new URL("../../support/random-pipeline/prelude.py", import.meta.url), "utf8");

async function inScipy(source: string, inputs: object, budgetMs: number) {
  const script = `${PRELUDE}
import time, scipy.ndimage
names = BARE_NAMES | {"scipy": scipy} | {name: globals()[name] for name in ${JSON.stringify(Object.keys(inputs))}}
code, times, end = compile(${JSON.stringify(source)}, "job", "eval"), [], time.perf_counter() + ${budgetMs / 1000}
while len(times) < 4 or time.perf_counter() < end:
    start = time.perf_counter()
    y = eval(code, names)
    times.append(time.perf_counter() - start)
us = 1e6 * min(times)`;
  const { arrays, error } = await python(script, inputs, ["y", "us"]);
  if (!arrays) throw new Error(error);
  return { expected: arrays.y.data, us: arrays.us.data[0] };
}

async function measure(bench: CpuBench, { source, shapes, oneLine }: Job): Promise<Row> {
  const [{ planSync }, sync] = [await bench.entry("."), await bench.entry("./sync")];
  const random = seededRandom(bench.seed);
  const byName = <Value>(make: (shape: number[]) => Value) =>
    Object.fromEntries(Object.entries(shapes).map(([name, shape]) => [name, make(shape)]));
  const inputs = byName((shape) => ({
    shape,
    data: Float32Array.from({ length: productOf(shape) }, () => random() - 0.5),
  }));
  using plan = planSync({
    op: "pipeline",
    source: `y = ${source}`,
    inputs: byName((shape) => ({ shape })),
    outputs: { y: {} },
  });
  const options = { out: { y: plan.runSync(inputs).y.data } };
  const ways = [() => plan.runSync(inputs, options).y, () => oneLine?.(sync, inputs) ?? sync.evaluate(source, inputs)];
  const [planUs, oneLineUs] = await bestMicroseconds(ways, bench.budgetMs);
  const scipy = await inScipy(source, inputs, bench.budgetMs);
  const error = Math.max(...ways.map((way) => relativeError(way().data, scipy.expected)));
  return {
    shape: shapes.x.join("x"),
    planUs,
    oneLineUs,
    scipyUs: scipy.us,
    speedUp: ratio(scipy.us, oneLineUs),
    error,
    failure: error <= TOLERANCE ? undefined : "WRONG",
  };
}

export const cpuFeatures: CpuMode = async (bench) => {
  const { smooth } = lengthKinds(seededRandom(bench.seed));
  const groups = {
    small: jobsOf(smooth(2000, 5000), smooth(40, 80), smooth(40, 80)),
    large: jobsOf(smooth(400_000, 900_000), smooth(500, 900), smooth(600, 1200)),
  };
  const cases = Object.entries(groups).flatMap(([group, jobs]) =>
    Object.entries(jobs).map(([name, job]) => ({ group, name, job })),
  );
  // A descriptor is no text for SciPy.
  const chosen = hasScipy() ? select(cases, bench.selection).filter((each) => "job" in each) : [];
  const rows = await rowsFor(chosen, ({ job }) => measure(bench, job));
  return {
    title: `Everyday jobs on the CPU in f32, in microseconds, seed ${bench.seed}`,
    columns: {
      name: "Job",
      shape: "Shape",
      planUs: "`runSync`, `out`",
      oneLineUs: "`fftgen/sync`",
      scipyUs: "SciPy",
      speedUp: "Speed-up",
      ...CHECK_COLUMNS,
    },
    rows,
    summary: Object.keys(groups).flatMap((group) =>
      meanLine(
        `One line against SciPy, ${group}`,
        rows.filter((row) => row.group === group),
        "speedUp",
      ),
    ),
  };
};
