/** The families of GPUs that plans are made for, and how an adapter shows which it belongs to. */
import { clip } from "./options.ts";
import { refuse } from "./refuse.ts";

/**
 * What `adapterInfo.vendor` says. Dawn and Safari give a name, and Deno the PCI number in decimal. Firefox gives nothing,
 * and so gets `generic`, as every adapter does that is not listed. Samsung's GPUs are AMD's RDNA.
 */
export const VENDORS = {
  nvidia: ["nvidia", "4318"],
  amd: ["amd", "4098", "samsung", "5197"],
  apple: ["apple", "4203"],
  intel: ["intel", "32902"],
  adreno: ["qualcomm", "20803"],
  mali: ["arm", "5045"],
  generic: [],
} satisfies Record<string, string[]>;

export type GpuName = keyof typeof VENDORS;

export const GPU_NAMES = Object.keys(VENDORS) as GpuName[];

/** What a program is made for when its device is not known. */
export const DEFAULT_GPUS: GpuName[] = ["nvidia", "generic"];

export const gpuOf = ({ adapterInfo }: GPUDevice): GpuName =>
  GPU_NAMES.find((name) => (VENDORS[name] as string[]).includes(adapterInfo?.vendor)) ?? "generic";

export function checkGpu(given: unknown): GpuName {
  if (GPU_NAMES.includes(given as GpuName)) return given as GpuName;
  return refuse("gpu", `is "${clip(String(given))}", but must be one of ${GPU_NAMES.join(", ")}.`);
}

/** The last of the result serves every adapter that the others do not: a family that is named alone, or `generic`. */
export function familiesOf(gpu: GpuName | GpuName[]): GpuName[] {
  const named = new Set([gpu].flat().map(checkGpu));
  if (named.size === 0) refuse("gpu", "is an empty list: name at least one family.");
  if (named.size > 1) named.add("generic");
  return GPU_NAMES.filter((name) => named.has(name));
}
