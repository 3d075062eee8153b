/** The families of GPUs that plans are made for, and how an adapter shows which it belongs to. */
import { adapterInfoOf } from "../../runtime/device/adapter.ts";
import { checkChoice } from "./options.ts";
import { refuse } from "./refuse.ts";

/**
 * What `adapterInfo.vendor` says. Firefox and Deno give nothing, and so get `generic`, as every adapter does that is
 * not listed. Samsung's GPUs are AMD's RDNA.
 */
export const VENDORS = {
  nvidia: ["nvidia"],
  amd: ["amd", "samsung"],
  apple: ["apple"],
  intel: ["intel"],
  adreno: ["qualcomm"],
  mali: ["arm"],
  generic: [],
} satisfies Record<string, string[]>;

export type GpuName = keyof typeof VENDORS;

export const GPU_NAMES = Object.keys(VENDORS) as GpuName[];

/** What a program is made for when its device is not known. */
export const DEFAULT_GPUS: GpuName[] = ["nvidia", "generic"];

export const gpuOf = (device: GPUDevice): GpuName =>
  GPU_NAMES.find((name) => (VENDORS[name] as string[]).includes(adapterInfoOf(device).vendor ?? "")) ?? "generic";

export const checkGpu = (given: unknown): GpuName => checkChoice("gpu", GPU_NAMES, given);

/** The last of the result serves every adapter that the others do not: a family that is named alone, or `generic`. */
export function familiesOf(gpu: GpuName | GpuName[]): GpuName[] {
  const named = new Set([gpu].flat().map(checkGpu));
  if (named.size === 0) refuse("gpu", "is an empty list: name at least one family.");
  if (named.size > 1) named.add("generic");
  return GPU_NAMES.filter((name) => named.has(name));
}
