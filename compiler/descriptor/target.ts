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

export const TARGET_NAMES = Object.keys(TARGETS) as TargetName[];

/** The least that a plan can be made for. */
const LEAST: Limits = {
  maxComputeWorkgroupStorageSize: 256,
  maxComputeInvocationsPerWorkgroup: 1,
  maxComputeWorkgroupSizeX: 1,
  maxStorageBufferBindingSize: 1024,
  maxStorageBuffersPerShaderStage: 1,
};

const NAMES = Object.keys(LEAST) as (keyof Limits)[];

/** A plain copy of the limits that matter, since a device's own are getters. */
export function limitsOf(target: Target): Limits {
  if (typeof target === "string" && Object.hasOwn(TARGETS, target)) return TARGETS[target];
  if (typeof target !== "object" || !target)
    refuse(
      "target",
      `is "${String(target).slice(0, 60)}", but must be ${TARGET_NAMES.join(", ")} or a device's limits.`,
    );
  const limits = { ...LEAST };
  for (const name of NAMES) {
    limits[name] = target[name];
    if (!Number.isInteger(limits[name]) || limits[name] < LEAST[name])
      refuse(`target.${name}`, `is ${limits[name]}, but must be a whole number from ${LEAST[name]} up.`);
  }
  return limits;
}

export const fits = (needed: Limits, offered: Limits): boolean => NAMES.every((name) => needed[name] <= offered[name]);
