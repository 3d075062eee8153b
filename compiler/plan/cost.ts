/**
 * Predicts a pass's time from its causes: bytes and how they are scattered, instructions, cache and workgroup-memory
 * accesses, and how many workgroups share a multiprocessor to hide each other's waits.
 */
import type { StageProfile } from "./profile.ts";
import { LINE, type Stage } from "./steps.ts";
import { type Side, tileRun, warpAccess } from "./traffic.ts";
import { WEIGHTS, type Weights } from "./weights.ts";

const WARP = 32;
const MULTIPROCESSORS = 132;
const REGISTER_FILE = 65536;
const CLOCKS_PER_MICROSECOND = 1980;
const CACHE_BYTES = 2 ** 25;
const BYTES_PER_CLOCK = 11.27;

export interface Geometry {
  lines: number;
  threadsPerLine: number;
  /** For each stage. */
  dealings: Pick<Stage, "lanes" | "roaming">[];
}

export interface Job {
  load: Side;
  store: Side;
  lineCount: number;
  double: boolean;
  inPlace: boolean;
  exchangeCapacity: number;
}

/** What one tile asks of the GPU. Instructions and accesses are counted for each warp. */
export interface Demands {
  tiles: number;
  threads: number;
  double: boolean;
  /** The most 32-bit words of data that one invocation holds. */
  words: number;
  /** For one invocation: the loads from tables, which drivers issue early, and the values that it only deals out. */
  earlyLoads: number;
  dealt: number;
  inPlace: boolean;
  sharedBytes: number;
  barriers: number;
  arithmetic: number;
  indexing: number;
  sharedAccesses: number;
  /** Those that follow a table, have odd strides, or wait for their round. */
  scatteredAccesses: number;
  oddAccesses: number;
  maskedAccesses: number;
  tableReads: number;
  globalAccesses: number;
  load: Transfer;
  store: Transfer;
}

interface Transfer {
  bytes: number;
  run: number;
  misaligned: boolean;
  lines: number;
  sectors: number;
}

const isPowerOfTwo = (n: number): boolean => (n & (n - 1)) === 0;

export function demandsOf(stages: StageProfile[], { lines, threadsPerLine, dealings }: Geometry, job: Job): Demands {
  const threads = lines * threadsPerLine;
  const warps = Math.ceil(threads / WARP);
  const wordsPerPart = job.double ? 2 : 1;
  const roundsOf = (place: number): number => Math.ceil(stages[place].items / threadsPerLine);
  let globalAccesses = 0;
  const transfer = (side: Side, place: number, parts: number): Transfer => {
    const { counts, sizes, values } = stages[place];
    const { lanes } = dealings[place];
    const access = warpAccess(side, lanes, counts, lines);
    const perValue = side.complex ? side.planes : parts;
    const accesses = Math.min(
      warps * roundsOf(place) * values * perValue,
      (1.3 * side.lineBytes * lines) / side.accessBytes / WARP,
    );
    globalAccesses += accesses;
    const run = tileRun(side, lanes, sizes, lines);
    return {
      bytes: side.lineBytes * lines,
      run,
      misaligned: side.offSector || run % 32 !== 0,
      lines: accesses * access.lines,
      sectors: accesses * access.sectors,
    };
  };
  const last = stages.length - 1;
  const [load, store] = [transfer(job.load, 0, stages[0].partsIn), transfer(job.store, last, stages[last].partsOut)];
  const demands: Demands = {
    tiles: Math.ceil(job.lineCount / lines),
    threads,
    double: job.double,
    words: 0,
    earlyLoads: 0,
    dealt: 0,
    inPlace: job.inPlace,
    sharedBytes: 0,
    barriers: 0,
    arithmetic: 0,
    indexing: 0,
    sharedAccesses: 0,
    scatteredAccesses: 0,
    oddAccesses: 0,
    maskedAccesses: 0,
    tableReads: 0,
    globalAccesses,
    load,
    store,
  };
  for (const [place, stage] of stages.entries()) {
    const items = warps * roundsOf(place);
    const { lanes, roaming } = dealings[place];
    demands.words = Math.max(demands.words, roundsOf(place) * stage.values * stage.partsOut * wordsPerPart);
    demands.earlyLoads = Math.max(demands.earlyLoads, roundsOf(place) * stage.tableReads * wordsPerPart);
    if (stage.values <= 2) demands.dealt = Math.max(demands.dealt, roundsOf(place) * stage.values);
    demands.arithmetic += items * stage.arithmetic;
    demands.tableReads += items * stage.tableReads * (lanes[0] === LINE && lines >= 8 ? 0.5 : 1);
    demands.indexing += items * ((roaming ? 2 : 0) + (isPowerOfTwo(stage.items) ? 0.25 : 1));
    const before = stages[place - 1];
    if (!before || stage.inRegisters || (threadsPerLine === 1 && !roaming && !dealings[place - 1].roaming)) continue;

    const size =
      lines *
      Math.min(before.items * before.values, Math.max(stage.items * stage.values, (before.items * before.values) / 2));
    const rounds = Math.ceil((size * 1.02) / job.exchangeCapacity);
    const parts = Math.min(before.partsOut, stage.partsIn);
    const sides = [warps * roundsOf(place - 1) * before.values, items * stage.values].map(
      (values) => values * parts * wordsPerPart,
    );
    demands.sharedAccesses += sides[0] + sides[1];
    demands.sharedBytes = Math.max(demands.sharedBytes, (size * 4 * wordsPerPart) / rounds);
    demands.barriers += 2 * parts * rounds;
    if (rounds > 1) demands.maskedAccesses += sides[0];
    const linesAcross = lanes[0] === LINE ? Math.min(lines, WARP) : 1;
    if (!isPowerOfTwo(size) && linesAcross < WARP) demands.oddAccesses += sides[0];
    if (stage.scattered || before.scattered) demands.scatteredAccesses += sides[1] * (1 - Math.log2(linesAcross) / 5);
  }
  return demands;
}

