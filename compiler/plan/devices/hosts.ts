/** What the browser or runtime adds to a GPU's model. */
import type { GpuName } from "../../descriptor/gpu.ts";
import type { Zeroing } from "../../descriptor/zeroing.ts";
import type { DeviceModel, SerialZeroing } from "../../recipe/device-model.ts";
import { DEVICE_MODELS } from "./index.ts";

/** `clocksPerWord` is fitted to an H100 with such a loop put in front of each shader. `idleShare` is a guess. */
const SERIAL_ZEROING: SerialZeroing = { clocksPerWord: 5.5, idleShare: 0.25 };

export const modelOf = (gpu: GpuName, zeroing: Zeroing = "parallel"): DeviceModel =>
  zeroing === "serial" ? { ...DEVICE_MODELS[gpu], serialZeroing: SERIAL_ZEROING } : DEVICE_MODELS[gpu];
