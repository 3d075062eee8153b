/**
 * A one-line function is written once, as a generator that yields each run of a plan and is sent its result.
 * `promised.ts` drives it behind a promise on either device, and `blocking.ts` directly on the CPU.
 */
import type { FreeSizes } from "../../../runtime/plan.ts";
import type { AnyDescriptor } from "../../descriptor/pipeline-schema.ts";
import type { NdArray } from "../arrays/signal.ts";

/** "gpu" is the default device, even if its adapter is in software. */
export type DeviceOption = GPUDevice | "gpu" | "cpu";

/** A plan, and the sizes to run it at. Calls that differ only in their values share one. */
export interface PlanRequest {
  /** Already parsed, so that equal descriptors have equal JSON. */
  descriptor: AnyDescriptor;
  /** That JSON. */
  key: string;
  sizes?: FreeSizes;
  /** Takes its place where one binding does not hold so many bytes: only fixed sizes can span several. */
  fixed?: { bytes: number; request: PlanRequest };
  repaysGpu(): boolean;
}

/** A plan is kept for later calls, so its start-up is spread over this many. */
export const EXPECTED_RUNS = 100;

export interface Operand extends NdArray {
  /** Whether `data` is the caller's own, which must not be written, nor read once the call has returned. */
  borrowed: boolean;
}

export interface Run {
  request: PlanRequest;
  device: DeviceOption | undefined;
  /** Of a plain op, `input` and perhaps `kernel`. */
  arrays: Record<string, Operand>;
  /** A pipeline's other inputs. */
  numbers?: Record<string, number>;
}

/** A promise is for a part of the compiler, which `fftgen/sync` has loaded already. */
export type Steps<Result> = Generator<Run | Promise<void>, Result, unknown>;

export const owned = (operand: Operand): Operand =>
  operand.borrowed ? { ...operand, data: operand.data.slice(), borrowed: false } : operand;

export const ownedArrays = (arrays: Run["arrays"]): Run["arrays"] =>
  Object.fromEntries(Object.entries(arrays).map(([name, operand]) => [name, owned(operand)]));

export function dataBytesOf({ arrays }: Run): number {
  let bytes = 0;
  for (const name in arrays) bytes += arrays[name].data.byteLength;
  return bytes;
}

export const pipelineInputsOf = ({ arrays, numbers }: Run): Record<string, NdArray["data"] | number> => ({
  ...Object.fromEntries(Object.entries(arrays).map(([name, { data }]) => [name, data])),
  ...numbers,
});
