/** The GPU's half of a check: runs the transform, and keeps what went in and what came out. */
import { guarded, submit } from "../../../runtime/device/gpu.ts";
import type { BindOptions, Bound, ConvolutionPlan, Plan } from "../../../runtime/plan.ts";
import type { ArithmeticName } from "../../../runtime/program.ts";
import type { Problem } from "../../descriptor/problem.ts";
import { resolve } from "../../descriptor/resolve.ts";
import { type Tensor, zeros } from "../../reference/index.ts";
import {
  amplitudeFor,
  defaultFreeSizes,
  entryOf,
  kernelLayoutOf,
  kernelOf,
  noise,
  runsFor,
  sampledEntries,
  streamAxisOf,
} from "./data.ts";
import { VerifyHarness } from "./harness.ts";
import { strayByte, unpack } from "./layout.ts";
import { copyBuffers, POISON, type Storage } from "./storage.ts";

export interface SampleOptions extends Omit<BindOptions, "input" | "output"> {
  /** Of the random input and kernel. Default 1. */
  seed?: number;
  /** Look at only this many indices of a leading batch axis, the first and last among them. */
  sample?: number;
}

/** One input and one output for each run. A stream's runs are its blocks. */
export interface SampledEntry {
  /** The index on the first axis, if this is not the whole job. */
  entry?: number;
  kernel?: Tensor;
  inputs: Tensor[];
  outputs: Tensor[];
}

/** Plain data, which can go to another thread. */
export interface Sample {
  descriptor: Record<string, unknown>;
  arithmetic?: ArithmeticName;
  sampled: SampledEntry[];
  /** Bytes that changed and should not have. */
  faults: string[];
}

/** Runs once between two snapshots of the buffers, and reports a change outside the output. */
async function runWatched(
  run: () => Promise<void>,
  { layouts }: VerifyHarness,
  watched: Partial<Record<"input" | "output", Storage>>,
  inPlace: boolean,
): Promise<string[]> {
  const snapshots = () => Promise.all([watched.input?.read(), watched.output?.read()]);
  const before = await snapshots();
  await run();
  const after = await snapshots();
  const writable = [[], inPlace ? [layouts.input, layouts.output] : [layouts.output]];
  return ["The input changed", "A value outside the output's layout changed"].flatMap((fault, side) => {
    const [old, now] = [before[side], after[side]];
    const byte = old && now && strayByte(old, now, writable[side]);
    return byte === undefined ? [] : [`${fault}, at byte ${byte}.`];
  });
}

async function prepareKernel(
  harness: VerifyHarness,
  problem: Problem,
  source: ConvolutionPlan | (() => number),
  sampled: SampledEntry[],
): Promise<void> {
  const layout = kernelLayoutOf(problem);
  if (!layout) return;
  const kernel = await kernelOf(layout, source);
  for (const each of sampled) each.kernel = unpack(entryOf(layout, each.entry), kernel);
  if (typeof source === "function" || streamAxisOf(problem) !== undefined) await harness.useKernel(kernel);
}

export async function takeSample(
  subject: Plan | Bound,
  { seed = 1, sample, ...given }: SampleOptions = {},
): Promise<Sample> {
  const [plan, binding] = "plan" in subject ? [subject.plan, subject.options] : [subject, undefined];
  const problem = resolve(plan.program.descriptor);
  const { inPlace, readsInput } = problem;
  const defaults = defaultFreeSizes(problem);
  const { batch = defaults.batch, length = defaults.length } = given;
  const harness = new VerifyHarness(plan, problem, binding ?? { ...given, batch, length });
  const { layouts } = harness;
  const entries = sampledEntries(problem, layouts.input.shape[0], sample);
  const sampled = entries.map((entry): SampledEntry => ({ entry, inputs: [], outputs: [] }));
  const whole = entries[0] === undefined;
  const next = noise(problem, seed, amplitudeFor(problem));
  let faults: string[] = [];
  try {
    await prepareKernel(harness, problem, binding ? (plan as ConvolutionPlan) : noise(problem, ~seed), sampled);
    const usersInput = binding?.input;
    let input = usersInput && !inPlace ? harness.storageOf("input", usersInput) : undefined;
    if (readsInput) input ??= await harness.allocate("input");
    const output = input && inPlace ? input : await harness.allocate("output");
    const { encode } = await harness.bind(input, output);
    const run = (): Promise<void> => guarded(plan.device, () => submit(plan.device, encode));
    const watched = { input: inPlace || binding ? undefined : input, output };

    const runs = binding && streamAxisOf(problem) === undefined ? 1 : runsFor(problem, layouts.output);
    for (let count = 0; count < runs; count++) {
      if (usersInput && inPlace) await copyBuffers(plan.device, usersInput, output.handle);
      if (!binding && whole) await input?.poison(POISON.input);
      if (!inPlace)
        for (const entry of entries)
          await output.poison(POISON.output, whole ? undefined : entryOf(layouts.output, entry));
      for (const { entry, inputs } of sampled) {
        const part = entryOf(layouts.input, entry);
        if (!binding) await input?.fill(part, next);
        inputs.push(input ? unpack(part, await input.read(part)) : zeros(part.shape));
      }
      if (whole && count === 0) faults = await runWatched(run, harness, watched, inPlace);
      else await run();
      for (const { entry, outputs } of sampled) {
        const part = entryOf(layouts.output, entry);
        outputs.push(unpack(part, await output.read(part)));
      }
    }
  } finally {
    harness.destroy();
  }
  return { descriptor: problem.descriptor, arithmetic: plan.arithmetic, sampled, faults };
}
