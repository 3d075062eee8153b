/** Counts what one tile of a pass asks of the GPU, for the cost model. */
import type { Limits } from "../../../runtime/program.ts";
import { gcd, isPowerOfTwo } from "../../math/number-theory.ts";
import { LINE } from "../../recipe/steps.ts";
import { exchangeCapacity } from "../machine.ts";
import { stageCrossesLines } from "../tiles/lanes.ts";
import type { Workgroup } from "../tiles/workgroups.ts";
import { keepsTooMuch } from "./occupancy.ts";
import type { StageProfile } from "./stage-work.ts";
import { type MemoryAccess, tileReach, tileRun, WARP, warpAccess } from "./traffic.ts";

export interface Geometry extends Workgroup {
  /** For each stage. */
  lanes: string[][];
}

export interface PassTraffic {
  load: MemoryAccess;
  store: MemoryAccess;
  lineCount: number;
  /** The lines in the fastest of their dimensions; all of them if only `bind` knows. */
  rowLines: number;
  double: boolean;
  inPlace: boolean;
  limits: Limits;
}

/** What one tile asks of the GPU. Instructions and accesses are counted for each warp. */
export interface TileCounts {
  tiles: number;
  /** This and `reloads` follow from the counts, and go into the pass. */
  rowByRow: boolean;
  threads: number;
  double: boolean;
  /** The most 32-bit words of data that one invocation holds. */
  words: number;
  /** For one invocation: the loads from tables, which drivers issue early, and the values that it only deals out. */
  earlyLoads: number;
  dealt: number;
  /** The words from tables that an invocation keeps for the way back from a spectrum, unless it loads them again. */
  kept: number;
  reloads: boolean;
  /** Whether the first stage has larger butterflies than the last, and so waits for more loads before it can begin. */
  startsLate: boolean;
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
  /** The table reads that are one for each value, and the size of those tables. */
  factorReads: number;
  factorBytes: number;
  load: Transfer;
  store: Transfer;
}

export interface Transfer {
  bytes: number;
  run: number;
  reach: number;
  alignment: number;
  accesses: number;
  lines: number;
  sectors: number;
}

/** Keeping to the padding of rows is worth this many lines for each that does work. */
const MOST_IDLE = 1.08;

const isPadded = ({ alignment, rowAlignment }: MemoryAccess): boolean => rowAlignment > alignment;

/** Between global memory and the first or the last stage. */
function transferOf(
  side: MemoryAccess,
  stage: StageProfile,
  parts: number,
  lanes: string[],
  workgroup: Workgroup,
): Transfer {
  const { lines, threadsPerLine } = workgroup;
  const rounds = Math.ceil(stage.items / threadsPerLine);
  // With several items each, a line's invocations end their run before the line does.
  const partOfLine = lanes[0] !== LINE && rounds > 1 && !stageCrossesLines(stage, lanes, workgroup);
  const access = warpAccess(side, lanes, stage.counts, lines, partOfLine ? threadsPerLine : Number.POSITIVE_INFINITY);
  const bytes = side.lineBytes * lines;
  const accesses = Math.min(
    Math.ceil((lines * threadsPerLine) / WARP) * rounds * stage.values * (side.complex ? side.planes : parts),
    (1.3 * bytes) / side.accessBytes / WARP,
  );
  const run = tileRun(side, lanes, stage.sizes, lines);
  // Idle lanes touch nothing.
  const full = Math.min(accesses, bytes / side.accessBytes / WARP);
  return {
    bytes,
    run,
    reach: tileReach(side, stage.sizes),
    alignment: gcd(side.alignment, run),
    accesses,
    lines: full * access.lines,
    sectors: full * access.sectors,
  };
}

