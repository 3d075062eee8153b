/** Times a plan on random data, beside a plain copy of the same bytes. */

import { idsOf, isPipeline, jobOf, rangeOf } from "../../runtime/binding/job.ts";
import type { CpuPlanBase } from "../../runtime/cpu/plan.ts";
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
import { VerifyHarness } from "./verify/harness.ts";
import { type ArrayLayout, elementBytesOf, fill } from "./verify/layout.ts";
import { type AnyPlan, checkPlan, hasState } from "./verify/ports.ts";
import { planesOf } from "./verify/storage.ts";
import { noise, type Range, sampleRange, type Trial } from "./verify/trial.ts";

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
/**
 * An input is this many random numbers over and over, as drawing them all would take longer than timing. It is four times
 * a prime, as a period that divides a transform's length would leave most bins zero.
 */
const NOISE_BLOCK = 4 * 16381;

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

async function fillWithNoise(
  device: GPUDevice,
  { layouts, storages }: VerifyHarness,
  id: string,
  range?: Range,
): Promise<void> {
  const { precision, pairs, type } = layouts[id];
  const next = noise(precision, 1)(range ?? (type ? sampleRange(type) : [-1, 1]));
  if (layouts[id].texture) return storages[id].fill(layouts[id], next);
  const layout = {
    precision,
    pairs,
    type,
    shape: [NOISE_BLOCK],
    strides: [1],
    offset: 0,
    complex: false,
    planar: false,
  };
  const block = new DataView(new ArrayBuffer(NOISE_BLOCK * elementBytesOf(layout)));
  fill(layout, { origin: 0, planes: [block] }, next);
  for (const buffer of planesOf(storages[id].handle))
    for (let offset = 0; offset < buffer.size; offset += block.byteLength)
      device.queue.writeBuffer(buffer, offset, block.buffer, 0, Math.min(block.byteLength, buffer.size - offset));
}

/** Storage for every port, with noise in those that are read. */
export async function noisyHarness(
  plan: PlanBase,
  given: TimeOptions,
  noiseRange?: Trial["rangeOf"],
): Promise<VerifyHarness> {
  const harness = new VerifyHarness(plan, { ...defaultSizes(plan, given), resources: given.resources });
  try {
    for (const role of ["constant", "input", "output"] as const) {
      for (const id of idsOf(plan.program, role)) {
        await harness.allocate(id);
        if (role !== "output") await fillWithNoise(plan.device, harness, id, noiseRange?.(id));
      }
    }
    return harness;
  } catch (error) {
    harness.destroy();
    throw error;
  }
}

async function noisyCpuHarness(plan: CpuPlanBase, given: TimeOptions): Promise<CpuHarness> {
  const harness = new CpuHarness(plan, defaultSizes(plan, given), {});
  for (const role of ["constant", "input", "output"] as const) {
    for (const id of idsOf(plan.program, role)) {
      await harness.allocate(id);
      const layout = harness.layouts[id];
      const next = noise(layout.precision, 1)(layout.type ? sampleRange(layout.type) : [-1, 1]);
      if (role !== "output") await harness.storages[id].fill(layout, next);
    }
  }
  return harness;
}

const packedBytesOf = (layout: ArrayLayout): number =>
  sizeOf(layout.shape) * elementBytesOf({ ...layout, planar: false });

/** On the CPU it times `runSync`, with its copies in and out. */
export async function timePlan(plan: AnyPlan, given: TimeOptions = {}): Promise<Timing> {
  checkPlan("timePlan", plan);
  const { device, program, variant } = plan;
  const hookOptions = isPipeline(program) || device === "cpu" ? [] : ["resources"];
  parseOptions("timePlan", namesOnly([...FREE_SIZES, ...hookOptions]), given);
  const harness = await (plan.device === "cpu" ? noisyCpuHarness(plan, given) : noisyHarness(plan, given));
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
