import type { DeviceModel } from "../../recipe/device-model.ts";
import { NVIDIA } from "./nvidia.ts";

export const DEVICE_MODELS: DeviceModel[] = [NVIDIA];

/** What plans are made for, unless the caller names another model. */
export const DEFAULT_DEVICE: DeviceModel = NVIDIA;
