/** Copies by a shader, which needs no `COPY_SRC` usage and can be recorded inside a compute pass. */
import type { DispatchCall } from "./calls.ts";

/** The most bytes of one copy. They fit every device's binding size and its 65,535 workgroups. */
export const SLICE_BYTES = 2 ** 24;

const INVOCATIONS = 128;

const SHADER = `
@group(0) @binding(0) var<storage> source: array<u32>;
@group(0) @binding(1) var<storage, read_write> copy: array<u32>;
@compute @workgroup_size(${INVOCATIONS}) fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < arrayLength(&source)) { copy[id.x] = source[id.x]; }
}`;

const pipelines = new WeakMap<GPUDevice, GPUComputePipeline>();

export function copyCall(
  device: GPUDevice,
  source: Required<GPUBufferBinding>,
  buffer: GPUBuffer,
  offset = 0,
): DispatchCall {
  const pipeline =
    pipelines.get(device) ??
    device.createComputePipeline({ layout: "auto", compute: { module: device.createShaderModule({ code: SHADER }) } });
  pipelines.set(device, pipeline);
  const entries = [source, { buffer, offset, size: source.size }].map((resource, binding) => ({ binding, resource }));
  const group = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
  return { pipeline, groups: [group], x: Math.ceil(source.size / 4 / INVOCATIONS), y: 1 };
}
