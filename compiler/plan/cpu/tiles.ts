/**
 * Tiles for a CPU. An invocation has one work item of each stage, and the printer loops over as many as the stage has.
 * What is left to choose is where the lanes run, the radices that suit that, and the lines in a tile.
 */
import { productOf } from "../../math/number-theory.ts";
import type { Processor } from "../../recipe/device-model.ts";
import type { PassTactics } from "../../recipe/pass.ts";
import { planeOrder } from "../../recipe/planes.ts";
import { LINE, type Stage } from "../../recipe/steps.ts";
import type { MemoryAccess } from "../cost/traffic.ts";
import type { Machine } from "../machine.ts";
import { streamedBytes, type UntiledPass } from "../passes/untiled-pass.ts";
import { lanesFor } from "../tiles/lanes.ts";
import { type StagedPass, type TiledPass, TileSpace } from "../tiles/space.ts";
import { signatureOf } from "../tiles/stages.ts";
import { scheduleFor } from "./radices.ts";
import { lanesIn, type Side, stageCycles, trafficCycles } from "./stage-cost.ts";

/** They all answer to a GPU's registers, workgroup memory and latencies. */
const NO_TACTICS: PassTactics = {
  alignToRows: false,
  interleaveEntries: false,
  halveExchanges: false,
  holdChannels: false,
  pairButterflies: false,
  reloadTwiddles: false,
  prefetchOperands: false,
  preloadTables: false,
  exchangeBytes: 0,
};

/** A tile should have so many values, to repay the calls of its phases. */
const LEAST_TILE = 256;
/** Where the lanes run along the lines, a second line costs every phase a guard against a last tile that lacks it. */
const LEAST_TILE_ALONG = 64;
const CALL_CYCLES = 12;
/** A tile of columns takes so many cache lines of each row, if it then still fits this share of the second-level cache. */
const ROW_CACHE_LINES = 4;
const CACHE_SHARE = 1 / 2;
/** How much longer memory takes where a tile's runs are short, as the processor cannot fetch ahead. */
const SHORT_RUNS = 3;
const MUCH_SMALLER = 16;
/** How much longer rows take with one in each lane, as the processor fetches ahead in several places. */
const ROWS_SIDE_BY_SIDE = 1.1;

/** Whether the lanes run across the lines: in the first stage, in those between, and in the last. */
type Crossing = [first: boolean, middle: boolean, last: boolean];

const isAcross = ([fastest]: string[]): boolean => fastest === LINE;

function lanesOf(side: MemoryAccess, sizes: Record<string, number>, across: boolean): string[] {
  const dims = lanesFor(side, Object.keys(sizes)).filter((name) => name !== LINE);
  const live = [...dims.filter((name) => sizes[name] > 1), ...dims.filter((name) => sizes[name] === 1)];
  return across || live.every((name) => sizes[name] === 1) ? [LINE, ...live] : [...live, LINE];
}

function sideOf({ strides, accessBytes, complex, planes }: MemoryAccess, sizes: Record<string, number>): Side {
  const names = [...Object.keys(sizes).filter((name) => sizes[name] > 1), LINE];
  // A pair of reals counts as one value.
  const fastest = names.find((name) => strides[name] > 0 && strides[name] <= (complex ? 1 : 2) * accessBytes);
  return { fastest, interleaved: complex ? planes === 1 : strides[fastest ?? LINE] > accessBytes };
}

class CpuTiler {
  readonly #untiled: UntiledPass;
  readonly #machine: Machine;
  readonly #processor: Processor;
  readonly #space: TileSpace;
  readonly #width: number;
  readonly #valueBytes: number;

  constructor(untiled: UntiledPass, machine: Machine) {
    this.#untiled = untiled;
    this.#machine = machine;
    this.#processor = machine.device.processor as Processor;
    this.#space = new TileSpace(untiled, machine);
    this.#width = lanesIn(this.#processor, machine.double);
    this.#valueBytes = machine.double ? 16 : 8;
  }

  /** With radices for lanes that run along these dimensions. */
  #staged(along: string[]): StagedPass {
    const schedules = this.#space.groups.map(
      (group) => [signatureOf(group), scheduleFor(group, along, this.#processor, this.#machine.double)] as const,
    );
    return this.#space.staged(new Map(schedules), [false, false]);
  }

