/** After a second or two of idling, a GPU can stay at half speed for longer than any fixed warm-up. */
import { timeCopy } from "../../compiler/api/timing.ts";

const PATIENCE_MS = 3000;
const fastest = new WeakMap<GPUDevice, number>();

/** Copies until the GPU is as fast as it has been in this run. */
export async function awaken(device: GPUDevice, bytes: number): Promise<void> {
  const probe = (warmupMs: number) => timeCopy(device, Math.min(bytes, 2 ** 27), { warmupMs, rounds: 1, repeats: 10 });
  const best = fastest.get(device) ?? (await probe(2000));
  const deadline = performance.now() + PATIENCE_MS;
  let time = await probe(0);
  while (time > 1.1 * best && performance.now() < deadline) time = await probe(100);
  fastest.set(device, Math.min(best, time));
}
