import type { AnyDescriptor } from "../descriptor/pipeline-schema.ts";
import * as frontEnd from "../pipeline/python/lower.ts";
import { provideFrontEnd } from "../pipeline/python/prepare.ts";
import { planOnCpuSync } from "./cpu-plan.ts";
import type { CpuPlanFor } from "./plan-types.ts";

/** Compiles a transform or a pipeline for the CPU and makes it ready, without promises. */
export function planSync<const Given extends AnyDescriptor>(descriptor: Given): CpuPlanFor<Given> {
  provideFrontEnd(frontEnd);
  return planOnCpuSync(descriptor);
}
