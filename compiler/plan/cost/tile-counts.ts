/** Estimates what one tile of a pass asks of the GPU, without generating its shader. */
import { gcd, isPowerOfTwo } from "../../math/number-theory.ts";
import type { DeviceModel } from "../../recipe/device-model.ts";
import { foldLevels } from "../../recipe/shape.ts";
import { LINE } from "../../recipe/steps.ts";
import { COMPLEX_BYTES } from "../budget.ts";
import { exchangeCapacity, exponentBytes, type Machine } from "../machine.ts";
import type { TileCounts, Transfer } from "./counts.ts";
import { type Geometry, stageCrossesLines, type Workgroup } from "./geometry.ts";
import { shouldReloadTwiddles } from "./occupancy.ts";
import type { StageProfile } from "./stage-work.ts";
import { type MemoryAccess, tileReach, tileRun, warpAccess } from "./traffic.ts";

export interface PassTraffic {
  load: MemoryAccess;
  store: MemoryAccess;
  /** How many such arrays all the chains together load, and store. */
  loads: number;
  stores: number;
  lineCount: number;
  /** How many tiles each workgroup takes in turn. */
  turns: number;
  /** The lines in the fastest of their dimensions; all of them if only `bind` knows. */
  rowLines: number;
  inPlace: boolean;
}

/** Aligning tiles to padded rows leaves some lines idle. It pays up to this many lines for each that does work. */
const MOST_IDLE = 1.08;
/** Positions that are only padding cause no access, so a tile has at most this many for each that its bytes need. */
const MOST_ACCESSES = 1.3;
/** Halving applies to the exchanges above this share of the largest. The smaller ones fit in the halved memory. */
const HALVED_SHARE = 0.6;
/** Rows of a round length grow by this much, to miss each other's banks. */
const BANK_PADDING = 1.04;
/** With lanes across at least so many lines, a warp reads few distinct table entries, at half the cost. */
const BROADCAST_LINES = 8;

const isPadded = ({ alignment, rowAlignment }: MemoryAccess): boolean => rowAlignment > alignment;

const alignedToRows = (side: MemoryAccess): MemoryAccess => ({ ...side, alignment: side.rowAlignment });

/** Between global memory and the first or the last stage. */
function transferOf(
  side: MemoryAccess,
  stage: StageProfile,
  parts: number,
  lanes: string[],
  workgroup: Workgroup,
): Transfer {
  const { lines, threadsPerLine } = workgroup;
  const { simdWidth } = side.device;
  const rounds = Math.ceil(stage.items / threadsPerLine);
  // With several items each, a line's invocations end their run before the line does.
  const partOfLine = lanes[0] !== LINE && rounds > 1 && !stageCrossesLines(stage, lanes, workgroup);
  const access = warpAccess(side, lanes, stage.counts, lines, partOfLine ? threadsPerLine : Number.POSITIVE_INFINITY);
  const bytes = side.lineBytes * lines;
  const accesses = Math.min(
    Math.ceil((lines * threadsPerLine) / simdWidth) * rounds * stage.values * (side.complex ? side.planes : parts),
    (MOST_ACCESSES * bytes) / side.accessBytes / simdWidth,
  );
  const run = tileRun(side, lanes, stage.sizes, lines);
  // Idle lanes touch nothing.
  const full = Math.min(accesses, bytes / side.accessBytes / simdWidth);
  return {
    bytes,
    run,
    reach: tileReach(side, stage.sizes),
    alignment: gcd(side.alignment, run),
    interleaved: side.strides[LINE] === side.accessBytes && lines < side.evenLines && run > lines * side.accessBytes,
    accesses,
    cacheLines: full * access.cacheLines,
    sectors: full * access.sectors,
  };
}

function repeated(transfer: Transfer, times: number): Transfer {
  if (times === 1) return transfer;
  const { bytes, accesses, cacheLines, sectors } = transfer;
  return {
    ...transfer,
    bytes: bytes * times,
    accesses: accesses * times,
    cacheLines: cacheLines * times,
    sectors: sectors * times,
  };
}

/**
 * A direct convolution that reads memory loads the same bytes many times, through the cache. A warp finds each weight in
 * one sector.
 */
function withWindowLoads(
  once: Transfer,
  { samples, taps }: NonNullable<StageProfile["windowLoads"]>,
  items: number,
  readsMemory: boolean,
): Transfer {
  const touched = (units: number): number =>
    items * taps + (readsMemory ? items * samples * Math.max(1, units / once.accesses || 1) : units);
  return {
    ...once,
    accesses: touched(once.accesses),
    cacheLines: touched(once.cacheLines),
    sectors: touched(once.sectors),
  };
}

