/** The device's half of a check: runs the plan, and keeps what went in and what came out. */

import { idsOf, isPipeline, labelOf, type PortValues } from "../../../runtime/binding/job.ts";
import type { BindOptions, FreeSizes } from "../../../runtime/plan.ts";
import type { ArithmeticName, Program } from "../../../runtime/program.ts";
import { resolve } from "../../descriptor/resolve.ts";
import { mapFreeSizes } from "../../math/sizes.ts";
import { preparePipelines } from "../../pipeline/python/prepare.ts";
import { resolvePipeline } from "../../pipeline/resolve.ts";
import type { Tensor } from "../../reference/index.ts";
import { CpuHarness } from "./cpu-harness.ts";
import { type Harness, VerifyHarness } from "./harness.ts";
import { type ArrayLayout, strayByte, unpack } from "./layout.ts";
import { pipelineTrial } from "./pipeline/trial.ts";
import { plainTrial } from "./plain/trial.ts";
import { type AnyBound, type AnyPlan, hasState, heldConstants, readBindOptions } from "./ports.ts";
import { copyBuffers, type Handle, POISON } from "./storage.ts";
import { entryLayoutOf, noise, type Sampling, type Trial } from "./trial.ts";

export interface SampleOptions extends Omit<BindOptions, "input" | "output"> {
  /** Of the random inputs and constants. Default 1. */
  seed?: number;
  /** Look at only this many indices of a leading batch axis, the first and last among them. */
  sample?: number;
  /** For a pipeline, in place of `inputOffset` and `outputOffset`: by name. */
  inputOffsets?: Record<string, number>;
  outputOffsets?: Record<string, number>;
}

export interface SampledEntry {
  /** The index on the outputs' first axis, if this is not the whole job. */
  entry?: number;
  /** What each port held in each run, by id. A stream's runs are its blocks. */
  runs: Record<string, Tensor>[];
}

/** Plain data, which can go to another thread. */
export interface Sample {
  descriptor: Record<string, unknown>;
  arithmetic?: ArithmeticName;
  free: FreeSizes;
  sampled: SampledEntry[];
  /** Bytes that changed and should not have. */
  faults: string[];
}

export async function trialOf(program: Program): Promise<Trial> {
  if (!isPipeline(program)) return plainTrial(resolve(program.descriptor));
  await preparePipelines();
  return pipelineTrial(resolvePipeline(program.descriptor));
}

/** Runs once between two snapshots of the watched ports, and reports a change outside the outputs. */
async function runWatched(
  run: () => Promise<void>,
  program: Program,
  { layouts, storages }: Harness,
  watched: string[],
): Promise<string[]> {
  const snapshots = () => Promise.all(watched.map((id) => storages[id].read()));
  const before = await snapshots();
  await run();
  const after = await snapshots();
  return watched.flatMap((id, index) => {
    const port = program.ports[id];
    const written = port.role !== "output" ? [] : program.inPlace ? [layouts.input, layouts[id]] : [layouts[id]];
    const byte = strayByte(before[index], after[index], written);
    if (byte === undefined) return [];
    const fault = port.role === "output" ? "A value outside the output's layout changed" : "The input changed";
    return [`${fault}, at byte ${byte}${isPipeline(program) ? ` of ${labelOf(program, port)}` : ""}.`];
  });
}

/** The part of a port that belongs to each sampled entry. Where they share the whole port, that is one object. */
const partsOf = ({ layouts }: Harness, { entries, axes }: Sampling, id: string): ArrayLayout[] =>
  entries.map((entry) => entryLayoutOf(layouts[id], axes[id], entry));

/** For each sampled entry, what these ports hold. */
async function readPorts(harness: Harness, sampling: Sampling, ids: string[]): Promise<Record<string, Tensor>[]> {
  const held = sampling.entries.map((): Record<string, Tensor> => ({}));
  for (const id of ids) {
    const parts = partsOf(harness, sampling, id);
    for (const [index, part] of parts.entries()) {
      held[index][id] = part === parts[index - 1] ? held[0][id] : unpack(part, await harness.storages[id].read(part));
    }
  }
  return held;
}

