/** How many workgroups share a multiprocessor, to hide each other's waits. Workgroup memory mostly runs out first. */

import { bytesForEach, workgroupsSharing } from "../machine.ts";
import type { TileCounts } from "./tile-counts.ts";
import { WARP } from "./traffic.ts";

export const MULTIPROCESSORS = 132;
/** An invocation takes its registers in blocks. */
const BLOCK = 8;
const BLOCKS_IN_QUARTER = 64;
/** Registers for each word of a table that is kept. Some are the same for several items. */
const KEPT = 0.44;
/** The driver takes fewer registers to fit one more workgroup. At this share of the estimate, it does so half the time. */
const SQUEEZED = 0.87;
const SHARPNESS = 14;
const MOST_WARPS = 64;
const MOST_WORKGROUPS = 32;

export const warpsOf = ({ threads }: TileCounts): number => Math.ceil(threads / WARP);

/** For each invocation, if so many workgroups are to fit. Their warps are spread over the multiprocessor's quarters. */
function mostRegisters(demands: TileCounts, workgroups = 1): number {
  const warps = workgroups * warpsOf(demands);
  return warps > MOST_WARPS ? 0 : Math.min(255, BLOCK * Math.floor(BLOCKS_IN_QUARTER / Math.ceil(warps / 4)));
}

/** What the driver is likely to take for each invocation: a fit to the counts in its compiled shaders, good to a tenth. */
function registersOf(demands: TileCounts): number {
  const { words, earlyLoads, kept, store, double, inPlace, barriers } = demands;
  const work = (0.017 * demands.arithmetic - 0.16 * demands.factorReads) / warpsOf(demands);
  if (double) return 15 + 1.7 * words + 0.92 * earlyLoads + KEPT * kept + work;
  const stores = ((inPlace ? 0.54 : 0.45) * store.accesses) / warpsOf(demands);
  return 17 + (barriers > 0 ? 0.83 : 0.49) * words + 0.38 * earlyLoads + KEPT * kept + stores + work;
}

function fittingRegisters(demands: TileCounts, registers: number): number {
  const warps = Math.min(MOST_WARPS, 4 * Math.floor(BLOCKS_IN_QUARTER / Math.ceil(Math.min(registers, 255) / BLOCK)));
  return Math.max(1, Math.floor(warps / warpsOf(demands)));
}

const fittingMemory = ({ sharedBytes }: TileCounts): number =>
  Math.min(MOST_WORKGROUPS, workgroupsSharing(sharedBytes));

/** A small job has too few tiles to fill that memory. */
const wanted = (demands: TileCounts): number =>
  Math.min(fittingMemory(demands), Math.ceil(demands.tiles / MULTIPROCESSORS) || 1);

/** The driver's count of registers is uncertain. This is the harmonic mean, since waits go as one over the workgroups. */
export function likelyResident(demands: TileCounts): number {
  const registers = Math.min(SQUEEZED * registersOf(demands), mostRegisters(demands));
  const most = fittingMemory(demands);
  const likely = Math.min(most, fittingRegisters(demands, registers));
  const chance = (workgroups: number): number =>
    1 / (1 + (registers / mostRegisters(demands, workgroups)) ** SHARPNESS);
  const fewer = likely > 1 ? (1 - chance(likely)) / (likely * (likely - 1)) : 0;
  const more = likely < most ? chance(likely + 1) / (likely * (likely + 1)) : 0;
  return 1 / (1 / likely + fewer - more);
}

/** Whether less workgroup memory would let notably more workgroups run. */
export const lacksMemory = (demands: TileCounts): boolean =>
  fittingMemory(demands) <= 4 && fittingRegisters(demands, SQUEEZED * registersOf(demands)) > fittingMemory(demands);

/** The workgroup memory that a tile can take before fewer workgroups run. */
export function allowanceOf(demands: TileCounts, halved: boolean): number {
  if (halved) return bytesForEach(fittingMemory(demands));
  return bytesForEach(Math.min(wanted(demands), fittingRegisters(demands, SQUEEZED * registersOf(demands))));
}

/** Whether the table entries that are kept for the way back may spill, or cost a workgroup. Reloading costs about 3%. */
export function keepsTooMuch(demands: TileCounts): boolean {
  const registers = registersOf(demands);
  const workgroups = Math.min(wanted(demands), fittingRegisters(demands, registers - KEPT * demands.kept));
  // One in eight may go for that price.
  return registers > mostRegisters(demands, Math.ceil(0.88 * workgroups));
}

/** Whether all tiles still run at once if each invocation holds all that it reads from tables. Twiddles alone gain nothing. */
export function canPreload(demands: TileCounts): boolean {
  if (demands.factorReads === 0) return false;
  const workgroups = Math.ceil(demands.tiles / MULTIPROCESSORS);
  const words = ((demands.double ? 4 : 2) * demands.tableReads) / warpsOf(demands);
  return workgroups <= fittingMemory(demands) && registersOf(demands) + words <= mostRegisters(demands, workgroups);
}

/**
 * How many times slower it computes. The driver squeezes a kernel by a quarter at little cost, and then spills. In f64
 * the estimate is too rough to tell.
 */
export const spillOf = (demands: TileCounts): number =>
  demands.double ? 1 : 1 + 5 * Math.max(0, registersOf(demands) / mostRegisters(demands) - 1.35);
