/** What the one-line functions keep between calls: a device, and the plans that they used last. */
import { requestDevice } from "#device";
import { watch } from "../../../runtime/device/gpu.ts";
import type { PlanBase } from "../../../runtime/plan.ts";
import type { AnyDescriptor } from "../../descriptor/pipeline-schema.ts";
import { plan } from "../plan.ts";

const KEPT_PLANS = 16;
/** A plan keeps GPU buffers in proportion to the largest data that it has run, so that is bounded too. */
const KEPT_DATA_BYTES = 2 ** 27;

interface KeptPlan {
  plan: Promise<PlanBase>;
  users: number;
  dataBytes: number;
}

let opening: Promise<GPUDevice> | undefined;
const caches = new WeakMap<GPUDevice, Map<string, KeptPlan>>();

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

/** Destroys idle plans, least recently used first, until the cache is within its bounds. The latest always stays. */
function trim(cache: Map<string, KeptPlan>): void {
  let dataBytes = [...cache.values()].reduce((sum, kept) => sum + kept.dataBytes, 0);
  for (const [key, kept] of [...cache].slice(0, -1)) {
    if (kept.users || (cache.size <= KEPT_PLANS && dataBytes <= KEPT_DATA_BYTES)) continue;
    cache.delete(key);
    dataBytes -= kept.dataBytes;
    kept.plan.then((idle) => idle.destroy());
  }
}

export interface PlanUse<Result> {
  /** Already parsed, so that equal descriptors have equal JSON. */
  descriptor: AnyDescriptor;
  dataBytes: number;
  work(plan: PlanBase): Promise<Result>;
}

async function runOn<Result>(device: GPUDevice, use: PlanUse<Result>): Promise<Result> {
  const cache = caches.get(device) ?? new Map<string, KeptPlan>();
  caches.set(device, cache);
  const key = JSON.stringify(use.descriptor);
  const kept = cache.get(key) ?? { plan: plan(device, use.descriptor), users: 0, dataBytes: 0 };
  cache.delete(key);
  cache.set(key, kept);
  kept.users++;
  kept.dataBytes = Math.max(kept.dataBytes, use.dataBytes);
  try {
    const ready = kept.plan.catch((error) => {
      if (cache.get(key) === kept) cache.delete(key);
      throw error;
    });
    return await use.work(await ready);
  } finally {
    kept.users--;
    trim(cache);
  }
}

/** Does work with a kept plan. If the default device is lost meanwhile, it starts again on a new one, once. */
export async function withPlan<Result>(use: PlanUse<Result>, given?: GPUDevice): Promise<Result> {
  if (given !== undefined) return runOn(given, use);
  const device = await defaultDevice();
  try {
    return await runOn(device, use);
  } catch (error) {
    if (!watch(device).loss) throw error;
    return runOn(await defaultDevice(), use);
  }
}
