/**
 * Intel's GPUs, after Xe-LP. A multiprocessor is a dual subslice. "Intel" is its oneAPI GPU Optimization Guide. No compiler
 * has checked these plans.
 */
import type { DeviceModel } from "../../recipe/device-model.ts";
import { UNTIMED } from "./untimed.ts";

export const INTEL: DeviceModel = {
  ...UNTIMED,
  name: "intel",
  // Guesses.
  multiprocessors: 6,
  clocksPerMicrosecond: 1300,
  smallJobElements: 2 ** 15,
  memory: { ...UNTIMED.memory, cacheLineBytes: 64, cacheBytes: 2 ** 22, bytesPerClock: 7 },
  // Intel: 16 units of 7 threads, which pair up for 16 lanes, and 128 KB of workgroup memory. The banks are a guess.
  simdWidth: 16,
  schedulers: 8,
  mostWarps: 112,
  workgroupMemory: { bytes: 131072, blockBytes: 1024, banks: 16 },
  // Intel: a thread has 4 KB of registers, so 64 for each of 16 lanes, or 128 for each of 8. A few are left to the driver.
  registers: { ...UNTIMED.registers, perLane: 896, block: 64, most: 112 },
};
