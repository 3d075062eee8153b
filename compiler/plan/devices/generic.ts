/**
 * For an adapter that is not known. An invocation keeps within the registers of both Adreno and Apple's GPUs, and so within
 * AMD's and NVIDIA's. All else is the H100's, the one GPU that has been timed.
 */
import type { DeviceModel } from "../../recipe/device-model.ts";
import { ADRENO } from "./adreno.ts";
import { UNTIMED } from "./untimed.ts";

export const GENERIC: DeviceModel = {
  ...UNTIMED,
  name: "generic",
  // In f32, 160 registers under Adreno's margin are 127 under Apple's. In f64 the margins are nearer, so this one is wider.
  registers: { ...ADRENO.registers, most: 160, margin: { f32: 1.45, f64: 1.63 } },
};
