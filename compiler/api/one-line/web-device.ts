/** `#device` outside Node: in a browser, a worker or Deno. */

import { deviceError } from "../../../runtime/device/gpu.ts";
import { DeviceError } from "../../../runtime/errors.ts";
import { limitsOf } from "../../descriptor/target.ts";

/** In Deno, a device's `adapterInfo` may be read only while its adapter is alive. */
const adapters = new WeakMap<GPUDevice, GPUAdapter>();

export const mayHaveGpu = (): boolean => globalThis.navigator?.gpu !== undefined;

export async function requestDevice(): Promise<GPUDevice> {
  const adapter = await globalThis.navigator?.gpu?.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) {
    throw new DeviceError(
      "No WebGPU adapter was found: use a browser with WebGPU over HTTPS, or Deno with --unstable-webgpu.",
    );
  }
  const requiredLimits = { ...limitsOf(adapter.limits), maxBufferSize: adapter.limits.maxBufferSize };
  const device = await adapter.requestDevice({ requiredLimits }).catch((error) => {
    throw deviceError(error, "The adapter gave no device");
  });
  adapters.set(device, adapter);
  return device;
}
