/** The least that a plan's passes ask of the memory. */
import { gpuOf } from "../../compiler/descriptor/gpu.ts";
import type { Descriptor } from "../../compiler/descriptor/schema.ts";
import { limitsOf } from "../../compiler/descriptor/target.ts";
import { computationOf } from "../../compiler/pipeline/index.ts";
import { modelOf } from "../../compiler/plan/devices/hosts.ts";
import { streamedBytes } from "../../compiler/plan/passes/untiled-pass.ts";
import { fittingPlan } from "../../compiler/program/fitting.ts";
import { supportOf } from "../../compiler/program/support.ts";
import { sizeOf } from "../../compiler/reference/index.ts";
import type { Bench } from "./bench.ts";
import { elementBytes } from "./cases.ts";

/** In copies: each pass of the default plan loads its data once and stores it once. Tables and kernels are free. */
export function leastCopies({ device, gpu = gpuOf(device) }: Bench, descriptor: Descriptor): number {
  const computation = computationOf(descriptor);
  const { planner } = fittingPlan(computation, limitsOf(device.limits), modelOf(gpu), supportOf(computation));
  const { passes, sequence } = planner.untiled(planner.rank()[0].candidate);
  const moved = sequence.map((place) => streamedBytes(passes[place], planner.machine.entries));
  const bytes = moved.reduce((total, { loaded, stored }) => total + loaded + stored, 0);
  return bytes / (2 * sizeOf(descriptor.shape) * elementBytes(descriptor));
}
