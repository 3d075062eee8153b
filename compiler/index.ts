/** `fftgen/compiler`: pure, and runs in a browser. */
import { checkDevice } from "../runtime/checks.ts";
import type { Program } from "../runtime/program.ts";
import { checkGpu, type GpuName, gpuOf } from "./descriptor/gpu.ts";
import { namesOnly, parseOptions } from "./descriptor/options.ts";
import type { AnyDescriptor } from "./descriptor/pipeline-schema.ts";
import { resolve } from "./descriptor/resolve.ts";
import type { Descriptor } from "./descriptor/schema.ts";
import { limitsOf, type Target } from "./descriptor/target.ts";
import { type ZeroingChoice, zeroingHere } from "./descriptor/zeroing.ts";
import { computationOf } from "./pipeline/index.ts";
import { writeCpuProgram, writeCpuVariant } from "./program/cpu.ts";
import { type Explanation, explainOnCpu, explainOnGpu } from "./program/explain.ts";
import { writeGpuProgram } from "./program/gpu.ts";
import type { Tuning } from "./program/tuning/tuning.ts";
import { type FunctionOptions, writeFunction } from "./wgsl/function/function.ts";

export type { Program } from "../runtime/program.ts";
export type { GpuName } from "./descriptor/gpu.ts";
export type { AnyDescriptor, PipelineDescriptor } from "./descriptor/pipeline-schema.ts";
export type { Descriptor } from "./descriptor/schema.ts";
export { TARGETS, type Target, type TargetName } from "./descriptor/target.ts";
export { preparePipelines } from "./pipeline/python/prepare.ts";
export { nextFastLength, prevFastLength } from "./plan/fast-length.ts";
export type { Explanation } from "./program/explain.ts";
export { formatExplanation } from "./program/explain-text.ts";
export type { Tuning } from "./program/tuning/tuning.ts";
export type { FunctionOptions } from "./wgsl/function/function.ts";

/** @deprecated Does nothing: `compile` and `explain` read hooks without it. */
export async function prepareHooks(): Promise<void> {}

export interface CompileOptions {
  /** Classes of GPU, best first, and `cpu` anywhere among them. */
  target?: Target | "cpu" | (Target | "cpu")[];
  /** The families of GPUs to plan for. One alone serves every adapter; with several, `generic` serves the rest. */
  gpu?: GpuName | GpuName[];
  /** The hosts to plan for, by how they zero workgroup memory. Default: `parallel`, and in `plan` the one at hand. */
  zeroing?: ZeroingChoice;
  /** The JSON that `fftgen tune` wrote. */
  tuning?: Tuning;
}

/** `limitsOf`, `checkGpu`, `checkTuning` and `writeFunction` check the values. */
const compileOptionsSchema = namesOnly(["target", "gpu", "zeroing", "tuning"]);
const explainOptionsSchema = namesOnly(["device", "target", "gpu", "zeroing", "tuning"]);
const functionOptionsSchema = namesOnly(["name", "level", "target", "gpu"]);

/**
 * With no target, the program serves `desktop`, `portable` and `compat`. List several targets best first. With no `gpu`,
 * it has plans for `nvidia`, for `generic`, and for the families that it was tuned on.
 */
export function compile(descriptor: AnyDescriptor, options?: CompileOptions): Program {
  const { target, ...settings } = parseOptions("compile", compileOptionsSchema, options) as CompileOptions;
  const computation = computationOf(descriptor);
  const listed = target === undefined ? undefined : [target].flat();
  const targets = listed?.filter((each) => each !== "cpu");
  const hasCpu = listed?.includes("cpu");
  if (hasCpu && targets?.length === 0) return writeCpuProgram(computation);
  const cpu = hasCpu ? writeCpuVariant(computation) : undefined;
  const program = writeGpuProgram(computation, { ...settings, targets });
  return cpu ? { ...program, cpu } : program;
}

/** WGSL to put in your own shader: a function that transforms the values which its caller holds. */
export function compileFunction(descriptor: Descriptor, options: FunctionOptions): string {
  const given = parseOptions("compileFunction", functionOptionsSchema, options) as FunctionOptions;
  return writeFunction(resolve(descriptor), given);
}

export interface ExplainOptions extends Pick<CompileOptions, "zeroing" | "tuning"> {
  /** Explains what `plan` would make for it, by giving the other options the defaults that they have there. */
  device?: GPUDevice | "cpu";
  target?: Target | "cpu";
  gpu?: GpuName;
}

function defaultsFor(device: ExplainOptions["device"]): Required<Pick<ExplainOptions, "target" | "gpu" | "zeroing">> {
  if (device === undefined || device === "cpu")
    return { target: device ?? "desktop", gpu: "nvidia", zeroing: "parallel" };
  checkDevice(device);
  return { target: device.limits, gpu: gpuOf(device), zeroing: "either" };
}

export function explain(descriptor: AnyDescriptor, options: ExplainOptions = {}): Explanation {
  parseOptions("explain", explainOptionsSchema, options);
  const defaults = defaultsFor(options.device);
  const { target = defaults.target, gpu = defaults.gpu, zeroing = defaults.zeroing, tuning } = options;
  const computation = computationOf(descriptor);
  if (target === "cpu") return explainOnCpu(computation);
  return explainOnGpu(computation, limitsOf(target), { gpu: checkGpu(gpu), zeroing: zeroingHere(zeroing), tuning });
}
