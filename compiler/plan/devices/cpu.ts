/** A processor that runs WebAssembly with 128-bit SIMD. */
import type { Limits } from "../../../runtime/program.ts";
import type { DeviceModel } from "../../recipe/device-model.ts";
import { NVIDIA } from "./nvidia.ts";

export const CPU: DeviceModel = {
  ...NVIDIA,
  name: "cpu",
  processor: { vectorBytes: 16, vectorRegisters: 16, level1Bytes: 2 ** 15, level2Bytes: 2 ** 20 },
};

/** An invocation is a turn of a loop, and workgroup memory is ordinary memory. */
export const CPU_LIMITS: Limits = {
  maxComputeWorkgroupStorageSize: 2 ** 18,
  maxComputeInvocationsPerWorkgroup: 1024,
  maxComputeWorkgroupSizeX: 1024,
  maxStorageBufferBindingSize: 2 ** 32,
  maxStorageBuffersPerShaderStage: 64,
};
