/** What every host runs: each generated module against the CPU reference, and one plan compiled in the host. */
import { rfft, verify } from "fftgen";

export async function trial(modules, device) {
  const verdicts = {};
  for (const [name, { create }] of Object.entries(modules)) {
    try {
      const fft = await create(device);
      const { passed, error } = await verify(fft);
      verdicts[name] = passed ? "right" : `error ${error}`;
      fft.destroy();
    } catch (error) {
      verdicts[name] = String(error);
    }
  }
  // In a loop, `run` submits commands that it encoded during the trip before.
  for (const stale of [5, 6, 7, 8]) await rfft([stale, 0, 0, 0], { device });
  const { data } = await rfft([1, 2, 3, 4], { device });
  return { verdicts, compiled: [...data], workgroupBytes: device.limits.maxComputeWorkgroupStorageSize };
}

export const defaultDevice = async () => (await navigator.gpu.requestAdapter()).requestDevice();
