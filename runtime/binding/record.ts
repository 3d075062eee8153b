/** Turns a job into bind groups and grids, once, so that playing it is only WebGPU's own calls. */

import type { Context } from "../context.ts";
import { ALIGNMENT, COPY_DST, roundUp, UNIFORM, upload } from "../device/gpu.ts";
import type { Stage } from "../device/pipelines.ts";
import { need } from "../extension.ts";
import type { Commands, HookResources } from "../plan.ts";
import type { Binding, Resource } from "../program.ts";
import { evaluate, type Variables } from "../size.ts";
import { type Chunk, chunksOf } from "./chunks.ts";
import { type Job, rangeOf } from "./job.ts";

export type Handles = Partial<Record<Resource, GPUBuffer | GPUTextureView>>;

export interface Step {
  pipeline: GPUComputePipeline;
  groups: GPUBindGroup[];
  x: number;
  y: number;
}

export interface Script {
  steps: Step[];
  /** The uniforms and stand-ins, which only these steps use. */
  buffers: GPUBuffer[];
}

/** With `piece`, only those entries are played, and the buffers hold only their ranges. */
export function record(context: Context, job: Job, handles: Handles, resources?: HookResources, piece?: Chunk): Script {
  const { device, program, variant, memory } = context;
  const hookEntries = job.dispatches.some(({ hooks }) => hooks)
    ? need(context.features, "hookEntries")(program, resources)
    : [];
  const chunks = chunksOf(context, job, piece);
  const slotBytes = roundUp(4 * Math.max(1, ...job.dispatches.map(({ uniforms }) => uniforms.length)), ALIGNMENT);
  const values = new Uint32Array((chunks.length * job.dispatches.length * slotBytes) / 4);
  const buffers = [memory.allocate(values.byteLength, UNIFORM | COPY_DST)];
  const steps: Step[] = [];

  function bindingOf({ resource, part }: Binding, chunk: Chunk): GPUBindingResource {
    let [start, end] = rangeOf(job, resource, ...chunk);
    let buffer = handles[resource] as GPUBuffer;
    if (typeof resource === "number") {
      buffer = context.buffers[resource] ?? memory.scratch(resource, end, variant.scratchLimit);
      end ||= buffer.size;
    } else if (!end) return handles[resource] as GPUTextureView;
    if (part !== undefined) {
      start += part * variant.partBytes;
      end = Math.min(end, start + variant.partBytes);
    }
    if (start >= end) {
      buffer = memory.allocate(ALIGNMENT);
      buffers.push(buffer);
      return { buffer };
    }
    return { buffer, offset: start - (piece ? rangeOf(job, resource, ...piece)[0] : 0), size: end - start };
  }

  for (const chunk of chunks) {
    const variables: Variables = { ...job.free, firstEntry: chunk[0], entries: chunk[1] };
    for (const { role, resource, start, stride, elementBytes } of job.operands) {
      const bytes = start + chunk[0] * stride - rangeOf(job, resource, ...chunk)[0];
      variables[`${role}Offset`] = bytes && bytes / elementBytes;
    }
    for (const dispatch of job.dispatches) {
      const workgroups = evaluate(dispatch.workgroups, variables);
      if (workgroups <= 0) continue;
      const offset = steps.length * slotBytes;
      values.set(
        dispatch.uniforms.map((size) => evaluate(size, variables)),
        offset / 4,
      );
      const own = [
        { buffer: buffers[0], offset, size: slotBytes },
        ...dispatch.bindings.map((binding) => bindingOf(binding, chunk)),
      ].map((resource, binding) => ({ binding, resource }));
      const { pipeline, layouts } = context.stages.get(dispatch) as Stage;
      const groups = layouts.map((layout, group) =>
        device.createBindGroup({ layout, entries: group ? hookEntries : own }),
      );
      const y = Math.ceil(workgroups / device.limits.maxComputeWorkgroupsPerDimension);
      steps.push({ pipeline, groups, x: Math.ceil(workgroups / y), y });
    }
  }
  upload(device, buffers[0], values);
  return { steps, buffers };
}

export function play(steps: Step[], commands: Commands): void {
  const pass = "beginComputePass" in commands ? commands.beginComputePass() : commands;
  for (const { pipeline, groups, x, y } of steps) {
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, groups[0]);
    if (groups[1]) pass.setBindGroup(1, groups[1]);
    pass.dispatchWorkgroups(x, y);
  }
  if (pass !== commands) pass.end();
}
