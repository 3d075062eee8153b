/** Finds the size of a texture view. JavaScript cannot read it, but a shader can. */
import { remember } from "../cache.ts";
import { createAllocator } from "./allocator.ts";
import { encodeDispatches } from "./calls.ts";
import { COMPUTE_STAGE, settle, submit } from "./gpu.ts";
import type { CompiledPipeline } from "./pipelines.ts";
import { readBuffer } from "./read.ts";

export type TextureLayout = Pick<GPUBindGroupLayoutEntry, "texture" | "storageTexture">;

/** One for sampled textures, and one for each storage format. */
const CACHED_PIPELINES = 8;

const pipelines = new WeakMap<GPUDevice, Map<string, CompiledPipeline>>();
const sizes = new WeakMap<GPUTextureView, Promise<number[]>>();

function createPipeline(device: GPUDevice, type: string, layout: TextureLayout): CompiledPipeline {
  const code = `
    @group(0) @binding(0) var view: ${type};
    @group(0) @binding(1) var<storage, read_write> size: vec3u;
    @compute @workgroup_size(1) fn main() { size = vec3u(textureDimensions(view), textureNumLayers(view)); }`;
  const entries = [layout, { buffer: { type: "storage" } } as const].map((entry, binding) => ({
    ...entry,
    binding,
    visibility: COMPUTE_STAGE,
  }));
  const layouts = [device.createBindGroupLayout({ entries })];
  const pipeline = device.createComputePipeline({
    layout: device.createPipelineLayout({ bindGroupLayouts: layouts }),
    compute: { module: device.createShaderModule({ code }) },
  });
  return { pipeline, layouts };
}

/** Submits before it returns its promise, as the user may then destroy the texture. */
async function measure(device: GPUDevice, view: GPUTextureView, layout: TextureLayout): Promise<number[]> {
  const format = layout.storageTexture?.format;
  const type = format ? `texture_storage_2d_array<${format}, write>` : "texture_2d_array<f32>";
  const cache = pipelines.get(device) ?? new Map<string, CompiledPipeline>();
  pipelines.set(device, cache);
  const allocator = createAllocator(device);
  let buffer!: GPUBuffer;
  try {
    const accepted = allocator.guard(() => {
      const { pipeline, layouts } = remember(cache, CACHED_PIPELINES, type, () => createPipeline(device, type, layout));
      buffer = allocator.allocate(16);
      const entries = [view, { buffer }].map((resource, binding) => ({ binding, resource }));
      const groups = [device.createBindGroup({ layout: layouts[0], entries })];
      submit(device, (encoder) => encodeDispatches([{ pipeline, groups, x: 1, y: 1 }], encoder));
    });
    const reading = readBuffer(device, buffer, 0, 12);
    await settle([accepted, reading]);
    return [...new Uint32Array(await reading)];
  } finally {
    allocator.free();
  }
}

/** The width, height and layers. Each view is measured once. */
export function viewSize(device: GPUDevice, view: GPUTextureView, layout: TextureLayout): Promise<number[]> {
  const size =
    sizes.get(view) ??
    measure(device, view, layout).catch((error) => {
      sizes.delete(view);
      throw error;
    });
  sizes.set(view, size);
  return size;
}
