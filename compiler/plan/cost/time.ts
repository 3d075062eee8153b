/**
 * Predicts a pass's time from its causes: bytes and how they are scattered, instructions, cache and workgroup-memory
 * accesses, and how many workgroups share a multiprocessor to hide each other's waits. The parts count clocks for one tile.
 */
import type { DeviceModel } from "../../recipe/device-model.ts";
import type { TileCounts } from "./counts.ts";
import { residentWorkgroups, spillSlowdown } from "./occupancy.ts";
import { type PassPace, pacedBy, withZeroing } from "./zeroing.ts";

/** Where a tile's runs are shorter than a sector, how steeply the waste grows. Each such store reads its sector first. */
const SPARSE_POWERS = { load: 0.3, store: 1.6 };
/** How many times longer a store takes if other tiles write the rest of each sector. */
const SHARED_SECTORS = 2;
/** With fewer tiles than this for each multiprocessor, the ones that get a tile more set the time. */
const FEW_TILES = 8;
/** Tables below this share of an entry's bytes cost little to fetch again. */
const NEGLIGIBLE_TABLES = 1 / 8;
/** Evictions begin when this share of the cache is in use. */
const USABLE_CACHE = 0.9;
/** A dispatch of more workgroups is rounded up to a rectangle, whose spare ones would repeat tiles in a loop. */
const LONGEST_GRID_ROW = 65535;

/**
 * For each thousand instructions, which take a driver about 0.1 s. That is repaid within 50,000 runs, and
 * it is no more than a share of a short run.
 */
const PRICE_OF_CODE = { microseconds: 2, share: 0.08 };

function transferClocks(counts: TileCounts, side: "load" | "store", { memory, weights }: DeviceModel): number {
  const { bytes, run, reach, alignment, interleaved } = counts[side];
  const { sectorBytes, burstBytes, cacheLineBytes } = memory;
  // In place, a store finds the rest of its sector in the cache, but a load does not fetch the rest of its line.
  const straddledStore = counts.inPlace ? weights.straddledInPlace : weights.straddledStore;
  const unfetched = counts.inPlace && side === "load" && run < cacheLineBytes ? weights.shortInPlace : 0;
  const shortRun = side === "load" ? weights.shortLoad : weights.shortStore;
  const straddle = side === "load" ? weights.straddledLoad : straddledStore;
  const sharesSectors = interleaved && side === "store" && !counts.inPlace;
  const waste = run < sectorBytes ? (sectorBytes / run) ** SPARSE_POWERS[side] : sharesSectors ? SHARED_SECTORS : 1;
  const runsPerBurst = burstBytes / Math.max(run, sectorBytes);
  const misalignment =
    Math.max(0, 1 - alignment / sectorBytes) +
    (alignment < burstBytes ? weights.offBurst : 0) +
    (alignment < cacheLineBytes ? weights.offLine : 0);
  const gaps = runsPerBurst * (shortRun * Math.sqrt(runsPerBurst) + straddle * misalignment);
  // The further apart a tile's runs lie, the less often its neighbours find the memory's pages still open.
  const spread = 1 + weights.farApart * Math.log2(1 + reach / memory.openPageBytes);
  return (bytes * waste * (1 + gaps * spread + unfetched)) / memory.bytesPerClock;
}

function memoryClocks(counts: TileCounts, device: DeviceModel): number {
  const { load, store, factorReads, factorBytes } = counts;
  const { memory, weights } = device;
  return (
    transferClocks(counts, "load", device) +
    transferClocks(counts, "store", device) +
    // What a warp's accesses touch beyond the cache lines and sectors that they fill.
    Math.max(0, load.cacheLines - load.bytes / memory.cacheLineBytes) * weights.narrowLoad +
    Math.max(0, store.cacheLines - store.bytes / memory.cacheLineBytes) * weights.narrowStore +
    Math.max(0, store.sectors - store.bytes / memory.sectorBytes) * (counts.inPlace ? 0 : weights.partialStore) +
    // The larger a table of factors, the more of it the data pushes out of the cache.
    (factorReads * weights.farFactor * factorBytes) / (factorBytes + memory.cacheBytes)
  );
}

function arithmeticOf(counts: TileCounts, { weights, simdWidth }: DeviceModel): number {
  const { arithmetic, multiplies, load, store } = counts;
  if (!counts.double) return arithmetic * weights.arithmetic;
  const conversions = (load.bytes + store.bytes) / Float64Array.BYTES_PER_ELEMENT / simdWidth;
  return counts.limbs
    ? arithmetic * weights.limbArithmetic + multiplies * weights.limbMultiply + conversions * weights.limbConversion
    : arithmetic * weights.doubleArithmetic + conversions * weights.conversion;
}

/** Of all warps together. */
function instructionsOf(counts: TileCounts, device: DeviceModel): number {
  const { weights } = device;
  const globalAccesses = counts.load.accesses + counts.store.accesses;
  return (
    arithmeticOf(counts, device) +
    counts.borderChecks * weights.borderCheck +
    counts.indexing * weights.indexing +
    counts.sharedAccesses * (weights.sharedInstructions + (counts.straddlesWarps ? weights.straddling : 0)) +
    counts.maskedAccesses * weights.masked +
    (globalAccesses + counts.tableReads) * weights.globalInstructions +
    counts.warps *
      (weights.warpStart +
        counts.pairedValues * weights.pairing +
        counts.redistributed * weights.redistribution +
        counts.branches * weights.branchInstructions)
  );
}

