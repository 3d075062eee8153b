import { remember } from "../../runtime/cache.ts";
import { checkDevice } from "../../runtime/checks.ts";
import { allExtensions } from "../../runtime/extensions/all.ts";
import { load } from "../../runtime/load.ts";
import type { LoadOptions } from "../../runtime/plan.ts";
import type { Program } from "../../runtime/program.ts";
import { namesOnly, parseOptions } from "../descriptor/options.ts";
import { parseAny } from "../descriptor/parse.ts";
import { type AnyDescriptor, isPipeline } from "../descriptor/pipeline-schema.ts";
import { limitsOf } from "../descriptor/target.ts";
import { type CompileOptions, compile } from "../index.ts";
import { preparePipelines } from "../pipeline/python/prepare.ts";
import type { PlanFor } from "./plan-types.ts";

const CACHED_PROGRAMS = 32;

const programs = new Map<string, Program>();

/** The default `target` is the device's own limits. */
export interface PlanOptions extends LoadOptions, CompileOptions {}

/** `compile` and `load` check the values. */
const optionsSchema = namesOnly(["target", "tuning", "arithmetic"]);

/** Compiles a transform or a pipeline for a device and makes it ready there. */
export async function plan<const Given extends AnyDescriptor>(
  device: GPUDevice,
  descriptor: Given,
  options?: PlanOptions,
): Promise<PlanFor<Given>> {
  checkDevice(device);
  // Only a valid descriptor is sure to survive JSON, which would turn NaN into a null batch.
  const valid = parseAny(descriptor);
  const {
    target: given = device.limits,
    tuning,
    arithmetic,
  } = parseOptions("plan", optionsSchema, options) as PlanOptions;
  const target = [given].flat().map((each) => (typeof each === "string" ? each : limitsOf(each)));
  if (isPipeline(valid)) await preparePipelines();
  const program = remember(programs, CACHED_PROGRAMS, JSON.stringify([valid, target, { tuning }]), () =>
    compile(valid, { target, tuning }),
  );
  return load(device, program, allExtensions, { arithmetic });
}
