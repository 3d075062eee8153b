/** Turns a job into bind groups and grids, once, so that encoding it takes nothing but WebGPU's own calls. */

import type { Context } from "../context.ts";
import type { DispatchCall } from "../device/calls.ts";
import { ALIGNMENT, COPY_DST, roundUp, UNIFORM, upload } from "../device/gpu.ts";
import type { CompiledPipeline } from "../device/pipelines.ts";
import { need } from "../extension.ts";
import type { Binding, Dispatch } from "../program.ts";
import { evaluate, type Variables } from "../size.ts";
import { type Chunk, chunksOf } from "./chunks.ts";
import { type Job, rangeOf } from "./job.ts";

/** What a job's bind groups hold besides the plan's own buffers. */
export interface JobResources {
  /** By resource. */
  ports: Record<string, GPUBuffer | GPUTextureView>;
  /** For a buffer that holds only part of an array: the array's byte at which it starts. */
  origins: Record<string, number>;
  /** Group 1. */
  hookEntries: GPUBindGroupEntry[];
}

export interface BoundDispatches {
  /** In the order of playing. A dispatch that is repeated is the same object each time. */
  calls: DispatchCall[];
  /** The uniform buffer and any placeholders for empty bindings. Only these calls use them. */
  buffers: GPUBuffer[];
}

/** With `piece`, only those entries are dispatched. */
export function bindDispatches(
  context: Context,
  job: Job,
  { ports, origins, hookEntries }: JobResources,
  piece?: Chunk,
): BoundDispatches {
  const { device, variant, allocator } = context;
  const chunks = chunksOf(context, job, piece);
  const uniformBytes = roundUp(4 * Math.max(1, ...job.dispatches.map(({ uniforms }) => uniforms.length)), ALIGNMENT);
  const values = new Uint32Array((chunks.length * job.dispatches.length * uniformBytes) / 4);
  const buffers = [allocator.allocate(values.byteLength, UNIFORM | COPY_DST)];
  let usedBytes = 0;

  function bindingOf({ resource, part }: Binding, chunk: Chunk): GPUBindingResource {
    let [start, end] = rangeOf(job, resource, ...chunk);
    let buffer = ports[resource] as GPUBuffer;
    if (typeof resource === "number") {
      buffer = context.buffers[resource] ?? need(context.features, "scratchOf")(context, resource, end);
      // A buffer of fixed size has an empty range, and is bound whole.
      end ||= buffer.size;
    } else if (!end) return ports[resource] as GPUTextureView;
    if (part !== undefined) {
      start += part * variant.partBytes;
      end = Math.min(end, start + variant.partBytes);
    }
    // WebGPU has no empty binding, so a part beyond the range gets a placeholder.
    if (start >= end) {
      buffer = allocator.allocate(ALIGNMENT);
      buffers.push(buffer);
      return { buffer };
    }
    return { buffer, offset: start - (origins[resource] ?? 0), size: end - start };
  }

  function callOf(dispatch: Dispatch, chunk: Chunk, variables: Variables): DispatchCall | undefined {
    const workgroups = evaluate(dispatch.workgroups, variables);
    if (workgroups <= 0) return;
    const offset = usedBytes;
    usedBytes += uniformBytes;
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
    return { pipeline, groups, x: Math.ceil(workgroups / y), y };
  }

  const calls = chunks.flatMap((chunk) => {
    const variables: Variables = { ...job.free, firstEntry: chunk[0], entries: chunk[1] };
    for (const { id, resource, start, stride, elementBytes } of job.operands) {
      const bytes = start + chunk[0] * stride - rangeOf(job, resource, ...chunk)[0];
      variables[`${id}Offset`] = bytes && bytes / elementBytes;
    }
    const distinct = job.dispatches.map((dispatch) => callOf(dispatch, chunk, variables));
    return job.sequence.flatMap((index) => distinct[index] ?? []);
  });
  upload(device, buffers[0], values);
  return { calls, buffers };
}