/** In the multiprocessor's own cache, which also holds workgroup memory. */
const accessClocks = (counts: TileCounts, { weights }: DeviceModel): number =>
  weights.access *
  (counts.sharedAccesses +
    counts.scatteredAccesses * weights.scattered +
    counts.oddAccesses * weights.odd +
    counts.tableReads * weights.tableRead * (counts.double ? 2 : 1) +
    counts.load.cacheLines * weights.loadLine +
    counts.store.cacheLines * weights.storeLine);

/** What a workgroup waits for, however idle the GPU is. */
const waitClocks = ({ warps, barriers, tableReads, loadsTwice }: TileCounts, { weights }: DeviceModel): number =>
  weights.latency +
  (loadsTwice ? weights.secondLoad : 0) +
  barriers * (weights.barrier + warps * weights.barrierPerWarp) +
  (tableReads / warps) * weights.tableLatency;

/** In a loop the driver keeps many table entries in registers, and the few workgroups that then fit wait for each exchange. */
const inLoop = (counts: TileCounts, { weights }: DeviceModel): TileCounts => ({
  ...counts,
  tableReads: counts.tableReads * weights.tablesInLoop,
  sharedAccesses: counts.sharedAccesses * weights.sharedInLoop,
});

const fifth = (value: number): number => value * value * value * value * value;

function paceOf(given: TileCounts, device: DeviceModel): PassPace {
  const counts = given.turns > 1 ? inLoop(given, device) : given;
  const { tiles, turns, warps, load, store } = counts;
  const { weights } = device;
  const spill = spillSlowdown(counts, device);
  const memory = memoryClocks(counts, device);
  const instructions = instructionsOf(counts, device);
  const fetch = counts.double ? weights.doubleFetch : weights.fetch;
  const fetching = 1 + fetch * (instructions / warps / device.cachedInstructions) ** 2;
  const issue = (instructions / device.schedulers) * spill * fetching;
  const accesses = accessClocks(counts, device) * spill;
  const lookups = device.memory.clocksPerLookup * (load.cacheLines + store.cacheLines);

  // One workgroup alone does one thing after another. In f32 it computes at the pace of its fullest scheduler.
  const fullest = Math.ceil(warps / device.schedulers) / (warps / device.schedulers);
  const computing = counts.double
    ? issue * weights.serialDoubles
    : Math.max(issue * fullest, (instructions / warps) * weights.warpPace) * weights.serialCompute;
  const alone = waitClocks(counts, device) + computing + accesses * weights.serialCache + memory * weights.serialMemory;
  const tilesEach = tiles / device.multiprocessors;
  const cached = tiles * (load.bytes + store.bytes) < device.memory.cacheBytes;
  const waves = Math.max(turns, tilesEach / residentWorkgroups(counts, device));
  const waiting = alone * waves * (cached ? weights.cachedWait : 1);
  const queued = tilesEach < FEW_TILES * turns ? turns * Math.ceil(tilesEach / turns) : tilesEach;
  // A soft maximum over the units.
  const busy =
    (fifth(tilesEach * memory * (cached ? weights.cachedMemory : 1)) +
      fifth(queued) * (fifth(issue) + fifth(accesses) + fifth(lookups))) **
    0.2;
  return { busy, waiting, waves: waves / turns };
}

/** In microseconds. */
export function timeOf(counts: TileCounts, device: DeviceModel): number {
  const { turns, workgroupBytes } = counts;
  const { weights, serialZeroing } = device;
  const pace = paceOf(counts, device);
  const paced = serialZeroing
    ? withZeroing(pace, workgroupBytes, serialZeroing).clocks
    : pacedBy(pace.busy, pace.waiting);
  const clocks = paced * (counts.startsLate ? 1 + weights.lateStart : 1);
  // A loop computes its addresses and the products of its twiddles only once.
  return weights.dispatch + (clocks * (turns > 1 ? weights.loopShare : 1)) / device.clocksPerMicrosecond;
}

/** What tiles are ranked by: the time, and a little for code, since the first result waits for the driver to compile it. */
export function priceOf(counts: TileCounts, device: DeviceModel, microseconds = timeOf(counts, device)): number {
  const thousands = instructionsOf(counts, device) / counts.warps / 1000;
  return microseconds + thousands * Math.min(PRICE_OF_CODE.microseconds, PRICE_OF_CODE.share * microseconds);
}

/** Where the host zeroes serially: how many workgroups to dispatch at most. They fill the GPU in whole waves. */
export function mostWorkgroupsFor(counts: TileCounts, device: DeviceModel): number | undefined {
  if (!device.serialZeroing) return undefined;
  const { waves } = withZeroing(paceOf(counts, device), counts.workgroupBytes, device.serialZeroing);
  return Math.min(LONGEST_GRID_ROW, waves * device.multiprocessors * Math.round(residentWorkgroups(counts, device)));
}

/** The microseconds of a dispatch that only moves so many bytes. */
export function transferTime(bytes: number, device: DeviceModel): number {
  const { memory, weights, multiprocessors, clocksPerMicrosecond } = device;
  const clocks = bytes < memory.cacheBytes ? 0 : bytes / multiprocessors / memory.bytesPerClock;
  return weights.dispatch + clocks / clocksPerMicrosecond;
}

/** Whether tables that all entries share would leave the cache before the next entry reads them. */
export function evictsTables(counts: TileCounts, { memory }: DeviceModel, entries: number): boolean {
  const { tiles, load, store, factorBytes } = counts;
  const entryBytes = (tiles * (load.bytes + store.bytes)) / entries;
  const matters = factorBytes > NEGLIGIBLE_TABLES * entryBytes && factorBytes < entryBytes;
  return entries > 1 && matters && entryBytes + factorBytes > USABLE_CACHE * memory.cacheBytes;
}
