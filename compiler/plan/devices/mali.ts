/** Arm's Mali, after Valhall. "Arm" is its guide "The Valhall Shader Core". */
import type { DeviceModel } from "../../recipe/device-model.ts";
import { UNTIMED } from "./untimed.ts";

const { f32, f64 } = UNTIMED.registers.estimate;
/** With so few registers, nothing is loaded early. */
const LATE_LOADS = { earlyLoad: 0, factorRead: 0 };

export const MALI: DeviceModel = {
  ...UNTIMED,
  name: "mali",
  // Guesses. Workgroup memory is ordinary cached memory here, so this is only what should stay in the cache.
  multiprocessors: 6,
  clocksPerMicrosecond: 850,
  mostWarps: 64,
  smallJobElements: 2 ** 14,
  workgroupMemory: { bytes: 32768, blockBytes: 256, banks: 16 },
  memory: { ...UNTIMED.memory, cacheLineBytes: 64, cacheBytes: 2 ** 20, bytesPerClock: 4 },
  // Arm: two engines with warps of 16. An invocation has 32 registers at full occupancy, and 64 at most.
  simdWidth: 16,
  schedulers: 2,
  registers: {
    ...UNTIMED.registers,
    perLane: 1024,
    block: 32,
    most: 64,
    margin: { f32: 1.1, f64: 1.3 },
    values: { f32: 16, f64: 4 },
    estimate: { f32: { ...f32, ...LATE_LOADS, base: 18 }, f64: { ...f64, ...LATE_LOADS } },
  },
};
