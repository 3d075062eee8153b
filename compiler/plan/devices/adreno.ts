/** Qualcomm's Adreno, after the 740. "Mesa" is its table `freedreno_devices.py`, and what `npm run check:drivers` reports. */
import type { DeviceModel } from "../../recipe/device-model.ts";
import { UNTIMED } from "./untimed.ts";

export const ADRENO: DeviceModel = {
  ...UNTIMED,
  name: "adreno",
  // Guesses.
  clocksPerMicrosecond: 700,
  smallJobElements: 2 ** 15,
  cachedInstructions: 4000,
  memory: { ...UNTIMED.memory, cacheLineBytes: 64, cacheBytes: 2 ** 20, bytesPerClock: 12 },
  // Mesa: six cores with 32 KB of workgroup memory each, which take their waves in pairs.
  multiprocessors: 6,
  schedulers: 2,
  workgroupMemory: { ...UNTIMED.workgroupMemory, bytes: 32768, blockBytes: 1024 },
  // Mesa: 256 invocations of 192 registers, 512 of 96 or 1024 of 48.
  simdWidth: 64,
  mostWarps: 16,
  // Its compiler moves loads far forward, and was seen to spill at 1.35 times a kernel's pressure.
  registers: { ...UNTIMED.registers, perLane: 384, block: 4, most: 192, margin: { f32: 1.45, f64: 1.45 } },
};
