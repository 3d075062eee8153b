/** Does a one-line function's run on a GPU, with a kept plan. */
import { requestDevice } from "#device";
import { settle, watch } from "../../../runtime/device/gpu.ts";
import type { PipelinePlan } from "../../../runtime/pipeline-plan.ts";
import type { ConvolutionPlan, PlanBase } from "../../../runtime/plan.ts";
import { LIMITS } from "../../descriptor/limits.ts";
import { plan } from "../plan.ts";
import { KeptPlans } from "./kept-plans.ts";
import { dataBytesOf, type PlanRequest, pipelineInputsOf, type Run } from "./steps.ts";

let opening: Promise<GPUDevice> | undefined;
const caches = new WeakMap<GPUDevice, KeptPlans<Promise<PlanBase>>>();

/** The GPU that the one-line functions use unless given one: opened on first use, and again after a loss. */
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

function requestFor({ limits }: GPUDevice, request: PlanRequest): PlanRequest {
  const binding = Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize, LIMITS.entryScalars);
  return request.fixed && request.fixed.bytes > binding ? request.fixed.request : request;
}

async function runPlan(ready: PlanBase, run: Run, { sizes }: PlanRequest): Promise<unknown> {
  if (run.numbers) return (ready as PipelinePlan).run(pipelineInputsOf(run));
  const { input, kernel } = run.arrays;
  // Both are queued in one turn, so that another call's kernel cannot come between them.
  const kernelSet = kernel && (ready as ConvolutionPlan).setKernel(kernel.data);
  const result = (ready as ConvolutionPlan).run(input.data, sizes);
  await settle([kernelSet, result]);
  return result;
}

async function runOn(device: GPUDevice, run: Run): Promise<unknown> {
  const cache = caches.get(device) ?? new KeptPlans((idle) => idle.then((ready) => ready.destroy()));
  caches.set(device, cache);
  const request = requestFor(device, run.request);
  const kept = cache.acquire(request.key, dataBytesOf(run), () => plan(device, request.descriptor));
  try {
    const ready = await kept.plan.catch((error) => {
      cache.forget(kept);
      throw error;
    });
    return await runPlan(ready, run, request);
  } finally {
    cache.release(kept);
  }
}

/** The run must own its arrays. If the default device is lost meanwhile, it starts again on a new one, once. */
export async function runOnGpu(run: Run): Promise<unknown> {
  if (typeof run.device === "object") return runOn(run.device, run);
  const device = await defaultDevice();
  try {
    return await runOn(device, run);
  } catch (error) {
    if (!watch(device).loss) throw error;
    return runOn(await defaultDevice(), run);
  }
}
