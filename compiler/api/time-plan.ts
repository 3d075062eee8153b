/** Times a plan on random data, beside a plain copy of the same bytes. */
import { scalarBytes } from "../../runtime/binding/job.ts";
import type { BindOptions, FreeSizes, Plan } from "../../runtime/plan.ts";
import { namesOnly, parseOptions } from "../descriptor/options.ts";
import { resolve } from "../descriptor/resolve.ts";
import { sizeOf } from "../reference/index.ts";
import { timeBinding, timeCopy } from "./timing.ts";
import { kernelLayoutOf, kernelOf, noise } from "./verify/data.ts";
import { checkPlan, VerifyHarness } from "./verify/harness.ts";

export interface Timing extends FreeSizes {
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

export type TimeOptions = Pick<BindOptions, "batch" | "length" | "resources">;

export function defaultSizes(plan: Plan, given: FreeSizes): FreeSizes {
  const { batch: batches, length: lengths } = plan.program.parameters;
  const isInverse = plan.program.descriptor.op === "istft";
  const clamp = (value: number, [least, most]: number[]): number => Math.min(Math.max(Math.floor(value), least), most);
  const { length = lengths && clamp(isInverse ? Math.sqrt(DEFAULT_LENGTH) : DEFAULT_LENGTH, lengths) } = given;
  const { inputBytes, outputBytes } = plan.sizes({ batch: batches?.[0], length });
  const bytes = DEFAULT_BYTES[plan.device.adapterInfo.isFallbackAdapter ? "software" : "hardware"];
  // A texture takes no buffer, and each entry of its batch takes at least one of the device's few layers.
  const hasTexture = plan.program.ports.input?.texture || plan.program.ports.output.texture;
  const { batch = batches && clamp(hasTexture ? 1 : bytes / Math.max(inputBytes, outputBytes), batches) } = given;
  return { batch, length };
}

export async function timePlan(plan: Plan, given: TimeOptions = {}): Promise<Timing> {
  checkPlan("timePlan", plan);
  parseOptions("timePlan", namesOnly(["batch", "length", "resources"]), given);
  const { device, program } = plan;
  const problem = resolve(program.descriptor);
  const free = defaultSizes(plan, given);
  const harness = new VerifyHarness(plan, problem, { ...free, resources: given.resources });
  const next = noise(problem, 1);
  try {
    const kernel = kernelLayoutOf(problem);
    if (kernel) await harness.useKernel(await kernelOf(kernel, next));
    const input = program.ports.input && (await harness.allocate("input"));
    const output = program.inPlace ? undefined : await harness.allocate("output");
    await input?.fill(harness.layouts.input, next);
    const bound = await harness.bind(input, output);
    const microseconds = await timeBinding(device, bound);
    const layouts = input ? [harness.layouts.input, harness.layouts.output] : [harness.layouts.output];
    const bytes =
      layouts.reduce((sum, { shape, complex }) => sum + sizeOf(shape) * (complex ? 2 : 1), 0) *
      scalarBytes(program.precision);
    const copyMicroseconds = await timeCopy(device, bytes / 2);
    return {
      ...free,
      outputShape: harness.layouts.output.shape,
      dispatches: plan.variant.dispatches.length,
      microseconds,
      copyMicroseconds,
      copies: microseconds / copyMicroseconds,
      gigabytesPerSecond: bytes / microseconds / 1000,
    };
  } finally {
    harness.destroy();
  }
}