export function countTile(stages: StageProfile[], geometry: Geometry, job: PassTraffic): TileCounts {
  const { lines, threadsPerLine, lanes } = geometry;
  const threads = lines * threadsPerLine;
  const warps = Math.ceil(threads / WARP);
  const wordsPerPart = job.double ? 2 : 1;
  const capacity = exchangeCapacity(job.limits, job.double, lines);
  const last = stages.length - 1;
  const tilesInRow = Math.ceil(job.rowLines / lines);
  const rowByRow =
    job.rowLines < job.lineCount &&
    [job.load, job.store].some(isPadded) &&
    job.rowLines % lines !== 0 &&
    tilesInRow * lines <= MOST_IDLE * job.rowLines;
  const [from, to] = [job.load, job.store].map((side) => (rowByRow ? { ...side, alignment: side.rowAlignment } : side));
  const demands: TileCounts = {
    tiles: rowByRow ? (tilesInRow * job.lineCount) / job.rowLines : Math.ceil(job.lineCount / lines),
    rowByRow,
    threads,
    double: job.double,
    words: 0,
    earlyLoads: 0,
    dealt: 0,
    kept: 0,
    reloads: false,
    startsLate: stages[0].values > stages[last].values && stages[last].values > 2,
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
    factorReads: 0,
    factorBytes: 0,
    load: transferOf(from, stages[0], stages[0].partsIn, lanes[0], geometry),
    store: transferOf(to, stages[last], stages[last].partsOut, lanes[last], geometry),
  };
  // Halving spares the exchanges that are no larger than the others become.
  const unhalved = geometry.halved ? 0.6 * Math.max(...stages.slice(1).map(({ exchanged }) => exchanged)) : Infinity;
  let [written, crossedLines, keptReads] = [0, false, 0];
  for (let place = 0; place <= last; place++) {
    const stage = stages[place];
    const rounds = Math.ceil(stage.items / threadsPerLine);
    const [items, held] = [warps * rounds, rounds * stage.values];
    const across = lanes[place][0] === LINE;
    const crossesLines = stageCrossesLines(stage, lanes[place], geometry);
    demands.words = Math.max(demands.words, held * stage.partsOut * wordsPerPart);
    const { twiddles } = stage;
    const shares = threadsPerLine % twiddles.period === 0;
    const spared = (rounds - 1) * (shares ? twiddles.reads : twiddles.lineReads);
    const tableReads = rounds * stage.tableReads - spared;
    demands.earlyLoads = Math.max(demands.earlyLoads, tableReads * wordsPerPart);
    if (stage.values <= 2) demands.dealt = Math.max(demands.dealt, held);
    if (stage.items % threadsPerLine !== 0) demands.branches++;
    demands.arithmetic += items * stage.arithmetic - (shares ? (items - warps) * twiddles.arithmetic : 0);
    const readsOfWarps = warps * (across && lines >= 8 ? 0.5 : 1);
    const rereads = stage.returning ? rounds * stage.rereads - spared : 0;
    demands.tableReads += readsOfWarps * tableReads;
    keptReads += readsOfWarps * rereads;
    demands.kept += rereads * 2 * wordsPerPart;
    demands.factorReads += items * stage.factorReads;
    demands.factorBytes += stage.factorBytes * wordsPerPart;
    demands.indexing += items * ((crossesLines ? 2 : 0) + (isPowerOfTwo(stage.items) ? 0.25 : 1));

    if (place > 0 && !stage.inRegisters && (threadsPerLine > 1 || crossesLines || crossedLines)) {
      const before = stages[place - 1];
      const size = lines * stage.exchanged;
      // Rows of a round length need padding to miss each other's banks, unless the lanes run across many lines.
      const inColumns = across && lanes[place - 1][0] === LINE && lines % (WARP / wordsPerPart) === 0;
      const padded = size * (inColumns || size % 128 !== 0 ? 1 : 1.04);
      const turns = Math.ceil(padded / capacity) * (stage.exchanged > unhalved ? 2 : 1);
      const parts = Math.min(before.partsOut, stage.partsIn);
      const [writes, reads] = [warps * written * parts * wordsPerPart, warps * held * parts * wordsPerPart];
      demands.sharedAccesses += writes + reads;
      demands.sharedBytes = Math.max(
        demands.sharedBytes,
        (padded * 4 * wordsPerPart) / turns + (job.double ? 4 * lines : 0),
      );
      demands.barriers += 2 * parts * turns;
      demands.maskedAccesses += (turns - 1) * writes;
      const linesAcross = across ? Math.min(lines, WARP) : 1;
      if (!isPowerOfTwo(size) && linesAcross < WARP) demands.oddAccesses += writes;
      if (stage.scattered || before.scattered) demands.scatteredAccesses += reads * (1 - Math.log2(linesAcross) / 5);
    }
    [written, crossedLines] = [held, crossesLines];
  }
  if (demands.kept > 0 && keepsTooMuch(demands)) Object.assign(demands, { kept: 0, reloads: true });
  else demands.tableReads -= keptReads;
  return demands;
}
