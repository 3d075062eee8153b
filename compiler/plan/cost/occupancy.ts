/** How many workgroups share a multiprocessor, to hide each other's waits. Workgroup memory mostly runs out first. */
import {
  bytesForEach,
  type DeviceModel,
  hasFewRegisters,
  isFrugal,
  marginOf,
  type RegisterEstimate,
  workgroupsSharing,
} from "../../recipe/device-model.ts";
import type { TileCounts } from "./counts.ts";

/** How steeply the chance that a workgroup fits falls, as the estimated registers pass the available ones. */
const SHARPNESS = 14;
/** With more workgroups than this on a multiprocessor, still more gain little. */
const FEW_WORKGROUPS = 4;
/** Loading twiddles again costs about as much as running only this share of the workgroups. */
const RELOAD_BREAK_EVEN = 0.88;
/** The slowdown for each further multiple of the available registers that an invocation needs. */
const SPILL_SLOWDOWN = 5;
/** In a frugal family, so large a slowdown that a tile spills only where every tile would. */
const ANY_SPILL = 20;

const estimateFor = ({ double }: TileCounts, { registers }: DeviceModel): RegisterEstimate =>
  registers.estimate[double ? "f64" : "f32"];

/** For each invocation, if so many workgroups are to fit. Their warps are spread evenly over the schedulers. */
export function availableRegisters(counts: Pick<TileCounts, "warps">, device: DeviceModel, workgroups = 1): number {
  const { perLane, block, most } = device.registers;
  const warps = workgroups * counts.warps;
  if (warps > device.mostWarps) return 0;
  return Math.min(most, block * Math.floor(perLane / block / Math.ceil(warps / device.schedulers)));
}

/** What the driver is likely to take for each invocation. */
export function neededRegisters(counts: TileCounts, device: DeviceModel): number {
  const each = estimateFor(counts, device);
  const estimate =
    each.base +
    (counts.barriers > 0 ? each.word : each.wordWithoutBarriers) * counts.words +
    each.earlyLoad * counts.earlyLoads +
    each.windowWord * counts.windowWords +
    each.keptWord * counts.keptWords +
    device.weights.pairedRegisters * counts.pairedValues +
    device.weights.loopRegisters * counts.loopWords +
    (device.weights.factorRegisters * counts.factorReads) / counts.warps +
    ((counts.inPlace ? each.storeInPlace : each.store) * counts.store.accesses) / counts.warps +
    (each.arithmetic * counts.arithmetic + each.factorRead * counts.factorReads) / counts.warps;
  // A frugal family's margin is from its own compiler, which the fit to the H100 must not scale.
  const inLimbs = counts.limbs && !isFrugal(device) ? device.weights.limbRegisters : 1;
  return estimate * inLimbs * marginOf(device, counts.double);
}

const squeezedRegisters = (counts: TileCounts, device: DeviceModel): number =>
  device.registers.squeeze * neededRegisters(counts, device);

/** The workgroups that a multiprocessor has registers for, if each invocation takes `registers`. */
function limitByRegisters(counts: TileCounts, device: DeviceModel, registers: number): number {
  const { perLane, block, most } = device.registers;
  const perScheduler = Math.floor(perLane / block / Math.ceil(Math.min(registers, most) / block));
  return Math.max(1, Math.floor(Math.min(device.mostWarps, device.schedulers * perScheduler) / counts.warps));
}

const limitByMemory = ({ workgroupBytes }: TileCounts, device: DeviceModel): number =>
  Math.min(device.mostWorkgroups, workgroupsSharing(device, workgroupBytes));

/** A small job has too few tiles to fill the workgroup memory. */
const limitByMemoryAndJob = (counts: TileCounts, device: DeviceModel): number =>
  Math.min(limitByMemory(counts, device), Math.ceil(counts.tiles / counts.turns / device.multiprocessors) || 1);

/**
 * The workgroups that a multiprocessor runs at once. The driver's count of registers is uncertain, so this is a mean
 * over one workgroup more or fewer. It is the harmonic mean, since waits go as one over the workgroups.
 */
export function residentWorkgroups(counts: TileCounts, device: DeviceModel): number {
  const registers = Math.min(squeezedRegisters(counts, device), availableRegisters(counts, device));
  const most = limitByMemory(counts, device);
  const likely = Math.min(most, limitByRegisters(counts, device, registers));
  const chanceToFit = (workgroups: number): number =>
    1 / (1 + (registers / availableRegisters(counts, device, workgroups)) ** SHARPNESS);
  const fewer = likely > 1 ? (1 - chanceToFit(likely)) / (likely * (likely - 1)) : 0;
  const more = likely < most ? chanceToFit(likely + 1) / (likely * (likely + 1)) : 0;
  return 1 / (1 / likely + fewer - more);
}

/** Whether less workgroup memory would let notably more workgroups run. */
export function isLimitedByMemory(counts: TileCounts, device: DeviceModel): boolean {
  const workgroups = limitByMemory(counts, device);
  return (
    workgroups <= FEW_WORKGROUPS && limitByRegisters(counts, device, squeezedRegisters(counts, device)) > workgroups
  );
}

/** The workgroup memory that a tile can take before fewer workgroups run. */
export function exchangeAllowance(counts: TileCounts, device: DeviceModel, halveExchanges: boolean): number {
  if (halveExchanges) return bytesForEach(device, limitByMemory(counts, device));
  const byRegisters = limitByRegisters(counts, device, squeezedRegisters(counts, device));
  return bytesForEach(device, Math.min(limitByMemoryAndJob(counts, device), byRegisters));
}

/** Whether keeping twiddles for the stages after a spectrum would spill, or cost more workgroups than it is worth. */
export function shouldReloadTwiddles(counts: TileCounts, device: DeviceModel): boolean {
  if (hasFewRegisters(device)) return true;
  // In a loop, loading them again takes a tenth longer however few the registers are.
  if (counts.turns > 1) return false;
  const registers = neededRegisters(counts, device);
  const withoutKept = registers - estimateFor(counts, device).keptWord * counts.keptWords;
  const workgroups = Math.min(limitByMemoryAndJob(counts, device), limitByRegisters(counts, device, withoutKept));
  return registers > availableRegisters(counts, device, Math.ceil(RELOAD_BREAK_EVEN * workgroups));
}

/** Whether the registers have room for a factor for each value, beside the data. */
export const shouldPrefetchOperands = (counts: TileCounts, device: DeviceModel): boolean =>
  estimateFor(counts, device).base + 2 * counts.words <= availableRegisters(counts, device);

/** Whether all tiles still run at once if each invocation holds all that it reads from tables. Twiddles alone gain nothing. */
export function shouldPreloadTables(counts: TileCounts, device: DeviceModel): boolean {
  if (counts.factorReads === 0) return false;
  const workgroups = Math.ceil(counts.tiles / device.multiprocessors);
  const tableWords = ((counts.double ? 4 : 2) * counts.tableReads) / counts.warps;
  const fitsRegisters = neededRegisters(counts, device) + tableWords <= availableRegisters(counts, device, workgroups);
  return workgroups <= limitByMemory(counts, device) && fitsRegisters;
}

/** How many times slower a tile computes because its registers spill. */
export function spillSlowdown(counts: TileCounts, device: DeviceModel): number {
  const pressure = neededRegisters(counts, device) / availableRegisters(counts, device);
  const excess = pressure - estimateFor(counts, device).spillsAbove;
  if (!(excess > 0)) return 1;
  return (isFrugal(device) ? ANY_SPILL : 1) * (1 + SPILL_SLOWDOWN * excess);
}
