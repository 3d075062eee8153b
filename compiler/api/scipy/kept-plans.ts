/** What the one-line functions keep between calls: a device, and the plans that they used last. */
import { requestDevice } from "#device";
import { watch } from "../../../runtime/device/gpu.ts";
import { checkDevice } from "../../../runtime/load.ts";
import type { Plan } from "../../../runtime/plan.ts";
import { parse } from "../../descriptor/parse.ts";
import type { Descriptor } from "../../descriptor/schema.ts";
import { plan } from "../plan.ts";

const KEPT_PLANS = 16;
/** A plan keeps GPU buffers in proportion to the largest data that it has run, so that is bounded too. */
const KEPT_DATA_BYTES = 2 ** 27;

interface Kept {
  plan: Promise<Plan>;
  users: number;
  dataBytes: number;
}

let opening: Promise<GPUDevice> | undefined;
const caches = new WeakMap<GPUDevice, Map<string, Kept>>();

/** The device that the one-line functions use unless given one: opened on first use, and again after a loss. */
export function defaultDevice(): Promise<GPUDevice> {
  opening ??= requestDevice().then(
    (device) => {
      watch(device);
      device.lost.then(() => {
        opening = undefined;
      });
      return device;
    },
    (error) => {
      opening = undefined;
      throw error;
    },
  );
  return opening;
}

/** Destroys the least recently used of the idle plans, always sparing the latest. */
function trim(cache: Map<string, Kept>): void {
  let dataBytes = [...cache.values()].reduce((sum, kept) => sum + kept.dataBytes, 0);
  for (const [key, kept] of [...cache].slice(0, -1)) {
    if (kept.users || (cache.size <= KEPT_PLANS && dataBytes <= KEPT_DATA_BYTES)) continue;
    cache.delete(key);
    dataBytes -= kept.dataBytes;
    kept.plan.then((idle) => idle.destroy());
  }
}

export interface Errand<Result> {
  descriptor: Descriptor;
  dataBytes: number;
  work(plan: Plan): Promise<Result>;
}

async function runOn<Result>(device: GPUDevice, errand: Errand<Result>): Promise<Result> {
  const cache = caches.get(device) ?? new Map<string, Kept>();
  caches.set(device, cache);
  const key = JSON.stringify(errand.descriptor);
  const kept = cache.get(key) ?? { plan: plan(device, errand.descriptor), users: 0, dataBytes: 0 };
  cache.delete(key);
  cache.set(key, kept);
  kept.users++;
  kept.dataBytes = Math.max(kept.dataBytes, errand.dataBytes);
  try {
    const ready = kept.plan.catch((error) => {
      if (cache.get(key) === kept) cache.delete(key);
      throw error;
    });
    return await errand.work(await ready);
  } finally {
    kept.users--;
    trim(cache);
  }
}

/** Does work with a kept plan. If the default device is lost meanwhile, it starts again on a new one, once. */
export async function withPlan<Result>(errand: Errand<Result>, given?: GPUDevice): Promise<Result> {
  const checked = { ...errand, descriptor: parse(errand.descriptor) };
  if (given !== undefined) {
    checkDevice(given);
    return runOn(given, checked);
  }
  const device = await defaultDevice();
  try {
    return await runOn(device, checked);
  } catch (error) {
    if (!watch(device).loss) throw error;
    return runOn(await defaultDevice(), checked);
  }
}
