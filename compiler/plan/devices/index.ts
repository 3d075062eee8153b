import type { GpuName } from "../../descriptor/gpu.ts";
import type { DeviceModel } from "../../recipe/device-model.ts";
import { ADRENO } from "./adreno.ts";
import { AMD } from "./amd.ts";
import { APPLE } from "./apple.ts";
import { GENERIC } from "./generic.ts";
import { INTEL } from "./intel.ts";
import { MALI } from "./mali.ts";
import { NVIDIA } from "./nvidia.ts";

export const DEVICE_MODELS: Record<GpuName, DeviceModel> = {
  nvidia: NVIDIA,
  amd: AMD,
  apple: APPLE,
  intel: INTEL,
  adreno: ADRENO,
  mali: MALI,
  generic: GENERIC,
};

/** What a planner plans for, unless the caller names another model. */
export const DEFAULT_DEVICE: DeviceModel = NVIDIA;
