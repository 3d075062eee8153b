/** The clock cycles of a whole pass on a CPU: those of its stages, and of its arrays beyond the second-level cache. */
import { productOf } from "../../math/number-theory.ts";
import type { DeviceModel, Processor } from "../../recipe/device-model.ts";
import { type Pass, stagesIn, stepsIn } from "../../recipe/pass.ts";
import { planeOrder } from "../../recipe/planes.ts";
import { type Dim, LINE } from "../../recipe/steps.ts";
import type { StageProfile } from "../cost/stage-work.ts";
import type { MemoryAccess } from "../cost/traffic.ts";
import type { Machine } from "../machine.ts";
import { lanesIn, type Side, stageCycles, trafficCycles } from "./stage-cost.ts";

const CALL_CYCLES = 12;
/** How much longer memory takes where a tile's runs are short, as the processor cannot fetch ahead. */
const SHORT_RUNS = 3;
/** How much longer rows take with one in each lane, as the processor fetches ahead in several places. */
const ROWS_SIDE_BY_SIDE = 1.1;
/** How much longer a pass takes if each lane cuts a block of its own, or half a spectrum lies in mirrored columns. */
const AWKWARD_MAPS = 1.25;
/** Rows that lie a multiple of so many bytes apart evict each other, and a stage that has many takes so much longer. */
const CONFLICTS = { bytes: 1024, slowdown: 3 };

/** The load or the store of a pass. */
export interface End extends Side {
  /** From one value of a line to the nearest, and from one line to the next, in bytes. */
  pitch: number;
  linePitch: number;
  /** Whether each value of a line has a cache line of its own. Those of a few interleaved channels do not. */
  isColumn: boolean;
}

export function endOf(access: MemoryAccess, sizes: Record<string, number>, { memory }: DeviceModel): End {
  const { strides, accessBytes, complex, planes } = access;
  const inTile = Object.keys(sizes).filter((name) => sizes[name] > 1);
  // A pair of reals counts as one value.
  const isNeighbour = (name: string): boolean => strides[name] > 0 && strides[name] <= (complex ? 1 : 2) * accessBytes;
  const fastest = [...inTile, LINE].find(isNeighbour);
  const interleaved = complex ? planes === 1 : strides[fastest ?? LINE] > accessBytes;
  const pitch = Math.min(...inTile.map((name) => strides[name] || Number.POSITIVE_INFINITY));
  return { fastest, interleaved, pitch, linePitch: strides[LINE], isColumn: pitch >= memory.cacheLineBytes };
}

export const isAcross = ([fastest]: string[]): boolean => fastest === LINE;

/** Whether the fastest dimension of the lines is too short to fill a vector. */
export function hasShortRuns(lineDims: Dim[], width: number): boolean {
  const run = lineDims.find(({ size }) => size !== 1)?.size;
  return typeof run === "number" && run < width;
}

export const valueBytesOf = ({ double }: Machine): number => (double ? 16 : 8);

export const lineValuesOf = (profiles: StageProfile[]): number =>
  Math.max(...profiles.map(({ sizes }) => productOf(Object.values(sizes))));

export interface PlacedPass {
  pass: Pass;
  profiles: StageProfile[];
  ends: End[];
  /** Whether an end that moves much of the data is one of columns. */
  hasColumns: boolean;
  tiles: number;
  bytes: { loaded: number; stored: number };
}

function tileCycles({ pass, profiles, ends, hasColumns }: PlacedPass, machine: Machine): number {
  const { double } = machine;
  const processor = machine.device.processor as Processor;
  const { linesPerTile: lines } = pass;
  const stages = stagesIn(pass);
  const last = stages.length - 1;
  const exchangeBefore = (place: number): Side | undefined =>
    profiles[place].inRegisters
      ? undefined
      : { fastest: planeOrder(stages[place - 1], stages[place])[0], interleaved: false };
  const sum = stepsIn(pass).find((step) => step.kind === "fold" && step.window !== undefined);
  const taps = last === 0 && sum?.kind === "fold" ? (sum.over.size as number) : undefined;
  // A chain that is broadcast later moves only its own values.
  const leastFor = (profile: StageProfile): number =>
    last > 0 ? trafficCycles(lines * lineValuesOf([profile]) * valueBytesOf(machine), processor) : 0;
  const hasManyRows = hasColumns && last > 0 && lines > 2 * lanesIn(processor, double);
  const conflicts = ({ isColumn, linePitch }: End): boolean => !isColumn && linePitch % CONFLICTS.bytes === 0;
  return profiles.reduce((total, profile, place) => {
    const reads = profile.loads || place === 0 ? ends[0] : exchangeBefore(place);
    const writes = profile.stores || place === last ? ends[1] : exchangeBefore(place + 1);
    const cycles = stageCycles({ ...stages[place], profile, lines, reads, writes, taps }, processor, double);
    const thrashes =
      hasManyRows &&
      isAcross(stages[place].lanes) &&
      ends.some((end) => [reads, writes].includes(end) && conflicts(end));
    return total + (thrashes ? CONFLICTS.slowdown : 1) * Math.max(cycles, reads ? leastFor(profile) : 0) + CALL_CYCLES;
  }, 0);
}

/** For what the counts of instructions do not see. */
function slowdownOf({ pass, hasColumns }: PlacedPass, { device, double }: Machine): number {
  const stages = stagesIn(pass);
  const maps = stepsIn(pass).flatMap((step) => ("map" in step ? step.map : []));
  const isLine = ({ name }: { name: string }): boolean => pass.lineDims.some((dim) => dim.name === name);
  const cutsBlocks = stages.length > 1 && maps.some(({ inner }) => inner.some(isLine) && !inner.every(isLine));
  const width = lanesIn(device.processor as Processor, double);
  const lanesLieApart =
    stages.some(({ lanes }) => isAcross(lanes)) && (!hasColumns || hasShortRuns(pass.lineDims, width));
  if ((lanesLieApart && cutsBlocks) || maps.some(({ kind }) => kind === "hermitian")) return AWKWARD_MAPS;
  return lanesLieApart ? ROWS_SIDE_BY_SIDE : 1;
}

/** The runtime keeps a chunk of several entries within the second-level cache. */
function memoryCycles({ pass, ends, bytes: { loaded, stored } }: PlacedPass, machine: Machine): number {
  const { entries, device } = machine;
  const { level2Bytes, bytesPerClock } = device.processor as Processor;
  const missing = Math.max(0, 1 - (level2Bytes * entries) / (loaded + stored));
  const usedBytes = pass.linesPerTile * valueBytesOf(machine);
  const slowdown = ({ isColumn, pitch }: End): number =>
    (isColumn ? SHORT_RUNS : 1) * Math.max(1, Math.min(pitch, device.memory.cacheLineBytes) / usedBytes);
  return (missing * (loaded * slowdown(ends[0]) + stored * slowdown(ends[1]))) / bytesPerClock.level3;
}

export const passCycles = (placed: PlacedPass, machine: Machine): number =>
  placed.tiles * tileCycles(placed, machine) * slowdownOf(placed, machine) + memoryCycles(placed, machine);
