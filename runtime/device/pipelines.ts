import { remember } from "../cache.ts";
import { type Extension, need } from "../extension.ts";
import type { Dispatch, Program } from "../program.ts";
import { COMPUTE_STAGE, deviceError, guarded, settle } from "./gpu.ts";

const CACHED_PIPELINES = 128;

export interface Stage {
  pipeline: GPUComputePipeline;
  /** Ours, then the hooks' if the shader has any. */
  layouts: GPUBindGroupLayout[];
}

type LayoutEntry = Omit<GPUBindGroupLayoutEntry, "visibility">;

const caches = new WeakMap<GPUDevice, Map<string, Promise<Stage>>>();

/** Layouts are explicit because an automatic one drops the bindings that a shader happens not to use. */
function layoutEntries(program: Program, { bindings, hooks }: Dispatch, features: Extension): LayoutEntry[][] {
  const own = bindings.map(({ resource, writable }, index): LayoutEntry => {
    const isTexture = (resource === "input" || resource === "output") && program[resource]?.texture;
    return {
      binding: index + 1,
      ...(isTexture
        ? need(features, "textureLayout")(program, resource)
        : { buffer: { type: writable ? "storage" : "read-only-storage" } }),
    };
  });
  own.push({ binding: 0, buffer: {} });
  return hooks ? [own, program.hookResources.map(({ layout }) => layout)] : [own];
}

async function compile(
  device: GPUDevice,
  label: string,
  code: string,
  groups: LayoutEntry[][],
  features: Extension,
): Promise<Stage> {
  let module!: GPUShaderModule;
  let layouts!: GPUBindGroupLayout[];
  let pipeline!: Promise<GPUComputePipeline>;
  const accepted = guarded(device, () => {
    module = device.createShaderModule({ label, code });
    layouts = groups.map((entries) =>
      device.createBindGroupLayout({ entries: entries.map((entry) => ({ ...entry, visibility: COMPUTE_STAGE })) }),
    );
    const layout = device.createPipelineLayout({ bindGroupLayouts: layouts });
    pipeline = device.createComputePipelineAsync({ label, layout, compute: { module } });
  });
  try {
    await settle([accepted, pipeline]);
  } catch (error) {
    throw (await features.hookError?.(module, code)) ?? deviceError(error as Error, `"${label}" did not compile`);
  }
  return { pipeline: await pipeline, layouts };
}

/** Starts compiling a dispatch, unless this device has lately compiled the same. */
export function stageOf(
  device: GPUDevice,
  program: Program,
  dispatch: Dispatch,
  prelude: string,
  features: Extension,
): Promise<Stage> {
  const cache = caches.get(device) ?? new Map<string, Promise<Stage>>();
  caches.set(device, cache);
  const code = `${prelude}\n${dispatch.code}`;
  const groups = layoutEntries(program, dispatch, features);
  const key = JSON.stringify(groups) + code;
  return remember(cache, CACHED_PIPELINES, key, () =>
    compile(device, dispatch.label, code, groups, features).catch((error) => {
      cache.delete(key);
      throw error;
    }),
  );
}
