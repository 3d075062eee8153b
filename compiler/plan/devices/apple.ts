/** Apple's GPUs, after the M1. "Mesa" is what `npm run check:drivers` reports, and "Turner" is philipturner/metal-benchmarks. */
import type { DeviceModel } from "../../recipe/device-model.ts";
import { UNTIMED } from "./untimed.ts";

export const APPLE: DeviceModel = {
  ...UNTIMED,
  name: "apple",
  // Guesses.
  multiprocessors: 8,
  clocksPerMicrosecond: 1300,
  smallJobElements: 2 ** 15,
  memory: { ...UNTIMED.memory, cacheBytes: 2 ** 23, bytesPerClock: 6 },
  // Turner: 128 ALUs in a core, 64 KB of workgroup memory and 12 KB of instruction cache. Mesa: 7.5 bytes an instruction.
  schedulers: 4,
  workgroupMemory: { ...UNTIMED.workgroupMemory, bytes: 65536 },
  cachedInstructions: 1600,
  // A guess: the H100's weight would triple the time of code that is only three times this cache.
  weights: { ...UNTIMED.weights, fetch: 0.04 },
  // Mesa: 1024 invocations of 52 registers, 512 of 104 or 384 of 128.
  mostWarps: 32,
  registers: { ...UNTIMED.registers, perLane: 416, block: 4, most: 128 },
};