/** Where a stage has few items in each row of its tile, a warp reads an array as slowly as if it did so many more times. */
function strayRows({ counts, sizes, items }: StageProfile, row: string, { simdWidth, memory }: DeviceModel): number {
  const valuesInLine = memory.cacheLineBytes / COMPLEX_BYTES;
  const cacheLines = (Math.min(simdWidth, items) / counts[row]) * Math.min(1, sizes[row] / valuesInLine);
  return Math.max(0, (cacheLines * valuesInLine) / simdWidth - 1);
}

/** Planning spends more time here than anywhere else, so the loop makes no arrays. */
export function countTile(
  stages: StageProfile[],
  geometry: Geometry,
  traffic: PassTraffic,
  machine: Machine,
): TileCounts {
  const { device, limits, double, realWords: wordsPerPart } = machine;
  const { lines, threadsPerLine, lanes } = geometry;
  const { banks } = device.workgroupMemory;
  const warps = Math.ceil((lines * threadsPerLine) / device.simdWidth);
  const capacity = exchangeCapacity(limits, double, lines);
  // The third limbs go through the same array as the others, in a round of their own.
  const [hasLimbs, slotWords] = [wordsPerPart === 3, double ? 2 : 1];
  const last = stages.length - 1;
  const storing = stages.findLastIndex(({ stores }) => stores);
  const tilesInRow = Math.ceil(traffic.rowLines / lines);
  const alignToRows =
    traffic.rowLines < traffic.lineCount &&
    (isPadded(traffic.load) || isPadded(traffic.store)) &&
    traffic.rowLines % lines !== 0 &&
    tilesInRow * lines <= MOST_IDLE * traffic.rowLines;
  const from = alignToRows ? alignedToRows(traffic.load) : traffic.load;
  const to = alignToRows ? alignedToRows(traffic.store) : traffic.store;
  const counts: TileCounts = {
    tiles: alignToRows
      ? (tilesInRow * traffic.lineCount) / traffic.rowLines
      : Math.ceil(traffic.lineCount / traffic.turns / lines) * traffic.turns,
    turns: traffic.turns,
    alignToRows,
    warps,
    double,
    limbs: hasLimbs,
    words: 0,
    earlyLoads: 0,
    windowWords: 0,
    redistributed: 0,
    keptWords: 0,
    pairedValues: 0,
    loopWords: 0,
    reloadTwiddles: false,
    startsLate: stages[0].values > stages[last].values && stages[last].values > 2,
    loadsTwice: stages[0].items > threadsPerLine && stages[0].items % threadsPerLine !== 0,
    straddlesWarps:
      lines > 1 &&
      lanes[0][0] !== LINE &&
      gcd(threadsPerLine, device.simdWidth) < Math.min(threadsPerLine, device.simdWidth),
    branches: 0,
    inPlace: traffic.inPlace,
    workgroupBytes: 0,
    barriers: 0,
    arithmetic: 0,
    multiplies: 0,
    borderChecks: 0,
    indexing: 0,
    sharedAccesses: 0,
    scatteredAccesses: 0,
    oddAccesses: 0,
    maskedAccesses: 0,
    tableReads: 0,
    factorReads: 0,
    factorBytes: 0,
    load: repeated(transferOf(from, stages[0], stages[0].partsIn, lanes[0], geometry), traffic.loads),
    store: repeated(
      transferOf(to, stages[storing], stages[storing].partsOut, lanes[storing], geometry),
      traffic.stores * (to.atomic ? 2 : 1),
    ),
  };
  for (const { windowLoads, items, loads } of stages)
    if (windowLoads)
      counts.load = withWindowLoads(counts.load, windowLoads, warps * Math.ceil(items / threadsPerLine), loads);
  counts.arithmetic += counts.load.accesses * from.conversion + counts.store.accesses * to.conversion;
  const unhalved = geometry.halveExchanges
    ? HALVED_SHARE *
      stages.reduce((most, { exchanged }, place) => (place > 0 ? Math.max(most, exchanged) : most), -Infinity)
    : Infinity;
  let written = 0;
  let crossedLines = false;
  let keptReads = 0;
  for (let place = 0; place <= last; place++) {
    const stage = stages[place];
    const rounds = Math.ceil(stage.items / threadsPerLine);
    const items = warps * rounds;
    const held = rounds * stage.values;
    const across = lanes[place][0] === LINE;
    const crossesLines = stageCrossesLines(stage, lanes[place], geometry);
    counts.words = Math.max(counts.words, (held * stage.partsOut + stage.waiting / threadsPerLine) * wordsPerPart);
    const { twiddles } = stage;
    const shares = threadsPerLine % twiddles.period === 0;
    const spared = (rounds - 1) * (shares ? twiddles.reads : twiddles.lineReads);
    const tableReads = rounds * stage.tableReads - spared;
    const { samples = 0, taps = 0 } = stage.windowLoads ?? {};
    counts.windowWords += (samples + taps) * stage.partsOut * wordsPerPart;
    counts.earlyLoads = Math.max(counts.earlyLoads, tableReads * wordsPerPart);
    if (stage.paired) counts.pairedValues += held;
    if (traffic.turns > 1) counts.loopWords += tableReads * wordsPerPart;
    if (stage.values <= 2) counts.redistributed = Math.max(counts.redistributed, held);
    if (stage.items % threadsPerLine !== 0) counts.branches++;
    counts.arithmetic += items * stage.arithmetic - (shares ? (items - warps) * twiddles.arithmetic : 0);
    counts.multiplies += items * stage.multiplies;
    counts.borderChecks += items * stage.borderChecks;
    const readsOfWarps = warps * (across && lines >= BROADCAST_LINES ? 0.5 : 1);
    const rereads = stage.returning ? rounds * stage.rereads - spared : 0;
    const strayReads = across || stage.arrayReads === 0 ? 0 : strayRows(stage, lanes[place][0], device);
    counts.tableReads += readsOfWarps * (tableReads + rounds * stage.arrayReads * strayReads);
    keptReads += readsOfWarps * rereads;
    counts.keptWords += rereads * 2 * wordsPerPart;
    counts.factorReads += items * stage.factorReads;
    counts.factorBytes += stage.factorBytes * wordsPerPart;
    counts.indexing += items * ((crossesLines ? 2 : 0) + (isPowerOfTwo(stage.items) ? 0.25 : 1));

    const changesHands = !stage.loads && !stage.inRegisters && (threadsPerLine > 1 || crossesLines || crossedLines);
    if (changesHands || stage.resident) {
      const before = stages[place - 1];
      const size = lines * stage.exchanged;
      // Rows of a round length need padding to miss each other's banks, unless the lanes run across many lines.
      const inColumns = across && lanes[place - 1][0] === LINE && lines % (banks / slotWords) === 0;
      const padded = size * (inColumns || size % (4 * banks) !== 0 ? 1 : BANK_PADDING);
      const turns = Math.ceil(padded / capacity) * (stage.exchanged > unhalved ? 2 : 1);
      const parts = Math.min(before.partsOut, stage.partsIn);
      const writes = warps * written * parts * wordsPerPart;
      const reads = warps * Math.max(held, rounds * samples) * parts * wordsPerPart;
      counts.sharedAccesses += writes + reads;
      counts.workgroupBytes = Math.max(counts.workgroupBytes, (padded * 4 * slotWords) / turns);
      // A barrier before and after the writes of each round. The very first has no earlier reads to wait for.
      counts.barriers +=
        2 * (stage.exchangedParts + Number(hasLimbs)) * turns - (counts.barriers === 0 && traffic.turns === 1 ? 1 : 0);
      counts.maskedAccesses += (turns - 1) * writes;
      const linesAcross = across ? Math.min(lines, banks) : 1;
      if (!isPowerOfTwo(size) && linesAcross < banks) counts.oddAccesses += writes;
      if (stage.scattered || before.scattered)
        counts.scatteredAccesses += reads * (1 - Math.log2(linesAcross) / Math.log2(banks));
    }
    for (const radix of stage.lineFolds > 0 ? foldLevels(threadsPerLine) : []) {
      counts.arithmetic += warps * radix * stage.lineFolds;
      counts.sharedAccesses += warps * (radix + 1);
      counts.barriers += counts.barriers === 0 ? 1 : 2;
    }
    written = held;
    crossedLines = crossesLines;
  }
  // A lone invocation keeps its exponents in registers.
  const exponentArrays =
    lines * threadsPerLine > 1 ? stages.reduce((total, stage) => total + stage.normalizations, 0) : 0;
  counts.barriers += exponentArrays;
  counts.workgroupBytes += exponentArrays * exponentBytes(lines);
  if (counts.keptWords > 0 && shouldReloadTwiddles(counts, device))
    Object.assign(counts, { keptWords: 0, reloadTwiddles: true });
  else counts.tableReads -= keptReads;
  return counts;
}
