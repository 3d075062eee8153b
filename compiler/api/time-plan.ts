/** Times a plan on random data, beside a plain copy of the same bytes. */
import { scalarBytes } from "../../runtime/binding/job.ts";
import type { BindOptions, ConvolutionPlan, FreeSizes, Plan } from "../../runtime/plan.ts";
import { resolve } from "../descriptor/resolve.ts";
import { sizeOf } from "../reference/index.ts";
import { timeBinding, timeCopy } from "./timing.ts";
import { kernelArray, kernelLayoutOf, kernelOf, noise } from "./verify/data.ts";
import { VerifyHarness } from "./verify/harness.ts";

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
  const length = given.length ?? (lengths && clamp(isInverse ? Math.sqrt(DEFAULT_LENGTH) : DEFAULT_LENGTH, lengths));
  const { inputBytes, outputBytes } = plan.sizes({ batch: 1, length });
  const bytes = DEFAULT_BYTES[plan.device.adapterInfo.isFallbackAdapter ? "software" : "hardware"];
  return { batch: given.batch ?? (batches && clamp(bytes / Math.max(inputBytes, outputBytes), batches)), length };
}

export async function timePlan(plan: Plan, given: TimeOptions = {}): Promise<Timing> {
  const { device, program } = plan;
  const problem = resolve(program.descriptor);
  const free = defaultSizes(plan, given);
  const harness = new VerifyHarness(plan, problem, free);
  const next = noise(problem, 1);
  try {
    const kernel = kernelLayoutOf(problem);
    if (kernel) await (plan as ConvolutionPlan).setKernel(kernelArray(program, await kernelOf(kernel, next)));
    const input = program.input && (await harness.allocate("input"));
    const output = program.inPlace ? undefined : await harness.allocate("output");
    await input?.fill(harness.layouts.input, next);
    const bound = plan.bind({ ...free, input: input?.handle, output: output?.handle, resources: given.resources });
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
