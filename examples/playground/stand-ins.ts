/** Zeroed resources for a plan's hooks, so that it can be timed without the application around it. */
import type { Program } from "fftgen";

type Layout = Program["hookResources"][number]["layout"];

const TEXTURE_SIDE = 256;
const FORMATS = {
  float: "rgba8unorm",
  "unfilterable-float": "r32float",
  sint: "r32sint",
  uint: "r32uint",
  depth: "depth16unorm",
} as const;

function standInTexture(device: GPUDevice, { texture, storageTexture }: Layout): GPUTexture {
  const view = (texture ?? storageTexture)?.viewDimension ?? "2d";
  return device.createTexture({
    size: view === "1d" ? [TEXTURE_SIDE] : [TEXTURE_SIDE, TEXTURE_SIDE, view === "2d" ? 1 : 6],
    dimension: view === "1d" || view === "3d" ? view : "2d",
    format: storageTexture?.format ?? FORMATS[texture?.sampleType ?? "float"],
    usage: storageTexture ? GPUTextureUsage.STORAGE_BINDING : GPUTextureUsage.TEXTURE_BINDING,
  });
}

function standIn(device: GPUDevice, layout: Layout): GPUBuffer | GPUTexture | GPUSampler {
  const { buffer, sampler } = layout;
  if (sampler) return device.createSampler(sampler.type === "comparison" ? { compare: "less" } : {});
  if (!buffer) return standInTexture(device, layout);
  // A hook may index an array without a declared length anywhere.
  const storage = { size: Math.min(device.limits.maxStorageBufferBindingSize, 2 ** 27), usage: GPUBufferUsage.STORAGE };
  const uniform = { size: device.limits.maxUniformBufferBindingSize, usage: GPUBufferUsage.UNIFORM };
  return device.createBuffer(buffer.type?.endsWith("storage") ? storage : uniform);
}

export async function withStandIns<Result>(
  device: GPUDevice,
  program: Program,
  use: (resources: Record<string, ReturnType<typeof standIn>>) => Promise<Result>,
): Promise<Result> {
  const resources = Object.fromEntries(
    program.hookResources.map(({ name, layout }) => [name, standIn(device, layout)]),
  );
  try {
    return await use(resources);
  } finally {
    for (const resource of Object.values(resources)) if ("destroy" in resource) resource.destroy();
  }
}
