import { remember } from "../../runtime/cache.ts";
import { checkDevice } from "../../runtime/checks.ts";
import { loadFormat2 } from "../../runtime/load.ts";
import type { LoadOptions, PlanBase } from "../../runtime/plan.ts";
import type { Program } from "../../runtime/program.ts";
import { familiesOf, type GpuName, gpuOf } from "../descriptor/gpu.ts";
import { namesOnly, parseOptions } from "../descriptor/options.ts";
import type { AnyDescriptor, ValidPipeline } from "../descriptor/pipeline-schema.ts";
import type { ValidDescriptor } from "../descriptor/schema.ts";
import { limitsOf, type Target } from "../descriptor/target.ts";
import { type Zeroing, zeroingHere } from "../descriptor/zeroing.ts";
import type { CompileOptions } from "../index.ts";
import type { Tuning } from "../program/tuning/tuning.ts";
import { basicCompilerFor, extensionsFor, isBasic, parseNow } from "./parts.ts";
import type { CpuPlanFor, PlanFor, TuneBudget, WithTuning } from "./plan-types.ts";

const CACHED_PROGRAMS = 32;

const programs = new Map<string, Program>();

/** The default `target` is the device's own limits, and the default `gpu` its adapter's family. */
export interface PlanOptions extends LoadOptions, Omit<CompileOptions, "target"> {
  target?: Target | Target[];
  /** Times other plans on the device, unless `tuning` already has this transform's from this adapter. */
  tune?: TuneBudget;
}

/** `compile` and `load` check the values. */
const optionsSchema = namesOnly(["target", "gpu", "zeroing", "tuning", "tune", "arithmetic"]);

async function compilerFor(
  descriptor: ValidDescriptor | ValidPipeline,
  tuning?: Tuning,
): Promise<(targets: Target[], families: GpuName[], zeroing: Zeroing) => Program> {
  if (isBasic(descriptor) && tuning === undefined) {
    const compileBasic = await basicCompilerFor(descriptor);
    return (targets, families, zeroing) => compileBasic({ targets, families, zeroing });
  }
  const { computationOf, preparePipelines, writeGpuProgram } = await import("./on-demand.ts");
  if (descriptor.op === "pipeline") await preparePipelines();
  return (targets, gpu, zeroing) => writeGpuProgram(computationOf(descriptor), { targets, gpu, zeroing, tuning });
}

/** Compiles a transform or a pipeline for a device and makes it ready there. */
export function plan<const Given extends AnyDescriptor>(
  device: GPUDevice,
  descriptor: Given,
  options: PlanOptions & { tune: TuneBudget },
): Promise<PlanFor<Given> & WithTuning>;
export function plan<const Given extends AnyDescriptor>(
  device: GPUDevice,
  descriptor: Given,
  options?: PlanOptions,
): Promise<PlanFor<Given>>;
export function plan<const Given extends AnyDescriptor>(
  device: "cpu",
  descriptor: Given,
  options?: PlanOptions,
): Promise<CpuPlanFor<Given>>;
export function plan<const Given extends AnyDescriptor>(
  device: GPUDevice | "cpu",
  descriptor: Given,
  options?: PlanOptions,
): Promise<(PlanFor<Given> | CpuPlanFor<Given>) & Partial<WithTuning>>;
export async function plan(
  device: GPUDevice | "cpu",
  descriptor: AnyDescriptor,
  options?: PlanOptions,
): Promise<unknown> {
  if (device !== "cpu") checkDevice(device);
  const parsed = parseOptions("plan", optionsSchema, options) as PlanOptions;
  // Only a valid descriptor is sure to survive JSON, which would turn NaN into a null batch.
  const valid = await parseNow(descriptor);
  // The options that choose among a GPU's plans are allowed, so that one call can serve either device.
  if (device === "cpu") return (await import("./cpu-plan.ts")).planOnCpu(valid, parsed.arithmetic);
  const start = performance.now();
  const { target: given = device.limits, gpu = gpuOf(device), tuning, tune, arithmetic } = parsed;
  const target = [given].flat().map((each) => (typeof each === "string" ? each : limitsOf(each)));
  const families = familiesOf(gpu);
  const zeroing = zeroingHere(parsed.zeroing);
  const planWith = async (tuning?: Tuning): Promise<PlanBase> => {
    const compileFor = await compilerFor(valid, tuning);
    const program = remember(
      programs,
      CACHED_PROGRAMS,
      JSON.stringify([valid, target, families, zeroing, { tuning }]),
      () => compileFor(target, families, zeroing),
    );
    return loadFormat2(device, program, await extensionsFor(program), { arithmetic });
  };
  if (tune === undefined) return planWith(tuning);
  const { tunedPlan } = await import("./tune/tuned-plan.ts");
  return tunedPlan({
    device,
    descriptor: valid,
    budget: tune,
    start,
    targets: target,
    families,
    zeroing,
    tuning,
    planWith,
  });
}