function memoryClocks(
  { bytes, run, misaligned }: Transfer,
  shortRun: number,
  straddle: number,
  weights: Weights,
): number {
  const waste = Math.max(1, 32 / run) ** weights.partialSector;
  const gaps =
    shortRun * (64 / Math.max(run, 32)) ** weights.runPower + (misaligned ? (straddle * 64) / Math.max(run, 32) : 0);
  return (bytes * waste * (1 + gaps)) / BYTES_PER_CLOCK;
}

/** The cache lines that are touched beyond those that the bytes fill. */
const excess = ({ lines, bytes }: Transfer): number => Math.max(0, lines - bytes / 128);

/** In microseconds. */
export function timeOf(demands: Demands, weights: Weights = WEIGHTS): number {
  const { tiles, threads, load, store, double } = demands;
  const warps = Math.ceil(threads / WARP);
  const allowed = Math.min(255, REGISTER_FILE / (Math.ceil(warps / 4) * 4 * WARP));
  const wanted =
    demands.words * (double ? weights.registersPerDoubleWord : weights.registersPerWord) +
    demands.earlyLoads * weights.registersPerLoad +
    demands.dealt * weights.registersPerDealt +
    (demands.globalAccesses / warps) * weights.registersPerAccess * (demands.inPlace ? weights.inPlace : 1) +
    weights.spareRegisters;
  const spill = 1 + weights.spill * Math.max(0, wanted / allowed - 1);
  // The driver's register count is uncertain, so the steps in occupancy are softened.
  const fitting = REGISTER_FILE / (warps * WARP * Math.min(wanted, allowed));
  const byRegisters = Math.floor(fitting) + (fitting % 1) ** weights.stepSharpness;
  const byMemory = Math.floor((weights.sharedKiB * 1024) / (demands.sharedBytes + 1024));
  const resident = Math.max(1, Math.min(32, Math.floor(64 / warps), byRegisters, byMemory));

  const memory =
    memoryClocks(
      load,
      weights.shortLoad * (demands.inPlace ? weights.shortInPlace : 1),
      weights.straddledLoad,
      weights,
    ) +
    memoryClocks(store, weights.shortStore, weights.straddledStore, weights) +
    excess(load) * weights.narrowLoad +
    excess(store) * weights.narrowStore;
  // The way to the shared cache takes one request for each cache line that a warp touches.
  const sectors =
    load.sectors * weights.loadSector +
    store.sectors * weights.storeSector +
    load.lines * weights.loadRequest +
    store.lines * weights.storeRequest;
  const instructions =
    demands.arithmetic * (double ? weights.doubleArithmetic : weights.arithmetic) +
    demands.indexing * weights.indexing +
    (demands.sharedAccesses + demands.maskedAccesses * weights.masked) * weights.sharedInstructions +
    (demands.globalAccesses + demands.tableReads) * weights.globalInstructions +
    (double ? demands.globalAccesses * weights.conversion : 0) +
    demands.dealt * warps * weights.dealing +
    warps * weights.warpStart;
  // Straight-line code that outgrows the instruction cache is fetched again for every warp.
  const fetching = 1 + weights.fetch * (instructions / warps / weights.cachedInstructions) ** weights.fetchPower;
  const issue = (instructions / 4) * spill * fetching;
  const accesses =
    demands.sharedAccesses +
    demands.scatteredAccesses * weights.scattered +
    demands.oddAccesses * weights.odd +
    demands.tableReads * weights.tableRead * (double ? 2 : 1) +
    load.lines * weights.loadLine +
    store.lines * weights.storeLine;
  const cache = accesses * weights.access * spill;

  // One workgroup alone: it waits for memory, then computes at the pace of its own warps.
  const busy = Math.max(issue, cache, (instructions / warps) * weights.warpPace);
  const alone =
    weights.latency +
    warps * weights.warpLaunch +
    demands.barriers * (weights.barrier + warps * weights.barrierPerWarp) +
    (demands.tableReads / warps) * weights.tableLatency +
    busy * weights.serialCompute +
    memory * weights.serialMemory +
    sectors * weights.serialRequests;
  const share = tiles / MULTIPROCESSORS;
  const cached = tiles * (load.bytes + store.bytes) < CACHE_BYTES;
  const waves = Math.max(1, share / resident) * (cached ? weights.cachedWait : 1);
  const queued = share < 8 ? Math.ceil(share) : share;
  const p = weights.sharpness;
  const clocks =
    ((share * memory * (cached ? weights.cachedMemory : 1)) ** p +
      (queued * sectors) ** p +
      (queued * issue) ** p +
      (queued * cache) ** p +
      (waves * alone) ** p) **
    (1 / p);
  return weights.dispatch + clocks / CLOCKS_PER_MICROSECOND;
}

/** The microseconds of a dispatch that only moves so many bytes. */
export const transferTime = (bytes: number): number =>
  WEIGHTS.dispatch + (bytes < CACHE_BYTES ? 0 : bytes / MULTIPROCESSORS / BYTES_PER_CLOCK / CLOCKS_PER_MICROSECOND);
