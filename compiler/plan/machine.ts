/** What the planner knows of the device and the job. */
import type { Limits } from "../../runtime/program.ts";
import { hasFullAccuracy } from "../descriptor/schema.ts";
import type { Computation } from "../pipeline/computation.ts";
import { type DeviceModel, isFrugal, marginOf } from "../recipe/device-model.ts";

export interface Machine {
  device: DeviceModel;
  limits: Limits;
  double: boolean;
  /** The 32-bit words of a real in registers: 3 for the limbs of full accuracy. */
  realWords: number;
  /** The entries that a chunk is expected to have. */
  entries: number;
  /** Whether the job leaves most of the GPU idle. */
  small: boolean;
}

/** No target is planned for larger workgroups, whatever its limits. */
const MOST_THREADS = 1024;
/** WebGPU rounds each workgroup variable up to a multiple of this many bytes. */
const VARIABLE_ALIGNMENT = 16;

/** The complex values that one invocation can hold without spilling, or the four of the smallest useful radix. */
export const valuesPerThread = ({ device: { registers }, realWords }: Pick<Machine, "device" | "realWords">): number =>
  realWords === 1 ? registers.values.f32 : Math.max(4, Math.floor((2 * registers.values.f64) / realWords));

export const realWordsOf = (job: Pick<Computation, "precision" | "descriptor">, { processor }: DeviceModel): number =>
  job.precision !== "f64" ? 1 : hasFullAccuracy(job) && !processor ? 3 : 2;

/** An odd prime's butterfly keeps three reals alive for each leg, beside this many words of twiddles and addresses. */
const WORDS_BESIDE_PRIME = 14;
/** Padded lengths have factors up to this, so it always has a butterfly. */
const LEAST_LARGEST_PRIME = 7;

/** In a frugal family, a larger prime than this would spill. */
export function largestFittingPrime({ device, double, realWords }: Machine): number {
  if (!isFrugal(device)) return Number.POSITIVE_INFINITY;
  const words = device.registers.most / marginOf(device, double) - WORDS_BESIDE_PRIME;
  return Math.max(LEAST_LARGEST_PRIME, Math.floor(words / (3 * realWords)));
}

export const mostThreads = ({ maxComputeInvocationsPerWorkgroup, maxComputeWorkgroupSizeX }: Limits): number =>
  Math.min(MOST_THREADS, maxComputeInvocationsPerWorkgroup, maxComputeWorkgroupSizeX);

/** On a CPU, a tile may outgrow the second-level cache by this factor before two passes are certain to be faster. */
const MOST_OVERFLOW = 4;

/** In complex values. */
export function largestTile(machine: Pick<Machine, "device" | "limits" | "realWords">): number {
  const { device, limits, realWords } = machine;
  if (device.processor) return (MOST_OVERFLOW * device.processor.level2Bytes) / (8 * realWords);
  return Math.min(device.registers.fullWorkgroup, mostThreads(limits)) * valuesPerThread(machine);
}

/** In f64, the workgroup memory of an array with one 4-byte exponent for each line. */
export const exponentBytes = (lines: number): number =>
  VARIABLE_ALIGNMENT * Math.ceil((4 * lines) / VARIABLE_ALIGNMENT);

/** The reals that the exchange array can hold. In f64 it leaves space for two arrays of exponents. */
export function exchangeCapacity(limits: Limits, double: boolean, lines: number): number {
  const bytes = limits.maxComputeWorkgroupStorageSize - (double ? 2 * exponentBytes(lines) : 0);
  return (Math.floor(bytes / VARIABLE_ALIGNMENT) * VARIABLE_ALIGNMENT) / (double ? 8 : 4);
}
