/** Compiles a program's shaders, and shares them among the plans of a device. */
import { type DeviceCaches, rememberOnDevice } from "../cache.ts";
import { type Features, need } from "../extension.ts";
import type { Dispatch, Port, Program } from "../program.ts";
import { COMPUTE_STAGE, deviceError, guarded, settle } from "./gpu.ts";

const CACHED_PIPELINES = 128;

export interface CompiledPipeline {
  pipeline: GPUComputePipeline;
  /** Group 0, and group 1 if the shader calls hooks. */
  layouts: GPUBindGroupLayout[];
}

type LayoutEntry = Omit<GPUBindGroupLayoutEntry, "visibility">;

const caches: DeviceCaches<CompiledPipeline> = new WeakMap();

/** Layouts are explicit because an automatic one drops the bindings that a shader happens not to use. */
function layoutEntries(program: Program, { bindings, hooks }: Dispatch, features: Partial<Features>): LayoutEntry[][] {
  const own = bindings.map(({ resource, writable }, index): LayoutEntry => {
    const port = program.ports[resource] as Port | undefined;
    return {
      binding: index + 1,
      ...(port?.texture
        ? need(features, "textureLayout")(port, writable)
        : { buffer: { type: writable ? "storage" : "read-only-storage" } }),
    };
  });
  own.push({ binding: 0, buffer: {} });
  return hooks ? [own, program.hookResources.map(({ layout }) => layout)] : [own];
}

async function compile(
  device: GPUDevice,
  program: Program,
  label: string,
  code: string,
  groups: LayoutEntry[][],
  features: Partial<Features>,
): Promise<CompiledPipeline> {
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
    const explained = features.textureError?.(program, error as Error) ?? (await features.hookError?.(module, code));
    throw explained ?? deviceError(error as Error, `"${label}" did not compile`);
  }
  return { pipeline: await pipeline, layouts };
}

/** Starts compiling a dispatch, unless the same pipeline is in this device's cache. */
export function pipelineOf(
  device: GPUDevice,
  program: Program,
  dispatch: Dispatch,
  prelude: string,
  features: Partial<Features>,
): Promise<CompiledPipeline> {
  const code = `${prelude}\n${dispatch.code}`;
  const groups = layoutEntries(program, dispatch, features);
  return rememberOnDevice(caches, device, CACHED_PIPELINES, JSON.stringify(groups) + code, () =>
    compile(device, program, dispatch.label, code, groups, features),
  );
}
