/** Compares a plain op's sample with the reference. */
import { UnsupportedError } from "../../../../runtime/errors.ts";
import { evaluate } from "../../../../runtime/size.ts";
import { HOOK_NAMES, type Problem, streamAxisOf } from "../../../descriptor/problem.ts";
import { resolve } from "../../../descriptor/resolve.ts";
import { type HookTwins, type ReferenceTask, reference, sizeOf, type Tensor, zeros } from "../../../reference/index.ts";
import { type Comparison, clampedToUnit, type Measure, measured, type Verdict } from "../measure.ts";
import { beforeRounding } from "../quantization.ts";
import type { Sample, SampledEntry } from "../sample.ts";
import { toleranceOf } from "./tolerance.ts";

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
function placed(twins: HookTwins, problem: Problem, { entry, runs }: SampledEntry): HookTwins {
  const stream = streamAxisOf(problem.task);
  const place = (at: readonly number[], port = "output"): number[] =>
    at.map((index, axis) =>
      axis === stream ? index % runs[0][port].shape[axis] : axis === 0 ? (entry ?? index) : index,
    );
  const { load, product, store } = twins;
  return {
    load: load && ((value, at) => load(value, place(at, "input"))),
    product: product && ((signal, kernel, at) => product(signal, kernel, place(at))),
    store: store && ((value, at) => store(value, place(at))),
  };
}

function comparisonsOf(problem: Problem, sampled: SampledEntry, twins: HookTwins, measure: Measure): Comparison[] {
  const job = problem.descriptor as unknown as ReferenceTask;
  const stream = streamAxisOf(problem.task);
  const [inputs, outputs] = ["input", "output"].map((id) => {
    const blocks = sampled.runs.map((run) => run[id]);
    return stream === undefined ? blocks : [joined(blocks, stream)];
  });
  const extras = { kernel: sampled.runs[0].kernel, hooks: placed(twins, problem, sampled) };
  const magnitudes = { ...job, output: { ...job.output, value: "magnitude" } };
  // Integer inputs cannot be scaled down to keep every result within f16's range.
  const mayOverflow = problem.input.type && problem.precision === "f16";
  const clamping = problem.output.type ?? (mayOverflow ? "f16" : undefined);
  return inputs.map((input, run) => {
    const exact = reference(job, input, extras);
    const expected = measure === "absolute" ? clampedToUnit(exact) : exact;
    const weights = measure === "db" || measure === "phase" ? reference(magnitudes, input, extras).re : undefined;
    const actual = clamping ? beforeRounding(outputs[run], expected, clamping, measure) : outputs[run];
    return { entry: sampled.entry, actual, expected, weights };
  });
}

/** A `load` hook that makes up the input is given zeros. */
function withInput({ input }: Problem, free: Sample["free"], { entry, runs }: SampledEntry): SampledEntry {
  const shape = input.shape.map((size, axis) => (axis === 0 && entry !== undefined ? 1 : evaluate(size, free)));
  return { entry, runs: runs.map((run) => ({ ...run, input: run.input ?? zeros(shape) })) };
}

export function judgePlain({ descriptor, arithmetic, free, sampled, faults }: Sample, twins: HookTwins): Verdict {
  const problem = resolve(descriptor);
  requireTwins(problem, twins);
  const { measure, tolerance } = toleranceOf(problem, arithmetic);
  const comparisons = sampled.flatMap((entry) =>
    comparisonsOf(problem, withInput(problem, free, entry), twins, measure),
  );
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
