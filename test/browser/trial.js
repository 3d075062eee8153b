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
  for (const stale of [5, 6, 7, 8]) await rfft(Float32Array.of(stale, 0, 0, 0), { device });
  const { data } = await rfft(Float32Array.of(1, 2, 3, 4), { device });
  // Past 4 MiB, it uploads through a buffer that it maps again.
  const sums = [];
  for (const level of [1, 2]) {
    const rows = { data: new Float32Array(2 ** 20 + 4).fill(level), shape: [2 ** 18 + 1, 4] };
    sums.push((await rfft(rows, { device })).data.at(-6));
  }
  return { verdicts, sums, compiled: [...data], workgroupBytes: device.limits.maxComputeWorkgroupStorageSize };
}

export const defaultDevice = async () => (await navigator.gpu.requestAdapter()).requestDevice();
