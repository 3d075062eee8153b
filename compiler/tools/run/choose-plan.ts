/** Plans a run on the device that suits it. */
import { gpuInstead, isBeyondCpu, isHardware, repaysGpu } from "../../api/device-choice.ts";
import { plan } from "../../api/plan.ts";
import type { AnyDescriptor } from "../../descriptor/pipeline-schema.ts";
import type { Computation } from "../../pipeline/computation.ts";
import { mayHaveGpu } from "../dawn.ts";
import type { RunRequest } from "./request.ts";

/** `descriptor` serves one block, and `whole` is the whole job. */
export async function choosePlan<Result>(
  { device, openDevice }: RunRequest,
  descriptor: AnyDescriptor,
  whole: Computation,
): Promise<Result> {
  const planOn = async (chosen: GPUDevice | "cpu") => (await plan(chosen, descriptor)) as Result;
  if (device !== undefined) return planOn(device === "cpu" ? device : await openDevice());
  const prefersGpu = mayHaveGpu() && repaysGpu(whole.graph, whole.precision, 1);
  if (prefersGpu && (await openDevice().then(isHardware, () => false))) return planOn(await openDevice());
  return planOn("cpu").catch(async (error) => {
    if (!isBeyondCpu(error)) throw error;
    return planOn(await gpuInstead(error, openDevice));
  });
}
