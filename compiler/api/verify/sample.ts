/** The GPU's half of a check: runs the transform, and keeps what went in and what came out. */
import { checkInteger } from "../../../runtime/binding/checks.ts";
import type { BindOptions, Bound, ConvolutionPlan, Plan } from "../../../runtime/plan.ts";
import type { ArithmeticName } from "../../../runtime/program.ts";
import type { Problem } from "../../descriptor/problem.ts";
import { resolve } from "../../descriptor/resolve.ts";
import { type Tensor, zeros } from "../../reference/index.ts";
import {
  amplitudeFor,
  entryOf,
  kernelLayoutOf,
  kernelOf,
  noise,
  roomySizes,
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
  /** Look at only this many places along a leading batch axis, the first and last among them. */
  sample?: number;
}

/** One input and one output for each run. A stream's runs are its blocks. */
export interface Piece {
  /** The place on the first axis, if this is not the whole job. */
  entry?: number;
  kernel?: Tensor;
  inputs: Tensor[];
  outputs: Tensor[];
}

/** Plain data, which can go to another thread. */
export interface Sample {
  descriptor: Record<string, unknown>;
  arithmetic?: ArithmeticName;
  pieces: Piece[];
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
  pieces: Piece[],
): Promise<void> {
  const layout = kernelLayoutOf(problem);
  if (!layout) return;
  const kernel = await kernelOf(layout, source);
  for (const piece of pieces) piece.kernel = unpack(entryOf(layout, piece.entry), kernel);
  if (typeof source === "function" || streamAxisOf(problem) !== undefined) await harness.useKernel(kernel);
}

export async function takeSample(
  subject: Plan | Bound,
  { seed = 1, sample, ...given }: SampleOptions = {},
): Promise<Sample> {
  const [plan, live] = "plan" in subject ? [subject.plan, subject.options] : [subject, undefined];
  const problem = resolve(plan.program.descriptor);
  const { inPlace, readsInput } = problem;
  const roomy = roomySizes(problem);
  const harness = new VerifyHarness(
    plan,
    problem,
    live ?? { ...given, batch: given.batch ?? roomy.batch, length: given.length ?? roomy.length },
  );
  const { layouts } = harness;
  if (sample !== undefined) checkInteger("sample", sample, 1);
  const entries = sampledEntries(problem, layouts.input.shape[0], sample);
  const pieces = entries.map((entry): Piece => ({ entry, inputs: [], outputs: [] }));
  const whole = entries[0] === undefined;
  const next = noise(problem, seed, amplitudeFor(problem));
  let faults: string[] = [];
  try {
    await prepareKernel(harness, problem, live ? (plan as ConvolutionPlan) : noise(problem, ~seed), pieces);
    const theirs = live?.input;
    let input = theirs && !inPlace ? harness.storageOf("input", theirs) : undefined;
    if (readsInput) input ??= await harness.allocate("input");
    const output = input && inPlace ? input : await harness.allocate("output");
    const run = await harness.bind(input, output);
    const watched = { input: inPlace || live ? undefined : input, output };

    const runs = live && streamAxisOf(problem) === undefined ? 1 : runsFor(problem, layouts.output);
    for (let count = 0; count < runs; count++) {
      if (theirs && inPlace) await copyBuffers(plan.device, theirs, output.handle);
      if (!live && whole) await input?.poison(POISON.input);
      if (!inPlace)
        for (const entry of entries)
          await output.poison(POISON.output, whole ? undefined : entryOf(layouts.output, entry));
      for (const { entry, inputs } of pieces) {
        const part = entryOf(layouts.input, entry);
        if (!live) await input?.fill(part, next);
        inputs.push(input ? unpack(part, await input.read(part)) : zeros(part.shape));
      }
      if (whole && count === 0) faults = await runWatched(run, harness, watched, inPlace);
      else await run();
      for (const { entry, outputs } of pieces) {
        const part = entryOf(layouts.output, entry);
        outputs.push(unpack(part, await output.read(part)));
      }
    }
  } finally {
    harness.destroy();
  }
  return { descriptor: problem.descriptor, arithmetic: plan.arithmetic, pieces, faults };
}
