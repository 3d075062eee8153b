import type { GpuName } from "../../descriptor/gpu.ts";
import type { DeviceModel } from "../../recipe/device-model.ts";
import { NVIDIA } from "./nvidia.ts";

export const DEVICE_MODELS: Record<GpuName, DeviceModel> = {
  nvidia: NVIDIA,
  amd: { ...NVIDIA, name: "amd" },
  apple: { ...NVIDIA, name: "apple" },
  intel: { ...NVIDIA, name: "intel" },
  adreno: { ...NVIDIA, name: "adreno" },
  mali: { ...NVIDIA, name: "mali" },
  generic: { ...NVIDIA, name: "generic" },
};

/** What a planner plans for, unless the caller names another model. */
export const DEFAULT_DEVICE: DeviceModel = NVIDIA;
