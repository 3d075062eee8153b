/** The device of the benchmark and of the accuracy sweep: Dawn's in Node, and under Deno wgpu's, with native f64. */
import { limitsOf } from "../../compiler/descriptor/target.ts";
import { requestDevice } from "../../compiler/tools/dawn.ts";

export const IS_DENO = "Deno" in globalThis;

export async function openDevice(): Promise<{ device: GPUDevice; info: GPUAdapterInfo }> {
  if (!IS_DENO) {
    const device = await requestDevice();
    return { device, info: device.adapterInfo };
  }
  const adapter = await navigator.gpu.requestAdapter({ powerPreference: "high-performance" });
  const device = await adapter.requestDevice({
    // wgpu grants f64 although the adapter does not list it.
    requiredFeatures: ["timestamp-query", "shader-f64" as GPUFeatureName],
    requiredLimits: { ...limitsOf(adapter.limits), maxBufferSize: adapter.limits.maxBufferSize },
  });
  return { device, info: adapter.info };
}
