/** Counts what one tile of a pass asks of the GPU, for the cost model. */
import { isPowerOfTwo } from "../codelet/number-theory.ts";
import type { StageProfile } from "./profile.ts";
import { LINE, type Stage } from "./steps.ts";
import { type Side, tileReach, tileRun, WARP, warpAccess } from "./traffic.ts";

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
  /** The stages in which some invocations idle, which puts their writes behind branches. */
  branches: number;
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

export interface Transfer {
  bytes: number;
  run: number;
  reach: number;
  misaligned: boolean;
  lines: number;
  sectors: number;
}

export function demandsOf(stages: StageProfile[], { lines, threadsPerLine, dealings }: Geometry, job: Job): Demands {
  const threads = lines * threadsPerLine;
  const warps = Math.ceil(threads / WARP);
  const wordsPerPart = job.double ? 2 : 1;
  const roundsOf = (place: number): number => Math.ceil(stages[place].items / threadsPerLine);
  let globalAccesses = 0;
  const transfer = (side: Side, place: number, parts: number): Transfer => {
    const { counts, sizes, values } = stages[place];
    const { lanes, roaming } = dealings[place];
    // With several items each, a line's invocations end their run before the line does. Below a sector, that is dear.
    const partOfLine = lanes[0] !== LINE && !roaming && roundsOf(place) > 1 && threadsPerLine < 4;
    const access = warpAccess(side, lanes, counts, lines, partOfLine ? threadsPerLine : WARP);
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
      reach: tileReach(side, sizes),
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
    branches: 0,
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
    if (stage.items % threadsPerLine !== 0) demands.branches++;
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
