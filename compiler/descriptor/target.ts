import type { Limits } from "../../runtime/program.ts";
import { refuse } from "./refuse.ts";

export type TargetName = "desktop" | "portable" | "compat";

/** A named class of devices, or a device's own limits. */
export type Target = TargetName | Limits;

const portable: Limits = {
  maxComputeWorkgroupStorageSize: 16384,
  maxComputeInvocationsPerWorkgroup: 256,
  maxComputeWorkgroupSizeX: 256,
  maxStorageBufferBindingSize: 2 ** 27,
  maxStorageBuffersPerShaderStage: 8,
};

/** Most capable first. */
export const TARGETS: Record<TargetName, Limits> = {
  desktop: {
    ...portable,
    maxComputeWorkgroupStorageSize: 32768,
    maxComputeInvocationsPerWorkgroup: 1024,
    maxComputeWorkgroupSizeX: 1024,
    maxStorageBufferBindingSize: 2 ** 30,
  },
  portable,
  compat: { ...portable, maxComputeInvocationsPerWorkgroup: 128, maxComputeWorkgroupSizeX: 128 },
};

/** A plain copy of the limits that matter, since a device's own are getters. */
export function limitsOf(target: Target): Limits {
  if (typeof target === "string" && !Object.hasOwn(TARGETS, target))
    refuse(
      "target",
      `is "${target.slice(0, 60)}", but must be ${Object.keys(TARGETS).join(", ")} or a device's limits.`,
    );
  if (typeof target === "string") return TARGETS[target];
  const names = Object.keys(portable) as (keyof Limits)[];
  return Object.fromEntries(names.map((name) => [name, target[name]])) as unknown as Limits;
}

export const fits = (needed: Limits, offered: Limits): boolean =>
  (Object.keys(portable) as (keyof Limits)[]).every((name) => needed[name] <= offered[name]);
