/** Drives a one-line function behind a promise, and chooses its device. */
import { mayHaveGpu } from "#device";
import { provideRangeScan } from "../arrays/magnitudes.ts";
import { gpuInstead, isHardware, isRefusal } from "../device-choice.ts";
import { defaultDevice, runOnGpu } from "./on-gpu.ts";
import type { Signature } from "./signatures.ts";
import { ownedArrays, type PlanRequest, type Run, type Steps } from "./steps.ts";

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
  const isFound = mayHaveGpu() && (await defaultDevice().then(isHardware, () => false));
  lacksHardware = !isFound;
  if (isFound) fastScan ??= loadFastScan();
  await fastScan;
  return isFound;
}

const withOwnArrays = (run: Run): Run => ({ ...run, arrays: ownedArrays(run.arrays) });

/** Where it need not wait, it reads the caller's arrays at once, and so copies none. */
async function perform(given: Run): Promise<unknown> {
  const { request, device } = given;
  if ((device !== undefined && device !== "cpu") || refusedByCpu.has(request)) return runOnGpu(withOwnArrays(given));
  const prefersGpu = device === undefined && !lacksHardware && request.repaysGpu();
  const run = prefersGpu || !cpu ? withOwnArrays(given) : given;
  try {
    if (prefersGpu && (await hasHardware())) return await runOnGpu(run);
  } catch (error) {
    if (!isRefusal(error)) throw error;
  }
  cpu ??= await import("./on-cpu.ts");
  try {
    return cpu.runOnCpu(run);
  } catch (error) {
    if (device === "cpu" || !isRefusal(error)) throw error;
    const again = withOwnArrays(run);
    await gpuInstead(error, defaultDevice);
    refusedByCpu.add(request);
    return runOnGpu(again);
  }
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
