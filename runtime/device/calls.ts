/** Dispatches that are ready to record. */
import { kindOf } from "../checks.ts";
import { BindingError } from "../errors.ts";
import type { Commands } from "../plan.ts";

export interface DispatchCall {
  pipeline: GPUComputePipeline;
  groups: GPUBindGroup[];
  x: number;
  y: number;
}

export function encodeDispatches(calls: DispatchCall[], commands: Commands): void {
  const pass = (commands as GPUCommandEncoder)?.beginComputePass?.() ?? (commands as GPUComputePassEncoder);
  if (!pass?.dispatchWorkgroups) {
    throw new BindingError(`encode was given ${kindOf(commands)}: pass a command encoder or a compute pass.`);
  }
  for (const { pipeline, groups, x, y } of calls) {
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, groups[0]);
    if (groups[1]) pass.setBindGroup(1, groups[1]);
    pass.dispatchWorkgroups(x, y);
  }
  if (pass !== commands) pass.end();
}
