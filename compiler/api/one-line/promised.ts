/** Drives a one-line function behind a promise, and chooses its device. */
import { mayHaveGpu } from "#device";
import { provideRangeScan } from "../arrays/magnitudes.ts";
import { gpuInstead, isHardware, isRefusal } from "../device-choice.ts";
import { LARGE_BYTES, withOwnArrays } from "./input-copies.ts";
import { defaultDevice, runOnGpu } from "./on-gpu.ts";
import type { Signature } from "./signatures.ts";
import { dataBytesOf, type PlanRequest, type Run, type Steps } from "./steps.ts";

/** Loaded on first use, so that a page which passes its own device never loads the CPU's compiler. */
let cpu: typeof import("./on-cpu.ts") | undefined;
/** Learnt when a job is first large enough to ask, or when a lost GPU cannot be opened again. */
let lacksHardware = false;
const refusedByCpu = new WeakSet<PlanRequest>();

let fastScan: Promise<void> | undefined;

/** In JavaScript, the scan of a large input takes as long as its trip to the GPU. A page may forbid the faster one. */
const loadFastScan = (): Promise<void> =>
  import("../../wasm/range-scan.ts").then(({ createRangeScan }) => provideRangeScan(createRangeScan)).catch(() => {});

async function hasHardware(): Promise<boolean> {
  lacksHardware = !(mayHaveGpu() && (await defaultDevice().then(isHardware, () => false)));
  return !lacksHardware;
}

async function onGpu(run: Run): Promise<unknown> {
  if (dataBytesOf(run) >= LARGE_BYTES) {
    fastScan ??= loadFastScan();
    await fastScan;
  }
  return runOnGpu(run);
}

/** If it is loaded already, it reads the arrays at once. */
async function onCpu(run: Run): Promise<unknown> {
  cpu ??= await import("./on-cpu.ts");
  try {
    return cpu.runOnCpu(run);
  } catch (error) {
    if (run.device === "cpu" || !isRefusal(error)) throw error;
    return withOwnArrays(run, async (again) => {
      await gpuInstead(error, defaultDevice);
      refusedByCpu.add(run.request);
      return onGpu(again);
    });
  }
}

async function preferablyOnGpu(run: Run): Promise<unknown> {
  try {
    if (await hasHardware()) return await onGpu(run);
  } catch (error) {
    if (!isRefusal(error)) throw error;
  }
  return onCpu(run);
}

function perform(run: Run): Promise<unknown> {
  const { request, device } = run;
  if ((device !== undefined && device !== "cpu") || refusedByCpu.has(request)) return withOwnArrays(run, onGpu);
  if (device === undefined && !lacksHardware && request.repaysGpu()) return withOwnArrays(run, preferablyOnGpu);
  return cpu ? onCpu(run) : withOwnArrays(run, onCpu);
}

export function promised<Given extends unknown[], Result>(call: (...given: Given) => Steps<Result>) {
  const drive = async (...given: Given): Promise<Result> => {
    const steps = call(...given);
    let step = steps.next();
    while (!step.done) {
      step = await (step.value instanceof Promise ? step.value : perform(step.value)).then(
        (result) => steps.next(result),
        (error) => steps.throw(error),
      );
    }
    return step.value;
  };
  return drive as Signature<"promised", Given, Result>;
}
