/** The CPU's half of a check: compares a sample with the reference. It needs no device. */
import { UnsupportedError } from "../../../runtime/errors.ts";
import { HOOK_NAMES, type Problem } from "../../descriptor/problem.ts";
import { resolve } from "../../descriptor/resolve.ts";
import {
  type HookTwins,
  type ReferenceTask,
  reference,
  sizeOf,
  type Tensor,
  type Value,
  zeros,
} from "../../reference/index.ts";
import { streamAxisOf } from "./data.ts";
import type { Sample, SampledEntry } from "./sample.ts";
import { type Measure, toleranceOf } from "./tolerance.ts";

export interface Verdict {
  /** The error is within the tolerance, and there are no faults. */
  passed: boolean;
  error: number;
  tolerance: number;
  measure: Measure;
  /** The elements compared. */
  compared: number;
  /** The output element that adds most to the error. */
  worst?: { at: number[]; expected: Value; actual: Value };
  /** Whatever else went wrong, in words. */
  faults: string[];
}

interface Comparison {
  entry?: number;
  actual: Tensor;
  expected: Tensor;
  /** The magnitudes behind `db` or `phase`. */
  weights?: Float64Array;
}

function requireTwins({ hooks }: Problem, twins: HookTwins): void {
  const name = HOOK_NAMES.find((hook) => hooks[hook] && !twins[hook]);
  if (!name) return;
  throw new UnsupportedError(
    `The CPU cannot run the WGSL of the ${name} hook: pass verify { hooks: { ${name} } }, a JavaScript function that does the same.`,
  );
}

function joined(blocks: Tensor[], axis: number): Tensor {
  const { shape } = blocks[0];
  const all = zeros(shape.with(axis, shape[axis] * blocks.length));
  const run = sizeOf(shape.slice(axis));
  blocks.forEach((block, index) => {
    for (let start = 0; start < block.re.length; start += run) {
      for (const part of ["re", "im"] as const)
        all[part].set(block[part].subarray(start, start + run), start * blocks.length + index * run);
    }
  });
  return all;
}

/** Gives hooks the positions that the GPU saw: in the whole batch, and within one block of a stream. */
function placed(twins: HookTwins, problem: Problem, { entry, inputs }: SampledEntry): HookTwins {
  const stream = streamAxisOf(problem);
  const place = (at: readonly number[]): number[] =>
    at.map((index, axis) => (axis === stream ? index % inputs[0].shape[axis] : axis === 0 ? (entry ?? index) : index));
  const { load, product, store } = twins;
  return {
    load: load && ((value, at) => load(value, place(at))),
    product: product && ((signal, kernel, at) => product(signal, kernel, place(at))),
    store: store && ((value, at) => store(value, place(at))),
  };
}

function comparisonsOf(problem: Problem, sampled: SampledEntry, twins: HookTwins, measure: Measure): Comparison[] {
  const job = problem.descriptor as unknown as ReferenceTask;
  const stream = streamAxisOf(problem);
  const [inputs, outputs] = [sampled.inputs, sampled.outputs].map((runs) =>
    stream === undefined ? runs : [joined(runs, stream)],
  );
  const extras = { kernel: sampled.kernel, hooks: placed(twins, problem, sampled) };
  const magnitudes = { ...job, output: { ...job.output, value: "magnitude" } };
  return inputs.map((input, run) => {
    const expected = reference(job, input, extras);
    if (measure === "absolute") {
      for (const part of ["re", "im"] as const) expected[part] = expected[part].map((x) => Math.min(Math.max(x, 0), 1));
    }
    const weights = measure === "db" || measure === "phase" ? reference(magnitudes, input, extras).re : undefined;
    return { entry: sampled.entry, actual: outputs[run], expected, weights };
  });
}

function positionOf(index: number, { expected: { shape }, entry }: Comparison): number[] {
  const at = shape.map((size, axis) => Math.floor(index / sizeOf(shape.slice(axis + 1))) % size);
  return entry === undefined ? at : at.with(0, entry);
}

/** Data near 1e200 cannot be squared, so sums are in units of the largest value. */
function unitOf(comparisons: Comparison[]): number {
  const larger = (most: number, x: number): number => (Number.isFinite(x) ? Math.max(most, Math.abs(x)) : most);
  const parts = comparisons.flatMap(({ expected, weights }) => (weights ? [weights] : [expected.re, expected.im]));
  return parts.reduce((most, part) => part.reduce(larger, most), 0) || 1;
}

function measured(comparisons: Comparison[], measure: Measure): Pick<Verdict, "error" | "worst"> {
  const unit = measure === "absolute" ? 1 : unitOf(comparisons);
  let [difference, size, largest] = [0, 0, 0];
  let worst: Verdict["worst"];
  for (const comparison of comparisons) {
    const { actual, expected, weights } = comparison;
    for (let index = 0; index < expected.re.length; index++) {
      const [re, im, gotRe, gotIm] = [expected.re[index], expected.im[index], actual.re[index], actual.im[index]];
      const [finite, gotFinite] = [Number.isFinite(re + im), Number.isFinite(gotRe + gotIm)];
      if (!finite && !gotFinite) continue;
      const weight = (weights ? weights[index] : 1) / unit;
      const turns = measure === "phase" ? Math.round((gotRe - re) / (2 * Math.PI)) : 0;
      const squared =
        finite && gotFinite
          ? (weight * (gotRe - re - 2 * Math.PI * turns)) ** 2 + (weight * (gotIm - im)) ** 2
          : Infinity;
      difference += squared;
      if (finite) size += measure === "relative" ? (weight * re) ** 2 + (weight * im) ** 2 : weight ** 2;
      if (squared <= largest) continue;
      largest = squared;
      worst = { at: positionOf(index, comparison), expected: [re, im], actual: [gotRe, gotIm] };
    }
  }
  return { error: difference && Math.sqrt(difference / size), worst };
}

export function judge({ descriptor, arithmetic, sampled, faults }: Sample, twins: HookTwins = {}): Verdict {
  const problem = resolve(descriptor);
  requireTwins(problem, twins);
  const { measure, tolerance } = toleranceOf(problem, arithmetic);
  const comparisons = sampled.flatMap((entry) => comparisonsOf(problem, entry, twins, measure));
  const { actual, expected } = comparisons[0];
  const misshapen =
    `${actual.shape}` === `${expected.shape}`
      ? []
      : [`The output's shape is [${actual.shape}], not [${expected.shape}].`];
  const { error, worst } = measured(comparisons, measure);
  const compared = comparisons.length * expected.re.length;
  const allFaults = [...faults, ...misshapen];
  return {
    passed: error <= tolerance && allFaults.length === 0,
    error,
    tolerance,
    measure,
    compared,
    worst,
    faults: allFaults,
  };
}
