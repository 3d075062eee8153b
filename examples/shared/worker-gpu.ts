import { TARGETS } from "fftgen/compiler";

/** A device to time plans on. It has the adapter's best limits, which allow larger tiles and so fewer passes. */
export async function openGpu(): Promise<GPUDevice> {
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) throw new Error("This browser offers no WebGPU to a worker.");
  const names = [...Object.keys(TARGETS.portable), "maxBufferSize"] as (keyof GPUSupportedLimits & `max${string}`)[];
  return adapter.requestDevice({
    requiredFeatures: adapter.features.has("timestamp-query") ? ["timestamp-query"] : [],
    requiredLimits: Object.fromEntries(names.map((name) => [name, adapter.limits[name]])),
  });
}
