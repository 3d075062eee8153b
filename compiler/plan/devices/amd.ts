/** AMD's RDNA, after the RX 7600. A multiprocessor is a pair of compute units. "ROCm" is its table of hardware specifications. */
import type { DeviceModel } from "../../recipe/device-model.ts";
import { UNTIMED } from "./untimed.ts";

export const AMD: DeviceModel = {
  ...UNTIMED,
  name: "amd",
  // Guesses.
  clocksPerMicrosecond: 2500,
  smallJobElements: 2 ** 16,
  // ROCm: 32 compute units, waves of 32, 128 KB of workgroup memory and 32 MB of cache. The bandwidth is a guess.
  multiprocessors: 16,
  simdWidth: 32,
  workgroupMemory: { ...UNTIMED.workgroupMemory, bytes: 131072, blockBytes: 1024 },
  memory: { ...UNTIMED.memory, cacheBytes: 2 ** 25, bytesPerClock: 7 },
  // ROCm: 32 KB of instruction cache, and 512 KB of registers. Mesa: 5.6 bytes an instruction, and at most 256 registers.
  cachedInstructions: 5800,
  registers: { ...UNTIMED.registers, perLane: 1024, block: 16, most: 256, values: { f32: 32, f64: 16 } },
};
