/** What the algorithms and the lowering know of the machine. */
import { hasFewRegisters } from "../recipe/device-model.ts";
import type { RowAlignment } from "./algorithms/lengths.ts";
import { exchangeCapacity, largestFittingPrime, largestTile, type Machine, valuesPerThread } from "./machine.ts";

/** In f32. */
export const COMPLEX_BYTES = 8;
/** The largest prime whose butterfly always pays. In emulated f64, one past 13 is thousands of instructions. */
const LARGEST_PRIME = { usual: 31, emulated: 13 };

/** What a CPU decides by rule, where a GPU prices several candidates. */
export interface CpuRules {
  /** The quickest length from `least` up that is a multiple of `step`. */
  paddedLength(least: number, step?: number): number;
  /** The rough cost of a pass whose tile is this share of the largest. */
  passCost(effort: number, share: number): number;
  /** Over Bluestein's algorithm. */
  prefersRader(prime: number): boolean;
}

/** The limits within which an algorithm must fit its passes. */
export interface TileBudget extends RowAlignment {
  /** The complex values in the largest tile. */
  tile: number;
  /** The reals that workgroup memory holds at once. */
  reals: number;
  /** Primes up to the first always have butterflies. Up to the second, those compete with Rader's and Bluestein's algorithms. */
  largestPrime: number;
  largestPrimeTried?: number;
  /** Whether doubles are made of several f32, which makes each operation many instructions. */
  isEmulated: boolean;
  cpu?: CpuRules;
  /** Leaves out the later algorithms, which would crowd out those that a tuning of format 1 may name. */
  isForFormat1?: boolean;
  /** Whether other axes are transformed too, so that a split may pay even where the axis fits one tile. */
  shared: boolean;
}

export function budgetOf(
  machine: Machine,
  { cpu, isForFormat1 }: Pick<TileBudget, "cpu" | "isForFormat1">,
): TileBudget {
  const { device, limits, double } = machine;
  const isEmulated = double && !cpu;
  return {
    tile: largestTile(machine),
    reals: exchangeCapacity(limits, double, 1),
    largestPrime: Math.min(LARGEST_PRIME[isEmulated ? "emulated" : "usual"], largestFittingPrime(machine)),
    // A prime's butterfly may take about twice the usual registers, unless the device has a limit of its own.
    ...(isEmulated && !hasFewRegisters(device) && { largestPrimeTried: 2 * valuesPerThread(machine) + 1 }),
    cacheLineValues: device.memory.cacheLineBytes / COMPLEX_BYTES,
    sectorValues: device.memory.sectorBytes / COMPLEX_BYTES,
    shared: false,
    isEmulated,
    cpu,
    isForFormat1,
  };
}
