/**
 * Predicts a pass's time from its causes: bytes and how they are scattered, instructions, cache and workgroup-memory
 * accesses, and how many workgroups share a multiprocessor to hide each other's waits. The parts count clocks for one tile.
 */

import { WEIGHTS, type Weights } from "../devices/nvidia-weights.ts";
import { likelyResident, MULTIPROCESSORS, spillOf, warpsOf } from "./occupancy.ts";
import type { TileCounts } from "./tile-counts.ts";
import { BURST } from "./traffic.ts";

const CLOCKS_PER_MICROSECOND = 1980;
const CACHE_BYTES = 2 ** 25;
const BYTES_PER_CLOCK = 11.27;
/** A multiprocessor looks up about one cache line in each clock. */
const LOOKUP_CLOCKS = 1.2;
/** Straight-line code of more instructions is fetched again for every warp. */
const CACHED_INSTRUCTIONS = 6000;

/** Where a tile's runs are shorter than a sector, how steeply the waste grows. Each such store reads its sector first. */
const SPARSE_POWERS = { load: 0.3, store: 1.6 };

function transferClocks(demands: TileCounts, side: "load" | "store", weights: Weights): number {
  const { bytes, run, reach, alignment } = demands[side];
  // In place, a store finds the rest of its sector in the cache, but a load does not fetch the rest of its line.
  const [shortRun, straddle] =
    side === "load"
      ? [weights.shortLoad, weights.straddledLoad]
      : [weights.shortStore, demands.inPlace ? weights.straddledInPlace : weights.straddledStore];
  const waste = run < 32 ? (32 / run) ** SPARSE_POWERS[side] : 1;
  const runsPerBurst = BURST / Math.max(run, 32);
  const misalignment =
    Math.max(0, 1 - alignment / 32) +
    (alignment < BURST ? weights.offBurst : 0) +
    (alignment < 128 ? weights.offLine : 0);
  const gaps = runsPerBurst * (shortRun * Math.sqrt(runsPerBurst) + straddle * misalignment);
  // The further apart a tile's runs lie, the less often its neighbours find the memory's pages still open.
  const spread = 1 + weights.farApart * Math.log2(1 + reach / 2 ** 23);
  const unfetched = demands.inPlace && side === "load" && run < 128 ? weights.shortInPlace : 0;
  return (bytes * waste * (1 + gaps * spread + unfetched)) / BYTES_PER_CLOCK;
}

function memoryClocks(demands: TileCounts, weights: Weights): number {
  const { load, store, factorReads, factorBytes } = demands;
  return (
    transferClocks(demands, "load", weights) +
    transferClocks(demands, "store", weights) +
    // What a warp's accesses touch beyond the cache lines and sectors that they fill.
    Math.max(0, load.lines - load.bytes / 128) * weights.narrowLoad +
    Math.max(0, store.lines - store.bytes / 128) * weights.narrowStore +
    Math.max(0, store.sectors - store.bytes / 32) * (demands.inPlace ? 0 : weights.partialStore) +
    // The larger a table of factors, the more of it the data pushes out of the cache.
    (factorReads * weights.farFactor * factorBytes) / (factorBytes + CACHE_BYTES)
  );
}

/** Of all warps together. */
function instructionsOf(demands: TileCounts, weights: Weights): number {
  const globalAccesses = demands.load.accesses + demands.store.accesses;
  return (
    demands.arithmetic * (demands.double ? weights.doubleArithmetic : weights.arithmetic) +
    demands.indexing * weights.indexing +
    demands.sharedAccesses * weights.sharedInstructions +
    demands.maskedAccesses * weights.masked +
    (globalAccesses + demands.tableReads) * weights.globalInstructions +
    (demands.double ? globalAccesses * weights.conversion : 0) +
    warpsOf(demands) *
      (weights.warpStart + demands.dealt * weights.dealing + demands.branches * weights.branchInstructions)
  );
}

/** In the multiprocessor's own cache, which also holds workgroup memory. */
const accessClocks = (demands: TileCounts, weights: Weights): number =>
  weights.access *
  (demands.sharedAccesses +
    demands.scatteredAccesses * weights.scattered +
    demands.oddAccesses * weights.odd +
    demands.tableReads * weights.tableRead * (demands.double ? 2 : 1) +
    demands.load.lines * weights.loadLine +
    demands.store.lines * weights.storeLine);

/** What a workgroup waits for, however idle the GPU is. */
function waitClocks(demands: TileCounts, weights: Weights): number {
  const warps = warpsOf(demands);
  return (
    weights.latency +
    demands.barriers * (weights.barrier + warps * weights.barrierPerWarp) +
    (demands.tableReads / warps) * weights.tableLatency
  );
}

const fifth = (value: number): number => value * value * value * value * value;

/** In microseconds. */
export function timeOf(demands: TileCounts, weights: Weights = WEIGHTS): number {
  const { tiles, load, store } = demands;
  const warps = warpsOf(demands);
  const spill = spillOf(demands);
  const memory = memoryClocks(demands, weights);
  const instructions = instructionsOf(demands, weights);
  const fetching = 1 + weights.fetch * (instructions / warps / CACHED_INSTRUCTIONS) ** 2;
  const issue = (instructions / 4) * spill * fetching;
  const accesses = accessClocks(demands, weights) * spill;

  // One workgroup alone does one thing after another. In f32 it computes at the pace of its own warps.
  const computing = demands.double
    ? issue * weights.serialDoubles
    : Math.max(issue, (instructions / warps) * weights.warpPace) * weights.serialCompute;
  const alone =
    waitClocks(demands, weights) + computing + accesses * weights.serialCache + memory * weights.serialMemory;
  const share = tiles / MULTIPROCESSORS;
  const cached = tiles * (load.bytes + store.bytes) < CACHE_BYTES;
  const waiting = alone * Math.max(1, share / likelyResident(demands)) * (cached ? weights.cachedWait : 1);
  const queued = share < 8 ? Math.ceil(share) : share;
  // Soft maxima: the busiest unit sets the pace, unless there are too few workgroups to keep it busy.
  const busy =
    (fifth(share * memory * (cached ? weights.cachedMemory : 1)) +
      fifth(queued) * (fifth(issue) + fifth(accesses) + fifth(LOOKUP_CLOCKS * (load.lines + store.lines)))) **
    0.2;
  const clocks =
    Math.cbrt(busy * busy * busy + waiting * waiting * waiting) * (demands.startsLate ? 1 + weights.lateStart : 1);
  return weights.dispatch + clocks / CLOCKS_PER_MICROSECOND;
}

/** The microseconds of a dispatch that only moves so many bytes. */
export const transferTime = (bytes: number): number =>
  WEIGHTS.dispatch + (bytes < CACHE_BYTES ? 0 : bytes / MULTIPROCESSORS / BYTES_PER_CLOCK / CLOCKS_PER_MICROSECOND);

/** Whether tables that all entries share would leave the cache before the next entry reads them. */
export function evictsTables({ tiles, load, store, factorBytes }: TileCounts, entries: number): boolean {
  const entryBytes = (tiles * (load.bytes + store.bytes)) / entries;
  const matters = factorBytes > entryBytes / 8 && factorBytes < entryBytes;
  return entries > 1 && matters && entryBytes + factorBytes > 0.9 * CACHE_BYTES;
}