  /** As many as fill whole vectors, and leave the last tile nearly full. */
  #linesAcross(lineValues: number, areColumns: boolean): number {
    const count = this.#space.parallelLines;
    const forRows = areColumns ? (ROW_CACHE_LINES * this.#machine.device.memory.cacheLineBytes) / this.#valueBytes : 1;
    const fitting = (CACHE_SHARE * this.#processor.level2Bytes) / (lineValues * this.#valueBytes);
    const wanted =
      2 ** Math.floor(Math.log2(Math.max(this.#width, Math.min(forRows, fitting), LEAST_TILE / lineValues)));
    const even = count / Math.max(1, Math.round(count / wanted));
    return Math.min(count, this.#width * Math.ceil(even / this.#width));
  }

  #linesFor({ stages }: StagedPass, lanes: string[][], lineValues: number, areColumns: boolean): number {
    if (lanes.some(isAcross)) return this.#linesAcross(lineValues, areColumns);
    if (stages.some(({ mayCrossLines }) => !mayCrossLines)) return 1;
    return Math.min(this.#space.parallelLines, 2 ** Math.max(0, Math.floor(Math.log2(LEAST_TILE_ALONG / lineValues))));
  }

  /** What the arrays cost beyond the second-level cache. The runtime keeps a chunk of several entries within it. */
  #memoryCycles(ends: Side[], lines: number): number {
    const { entries } = this.#machine;
    const { level2Bytes, bytesPerClock } = this.#processor;
    const { loaded, stored } = streamedBytes(this.#untiled, entries);
    const missing = Math.max(0, 1 - (level2Bytes * entries) / (loaded + stored));
    const lineBytes = this.#machine.device.memory.cacheLineBytes;
    const slowdown = ({ fastest }: Side): number =>
      fastest && fastest !== LINE ? 1 : SHORT_RUNS * Math.max(1, lineBytes / (lines * this.#valueBytes));
    return (missing * (loaded * slowdown(ends[0]) + stored * slowdown(ends[1]))) / bytesPerClock.level3;
  }

  /** Without a store that a reduction has made much smaller than the load. */
  #bulkOf(ends: Side[]): Side[] {
    const { loaded, stored } = streamedBytes(this.#untiled, this.#machine.entries);
    return stored * MUCH_SMALLER < loaded ? ends.slice(0, 1) : ends;
  }

  #tiled(staged: StagedPass, [first, middle, last]: Crossing): TiledPass {
    const { chains, stages: profiles, load, store } = staged;
    const { double, device } = this.#machine;
    const space = this.#space;
    const end = profiles.length - 1;
    const lanes = profiles.map(({ sizes }, place) =>
      lanesOf(place === 0 ? load : store, sizes, place === 0 ? first : place === end ? last : middle),
    );
    const lineValues = Math.max(...profiles.map(({ sizes }) => productOf(Object.values(sizes))));
    const ends = [sideOf(load, profiles[0].sizes), sideOf(store, profiles[end].sizes)];
    const areColumns = this.#bulkOf(ends).some(({ fastest }) => (fastest ?? LINE) === LINE);
    const lines = this.#linesFor(staged, lanes, lineValues, areColumns);
    const stages = chains
      .flatMap(({ steps }) => steps.filter((step) => step.kind === "stage"))
      .map(
        (step, place): Stage => ({
          ...step,
          lanes: lanes[place],
          crossesLines: lines > 1 && !isAcross(lanes[place]) && profiles[place].mayCrossLines,
        }),
      );
    const exchangeBefore = (place: number): Side | undefined =>
      profiles[place].inRegisters
        ? undefined
        : { fastest: planeOrder(stages[place - 1], stages[place])[0], interleaved: false };
    const least = trafficCycles(lines * lineValues * this.#valueBytes, this.#processor);
    const tileCycles = profiles.reduce((total, profile, place) => {
      const reads = profile.loads || place === 0 ? ends[0] : exchangeBefore(place);
      const writes = profile.stores || place === end ? ends[1] : exchangeBefore(place + 1);
      const cycles = stageCycles({ ...stages[place], profile, lines, reads, writes }, this.#processor, double);
      return total + Math.max(cycles, end > 0 && reads ? least : 0) + CALL_CYCLES;
    }, 0);
    const tiles = Math.ceil(space.parallelLines / lines) * space.turns;
    const slowdown = !areColumns && lanes.some(isAcross) ? ROWS_SIDE_BY_SIDE : 1;
    return {
      pass: {
        ...space.distributed(chains, stages),
        linesPerTile: lines,
        threadsPerLine: Math.max(...profiles.map(({ items }) => items)),
        tactics: NO_TACTICS,
      },
      microseconds: (tiles * tileCycles * slowdown + this.#memoryCycles(ends, lines)) / device.clocksPerMicrosecond,
    };
  }

  /** The lanes of each end follow its memory or the other stages. */
  candidates(): TiledPass[] {
    const across = this.#staged([]);
    const ends = [across.load, across.store];
    const sizes = [across.stages[0].sizes, across.stages[across.stages.length - 1].sizes];
    const [loadsAcross, storesAcross] = ends.map((side, place) => sideOf(side, sizes[place]).fastest === LINE);
    const fastest = across.stages.map((stage) => lanesOf(across.store, stage.sizes, false)[0]);
    return [false, true].flatMap((middle) => {
      if (middle && this.#space.parallelLines === 1) return [];
      const staged = middle ? across : this.#staged(fastest);
      return [...new Set([middle, loadsAcross])].flatMap((first) =>
        [...new Set([middle, storesAcross])].map((last) => this.#tiled(staged, [first, middle, last])),
      );
    });
  }
}

/** The pass with each of its best `count` tiles, best first. */
export const planCpuPass = (untiled: UntiledPass, machine: Machine, count = 1): TiledPass[] =>
  new CpuTiler(untiled, machine)
    .candidates()
    .sort((a, b) => a.microseconds - b.microseconds)
    .slice(0, count);
