/** Times a plan on random data, beside a plain copy of the same bytes. */

import { idsOf, isPipeline, jobOf, rangeOf } from "../../runtime/binding/job.ts";
import { adapterInfoOf } from "../../runtime/device/adapter.ts";
import type { BindOptions, FreeSizes, Plan, PlanBase } from "../../runtime/plan.ts";
import type { Program } from "../../runtime/program.ts";
import { FREE_SIZES } from "../../runtime/size.ts";
import { namesOnly, parseOptions } from "../descriptor/options.ts";
import { lastPassing } from "../math/bisection.ts";
import { freeSizesIn } from "../math/sizes.ts";
import { sizeOf } from "../reference/index.ts";
import { timeBinding, timeCopy, timeCopyOnCpu, timeOnCpu } from "./timing.ts";
import { CpuHarness } from "./verify/cpu-harness.ts";
import { type Harness, VerifyHarness } from "./verify/harness.ts";
import { type ArrayLayout, elementBytesOf } from "./verify/layout.ts";
import { type AnyPlan, checkPlan, hasState } from "./verify/ports.ts";
import { noise, sampleRange, type Trial } from "./verify/trial.ts";

export interface Timing extends FreeSizes {
  /** Of a pipeline, its first output's. */
  outputShape: number[];
  dispatches: number;
  microseconds: number;
  copyMicroseconds: number;
  copies: number;
  gigabytesPerSecond: number;
}

/** More than a GPU's cache holds, so that a null batch measures its memory. A software adapter would take minutes. */
const DEFAULT_BYTES = { hardware: 2 ** 27, software: 2 ** 22 };
const DEFAULT_LENGTH = 2 ** 20;
const DEFAULT_IMAGE = { height: 1080, width: 1920 };

export type TimeOptions = Pick<BindOptions, keyof FreeSizes | "resources">;

/** The bytes of the largest buffer that a job binds. */
export function largestBytes(plan: AnyPlan, free: FreeSizes): number {
  const job = jobOf<unknown>(plan, free);
  return Math.max(...job.operands.map(({ resource }) => rangeOf(job, resource)[1]));
}

/** Whether a null time axis counts frames, each of many values, rather than samples. */
const takesFrames = ({ ports }: Program): boolean =>
  Object.values(ports).some(({ role, complex, shape }) => role === "input" && complex && shape.at(-2) === "length");

/** The given sizes, and for the others ones that are worth timing. */
export function defaultSizes(plan: AnyPlan, given: FreeSizes): FreeSizes {
  const { program, device } = plan;
  const { batch: batches, length: lengths, height: heights, width: widths } = program.parameters;
  const clamp = (value: number, [least, most]: number[]): number => Math.min(Math.max(Math.floor(value), least), most);
  const isFrames = program.descriptor.op === "istft" || (isPipeline(program) && takesFrames(program));
  const usual = lengths && clamp(isFrames ? Math.sqrt(DEFAULT_LENGTH) : DEFAULT_LENGTH, lengths);
  const { length = usual && usual - (usual % (program.stream?.lengthStep ?? 1)) } = given;
  const { height = heights && clamp(DEFAULT_IMAGE.height, heights) } = given;
  const { width = widths && clamp(DEFAULT_IMAGE.width, widths) } = given;
  const entry = { length, height, width };
  // This refuses a size that is out of range.
  (plan as Plan).sizes({ batch: batches?.[0], ...entry, ...freeSizesIn(given) });
  const bytes = DEFAULT_BYTES[device === "cpu" || adapterInfoOf(device).isFallbackAdapter ? "software" : "hardware"];
  // A texture takes no buffer, and each entry of its batch takes at least one of the device's few layers.
  const hasTexture = Object.values(program.ports).some(({ texture, shape }) => texture && shape[0] === "batch");
  const fits = (batch: number): boolean => !hasTexture && largestBytes(plan, { batch, ...entry }) <= bytes;
  const { batch = batches && Math.max(batches[0], lastPassing(...batches, fits)) } = given;
  return { batch, ...entry };
}

/** Gives every port storage, with noise in those that are read. If that fails, it destroys the harness. */
async function withNoise<Filled extends Harness>(
  harness: Filled,
  program: Program,
  noiseRange?: Trial["rangeOf"],
): Promise<Filled> {
  const noiseIn = noise(program.precision, 1);
  try {
    for (const role of ["constant", "input", "output"] as const) {
      for (const id of idsOf(program, role)) {
        await harness.allocate(id);
        if (role === "output") continue;
        const layout = harness.layouts[id];
        const range = noiseRange?.(id) ?? (layout.type ? sampleRange(layout.type) : [-1, 1]);
        await harness.storages[id].fillRepeating(layout, noiseIn(range));
      }
    }
    return harness;
  } catch (error) {
    harness.destroy();
    throw error;
  }
}

export async function noisyHarness(
  plan: PlanBase,
  given: TimeOptions,
  noiseRange?: Trial["rangeOf"],
): Promise<VerifyHarness> {
  const placement = { ...defaultSizes(plan, given), resources: given.resources };
  return withNoise(new VerifyHarness(plan, placement), plan.program, noiseRange);
}

const packedBytesOf = (layout: ArrayLayout): number =>
  sizeOf(layout.shape) * elementBytesOf({ ...layout, planar: false });

/** On the CPU it times `runSync`, with its copies in and out. */
export async function timePlan(plan: AnyPlan, given: TimeOptions = {}): Promise<Timing> {
  checkPlan("timePlan", plan);
  const { device, program, variant } = plan;
  const hookOptions = isPipeline(program) || device === "cpu" ? [] : ["resources"];
  parseOptions("timePlan", namesOnly([...FREE_SIZES, ...hookOptions]), given);
  const harness = await (plan.device === "cpu"
    ? withNoise(new CpuHarness(plan, defaultSizes(plan, given)), program)
    : noisyHarness(plan, given));
  try {
    if (idsOf(program, "constant").length > 0 || hasState(plan)) await harness.useOwnPlan();
    const microseconds =
      device === "cpu"
        ? await timeOnCpu(await harness.runner())
        : await timeBinding(device, await (harness as VerifyHarness).bind());
    const [inputs, outputs] = [idsOf(program, "input"), idsOf(program, "output")];
    const bytes = [...inputs, ...outputs].reduce((sum, id) => sum + packedBytesOf(harness.layouts[id]), 0);
    const copyMicroseconds = await (device === "cpu" ? timeCopyOnCpu(bytes / 2) : timeCopy(device, bytes / 2));
    return {
      ...harness.free,
      outputShape: harness.layouts[outputs[0]].shape,
      dispatches: variant.sequence.length,
      microseconds,
      copyMicroseconds,
      copies: microseconds / copyMicroseconds,
      gigabytesPerSecond: bytes / microseconds / 1000,
    };
  } finally {
    harness.destroy();
  }
}
