/** Opens WebGPU in Node, through Dawn. */
import { tmpdir } from "node:os";
import { isMainThread } from "node:worker_threads";
import { DeviceError } from "../../runtime/errors.ts";
import { namesOnly, parseOptions } from "../descriptor/options.ts";
import { TARGET_NAMES, TARGETS, type TargetName } from "../descriptor/target.ts";
import { hasGpuNode, installAdvice, SOFTWARE_NAMES, type SoftwareName, softwareDrivers } from "./adapters.ts";

export interface DeviceOptions {
  /** Keep to a named target's limits, as far as the adapter reaches them. `compat` opens compatibility mode. */
  target?: TargetName;
  /** Use this software adapter even beside a GPU (Linux). Default: the environment's `FFTGEN_ADAPTER`. */
  software?: SoftwareName;
}

type Environment = Record<string, string>;

/** Timestamps are rounded to 65 us only to protect web pages from one another. Every safety check stays on. */
const DAWN_FLAGS = ["disable-dawn-features=timestamp_quantization"];
/** Its addon cannot be bundled. Bundlers leave an import alone whose name is in a variable. */
const DAWN_PACKAGE = "webgpu";
const OPTIONAL_FEATURES: GPUFeatureName[] = ["subgroups", "shader-f16", "float32-filterable"];

/** Never emptied: the process crashes if an instance is collected while one of its devices is in use. */
const instances = new Map<SoftwareName | undefined, Promise<GPU>>();
let opening: Promise<unknown> = Promise.resolve();

/** Saves loading Dawn and a software adapter only to learn that there is no GPU. */
export const mayHaveGpu = (): boolean => process.platform !== "linux" || hasGpuNode();

/** Settings for the Vulkan loader, in the order to try them. */
function loaderSettings(software?: SoftwareName): Environment[] {
  // The loader reads the second name only from version 1.3.207 on, and then prefers it.
  const only = ({ manifest }: { manifest: string }) => ({ VK_ICD_FILENAMES: manifest, VK_DRIVER_FILES: manifest });
  const drivers = softwareDrivers();
  if (software) return drivers.filter(({ name }) => name === software).map(only);
  if (process.env.VK_DRIVER_FILES || process.env.VK_ICD_FILENAMES) return [{}];
  if (!hasGpuNode()) return [...drivers.map(only), {}];
  // A conda lavapipe cannot load after the system's drivers have brought in their older X11 libraries. So it joins
  // the first attempt, where a GPU outranks it.
  const beside = drivers[0]?.name === "lavapipe" ? { VK_ADD_DRIVER_FILES: drivers[0].manifest } : undefined;
  return [{ ...beside }, ...drivers.map(only)];
}

async function withEnvironment<T>(settings: Environment, work: () => Promise<T>): Promise<T> {
  const before = Object.keys(settings).map((name) => [name, process.env[name]] as const);
  Object.assign(process.env, settings);
  try {
    return await work();
  } finally {
    for (const [name, value] of before) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
  }
}

async function loadDawn(): Promise<typeof import("webgpu")> {
  try {
    return await import(/* webpackIgnore: true */ /* @vite-ignore */ DAWN_PACKAGE);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const advice =
      code === "ERR_DLOPEN_FAILED"
        ? "This system cannot run it. On Linux it needs glibc 2.34 or later, as in Ubuntu 22.04 and Debian 12, and not musl."
        : `Install the package "webgpu" for ${process.platform}-${process.arch}, where the running script or bundle can import it.`;
    throw new DeviceError(`Dawn's addon did not load (${message.split("\n")[0]}). ${advice}`, { cause: error });
  }
}

/** A worker's `process.env` is a copy, which the Vulkan loader never sees. */
function workerAdvice(): string | undefined {
  const [driver] = softwareDrivers();
  if (isMainThread || !driver) return undefined;
  return `A worker thread cannot choose a software driver: start the process with VK_DRIVER_FILES=${driver.manifest}.`;
}

async function openInstance(software?: SoftwareName): Promise<GPU> {
  const { create, globals } = await loadDawn();
  Object.assign(globalThis, globals);
  // Mesa looks for a Wayland display there, and complains when it is not set.
  const quiet = { XDG_RUNTIME_DIR: process.env.XDG_RUNTIME_DIR || tmpdir() };
  for (const settings of loaderSettings(software)) {
    const gpu = await withEnvironment({ ...quiet, ...settings }, async () => {
      const instance = create(DAWN_FLAGS);
      return (await instance.requestAdapter({ featureLevel: "compatibility" })) && instance;
    });
    if (gpu) return gpu;
  }
  throw new DeviceError(`No ${software ?? "WebGPU"} adapter was found. ${workerAdvice() ?? installAdvice()}`);
}

/** Instances open one after another, since each changes the process's environment for a while. A failure is not remembered. */
function instanceFor(software?: SoftwareName): Promise<GPU> {
  let instance = instances.get(software);
  if (!instance) {
    instance = opening.then(() => openInstance(software));
    instances.set(software, instance);
    opening = instance.catch(() => instances.delete(software));
  }
  return instance;
}

function limitsToRequest(adapter: GPUAdapter, target?: TargetName): Record<string, number> {
  const best: Record<string, number> = {};
  for (const name in adapter.limits) {
    const value = adapter.limits[name as keyof GPUSupportedLimits];
    if (typeof value === "number") best[name] = value;
  }
  if (!target) return best;
  const wanted = { ...TARGETS[target], maxBufferSize: TARGETS[target].maxStorageBufferBindingSize };
  return Object.fromEntries(Object.entries(wanted).map(([name, value]) => [name, Math.min(value, best[name])]));
}

function checkChoice<T extends string>(what: string, value: string | undefined, choices: readonly T[]): T | undefined {
  if (value === undefined || choices.includes(value as T)) return value as T | undefined;
  throw new DeviceError(`Unknown ${what} ${JSON.stringify(value)}: use one of ${choices.join(", ")}.`);
}

/**
 * Dawn starts its second compiler thread only once two pipelines are waiting behind a third. Until then, the two shaders
 * of a long transform would compile one after the other.
 */
async function startCompilers(device: GPUDevice): Promise<void> {
  const module = device.createShaderModule({ code: "@compute @workgroup_size(1) fn main() {}" });
  await Promise.all(
    Array.from({ length: 4 }, () => device.createComputePipelineAsync({ layout: "auto", compute: { module } })),
  );
}

/**
 * Opens a new device with the best limits that it has: on the fastest GPU, or else on an installed software adapter.
 * Also defines WebGPU's globals, such as `GPUBufferUsage`.
 */
export async function requestDevice(options: DeviceOptions = {}): Promise<GPUDevice> {
  parseOptions("requestDevice", namesOnly(["target", "software"]), options);
  const target = checkChoice("target", options.target, TARGET_NAMES);
  const { software = process.env.FFTGEN_ADAPTER || undefined } = options;
  const gpu = await instanceFor(checkChoice("software adapter", software, SOFTWARE_NAMES));
  const featureLevel = target === "compat" ? "compatibility" : "core";
  const adapter = await gpu.requestAdapter({ powerPreference: "high-performance", featureLevel });
  if (!adapter) throw new DeviceError(`No adapter offers WebGPU's ${featureLevel} feature level. ${installAdvice()}`);
  const features: GPUFeatureName[] = ["timestamp-query", ...(target ? [] : OPTIONAL_FEATURES)];
  const device = await adapter.requestDevice({
    requiredFeatures: features.filter((feature) => adapter.features.has(feature)),
    requiredLimits: limitsToRequest(adapter, target),
  });
  await startCompilers(device);
  return device;
}
