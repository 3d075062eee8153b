/** Turns a job into bind groups and grids, once, so that encoding it takes nothing but WebGPU's own calls. */

import { kindOf } from "../checks.ts";
import type { Context } from "../context.ts";
import { ALIGNMENT, COPY_DST, roundUp, UNIFORM, upload } from "../device/gpu.ts";
import type { CompiledPipeline } from "../device/pipelines.ts";
import { BindingError } from "../errors.ts";
import type { Commands } from "../plan.ts";
import type { Binding, Resource } from "../program.ts";
import { evaluate, type Variables } from "../size.ts";
import { type Chunk, chunksOf } from "./chunks.ts";
import { type Job, rangeOf } from "./job.ts";

/** What a job's bind groups hold besides the plan's own buffers. */
export interface JobResources {
  ports: Partial<Record<Resource, GPUBuffer | GPUTextureView>>;
  /** Group 1. */
  hookEntries: GPUBindGroupEntry[];
}

export interface DispatchCall {
  pipeline: GPUComputePipeline;
  groups: GPUBindGroup[];
  x: number;
  y: number;
}

export interface BoundDispatches {
  calls: DispatchCall[];
  /** The uniform buffer and any placeholders for empty bindings. Only these calls use them. */
  buffers: GPUBuffer[];
}

/** With `piece`, only those entries are dispatched, and each port's buffer starts at the piece's range. */
export function bindDispatches(
  context: Context,
  job: Job,
  { ports, hookEntries }: JobResources,
  piece?: Chunk,
): BoundDispatches {
  const { device, variant, allocator } = context;
  const chunks = chunksOf(context, job, piece);
  const uniformBytes = roundUp(4 * Math.max(1, ...job.dispatches.map(({ uniforms }) => uniforms.length)), ALIGNMENT);
  const values = new Uint32Array((chunks.length * job.dispatches.length * uniformBytes) / 4);
  const buffers = [allocator.allocate(values.byteLength, UNIFORM | COPY_DST)];
  const calls: DispatchCall[] = [];

  function bindingOf({ resource, part }: Binding, chunk: Chunk): GPUBindingResource {
    let [start, end] = rangeOf(job, resource, ...chunk);
    let buffer = ports[resource] as GPUBuffer;
    if (typeof resource === "number") {
      buffer = context.buffers[resource] ?? allocator.scratch(resource, end, variant.scratchLimit);
      end ||= buffer.size;
    } else if (!end) return ports[resource] as GPUTextureView;
    if (part !== undefined) {
      start += part * variant.partBytes;
      end = Math.min(end, start + variant.partBytes);
    }
    if (start >= end) {
      buffer = allocator.allocate(ALIGNMENT);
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
      const offset = calls.length * uniformBytes;
      values.set(
        dispatch.uniforms.map((size) => evaluate(size, variables)),
        offset / 4,
      );
      const own = [
        { buffer: buffers[0], offset, size: uniformBytes },
        ...dispatch.bindings.map((binding) => bindingOf(binding, chunk)),
      ].map((resource, binding) => ({ binding, resource }));
      const { pipeline, layouts } = context.pipelines.get(dispatch) as CompiledPipeline;
      const groups = layouts.map((layout, group) =>
        device.createBindGroup({ layout, entries: group ? hookEntries : own }),
      );
      const y = Math.ceil(workgroups / device.limits.maxComputeWorkgroupsPerDimension);
      calls.push({ pipeline, groups, x: Math.ceil(workgroups / y), y });
    }
  }
  upload(device, buffers[0], values);
  return { calls, buffers };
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