/** The harness, and by port id what the user bound or set. A plan that is not bound has nothing of the user's. */
function harnessFor(subject: AnyPlan | AnyBound, trial: Trial, options: SampleOptions) {
  if (!("plan" in subject)) {
    const free = mapFreeSizes((name) => (options[name] === undefined ? trial.free[name] : options[name]));
    if (subject.device === "cpu")
      return { harness: new CpuHarness(subject, free, trial.arrays), users: {} as PortValues };
    const { placement } = readBindOptions(subject.program, { ...options, ...free });
    return { harness: new VerifyHarness(subject, placement, trial.arrays), users: {} as PortValues };
  }
  const { placement, inputs } = readBindOptions(subject.plan.program, subject.options);
  const constants = heldConstants(subject.plan);
  const offsets = { ...placement.offsets, ...constants.offsets };
  const users = { ...inputs, ...constants.values };
  return { harness: new VerifyHarness(subject.plan, { ...placement, offsets }, trial.arrays), users };
}

export async function takeSample(subject: AnyPlan | AnyBound, options: SampleOptions = {}): Promise<Sample> {
  const { seed = 1, sample } = options;
  const isBound = "plan" in subject;
  const plan = isBound ? subject.plan : subject;
  const { program, arithmetic } = plan;
  const { inPlace } = program;
  const [inputs, constants, outputs] = (["input", "constant", "output"] as const).map((role) => idsOf(program, role));
  const trial = await trialOf(program);
  const { harness, users } = harnessFor(subject, trial, options);
  const { layouts, storages, free } = harness;
  const sampling = trial.samplingOf(layouts, free, sample);
  const sampled = sampling.entries.map((entry): SampledEntry => ({ entry, runs: [] }));
  const isWhole = sampling.entries[0] === undefined;
  const noiseIn = noise(program.precision, seed);
  let faults: string[] = [];

  async function fillRandomly(ids: string[]): Promise<void> {
    for (const id of ids) {
      if (isWhole) await storages[id].poison(POISON.input);
      for (const part of new Set(partsOf(harness, sampling, id)))
        await storages[id].fill(part, noiseIn(trial.rangeOf(id)));
    }
  }

  async function poisonOutputs(): Promise<void> {
    for (const id of outputs) {
      for (const part of partsOf(harness, sampling, id))
        await storages[id].poison(POISON.output, isWhole ? undefined : part);
    }
  }

  try {
    for (const id of [...constants, ...inputs, ...outputs]) {
      const isOverwritten = inPlace && id === "input";
      await (id in users && !isOverwritten ? (harness as VerifyHarness).adopt(id, users[id]) : harness.allocate(id));
    }
    if (!isBound) await fillRandomly(constants);
    if (hasState(plan) || (!isBound && constants.length > 0)) await harness.useOwnPlan();
    const fixed = await readPorts(harness, sampling, constants);
    const run = await harness.runner();
    const watched = inPlace || isBound ? outputs : [...inputs, ...outputs];

    const runs = isBound && !hasState(plan) ? 1 : trial.runsFor(layouts, free);
    for (let count = 0; count < runs; count++) {
      if (!isBound) await fillRandomly(inputs);
      else if (inPlace) await copyBuffers(subject.plan.device, users.input as Handle, storages.input.handle as Handle);
      if (!inPlace) await poisonOutputs();
      const before = await readPorts(harness, sampling, inputs);
      if (isWhole && count === 0) faults = await runWatched(run, program, harness, watched);
      else await run();
      const after = await readPorts(harness, sampling, outputs);
      for (const [index, each] of sampled.entries())
        each.runs.push({ ...fixed[index], ...before[index], ...after[index] });
    }
  } finally {
    harness.destroy();
  }
  return { descriptor: program.descriptor, arithmetic, free, sampled, faults };
}
