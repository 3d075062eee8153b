/** The model to plan with: a family's own, with any weights that were fitted to it, and what the host adds. */
import type { GpuName } from "../../descriptor/gpu.ts";
import type { Zeroing } from "../../descriptor/zeroing.ts";
import type { DeviceModel, SerialZeroing } from "../../recipe/device-model.ts";
import { FITTED_WEIGHTS } from "./fitted-weights.ts";
import { DEVICE_MODELS } from "./index.ts";

/** `clocksPerWord` is fitted to an H100 with such a loop put in front of each shader. `idleShare` is a guess. */
const SERIAL_ZEROING: SerialZeroing = { clocksPerWord: 5.5, idleShare: 0.25 };

export const modelOf = (gpu: GpuName, zeroing: Zeroing = "parallel"): DeviceModel => ({
  ...DEVICE_MODELS[gpu],
  weights: FITTED_WEIGHTS[gpu] ?? DEVICE_MODELS[gpu].weights,
  ...(zeroing === "serial" && { serialZeroing: SERIAL_ZEROING }),
});
