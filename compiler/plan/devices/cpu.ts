/** A processor that runs WebAssembly with 128-bit SIMD, as measured on AMD's Zen 5 under V8. */
import type { Limits } from "../../../runtime/program.ts";
import type { DeviceModel } from "../../recipe/device-model.ts";
import { NVIDIA } from "./nvidia.ts";

export const CPU: DeviceModel = {
  ...NVIDIA,
  name: "cpu",
  multiprocessors: 1,
  clocksPerMicrosecond: 4000,
  processor: {
    vectorBytes: 16,
    vectorRegisters: 16,
    instructionsPerClock: 5,
    level2Bytes: 2 ** 20,
    level3Bytes: 2 ** 23,
    bytesPerClock: { level2: 32, level3: 16, memory: 4 },
  },
  memory: { ...NVIDIA.memory, cacheLineBytes: 64, bytesPerClock: 32 },
  weights: { ...NVIDIA.weights, dispatch: 0 },
};

/** An invocation is a turn of a loop, and workgroup memory is ordinary memory. */
export const CPU_LIMITS: Limits = {
  maxComputeWorkgroupStorageSize: 2 ** 28,
  maxComputeInvocationsPerWorkgroup: 2 ** 24,
  maxComputeWorkgroupSizeX: 2 ** 24,
  maxStorageBufferBindingSize: 2 ** 32,
  maxStorageBuffersPerShaderStage: 64,
};
