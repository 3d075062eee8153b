/** Chooses the device for a run, and plans on it. */

import { scalarBytes } from "../../../runtime/binding/job.ts";
import { gpuInstead, isHardware, isRefusal, repaysGpu } from "../../api/device-choice.ts";
import { plan } from "../../api/plan.ts";
import type { AnyDescriptor } from "../../descriptor/pipeline-schema.ts";
import { productOf } from "../../math/number-theory.ts";
import type { Computation } from "../../pipeline/computation.ts";
import { mayHaveGpu } from "../dawn.ts";
import type { StoredArray } from "../files/arrays/stored-array.ts";
import type { RunRequest } from "./request.ts";

/** A GPU needs much work at once. On the CPU, a small block stays in the cache from its reading to its writing. */
const BLOCK_BYTES = { gpu: 2 ** 26, cpu: 2 ** 21 };

/** Each block of a convolution reads a kernel's length of samples again. */
const LEAST_KERNELS = 16;

function cpuBlockBytes({ arrays, precision }: Computation, inputs: StoredArray[]): number {
  // Each block of an array in Fortran order is gathered from all over its file.
  if (inputs.some(({ columnMajor, kind }) => columnMajor && kind !== "recording")) return BLOCK_BYTES.gpu;
  const kernelBytes = arrays.kernel ? productOf(arrays.kernel.shape as number[]) * scalarBytes(precision) : 0;
  return Math.min(BLOCK_BYTES.gpu, Math.max(BLOCK_BYTES.cpu, LEAST_KERNELS * kernelBytes));
}

export interface RunDevice {
  /** The size to cut a file's job to. */
  blockBytes: number;
  plan<Result>(descriptor: AnyDescriptor): Promise<Result>;
}

async function usesGpu({ device, openDevice }: RunRequest, { graph, precision }: Computation): Promise<boolean> {
  if (device !== undefined) return device === "gpu";
  return mayHaveGpu() && repaysGpu(graph, precision, 1) && openDevice().then(isHardware, () => false);
}

/** `whole` is the job before it is cut. */
export async function deviceOf(request: RunRequest, whole: Computation, inputs: StoredArray[]): Promise<RunDevice> {
  const onGpu = await usesGpu(request, whole);
  async function planOn(descriptor: AnyDescriptor): Promise<unknown> {
    if (onGpu) return plan(await request.openDevice(), descriptor, { gpu: request.gpu });
    return plan("cpu", descriptor).catch(async (error) => {
      if (request.device === "cpu" || !isRefusal(error)) throw error;
      return plan(await gpuInstead(error, request.openDevice), descriptor);
    });
  }
  const { blockBytes = onGpu ? BLOCK_BYTES.gpu : cpuBlockBytes(whole, inputs) } = request;
  return { blockBytes, plan: planOn as RunDevice["plan"] };
}
