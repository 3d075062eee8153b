/**
 * Tiles for a CPU. An invocation has one work item of each stage, and the printer loops over as many as the stage has.
 * What is left to choose is where the lanes run, the radices that suit that, and the lines in a tile.
 */
import type { Processor } from "../../recipe/device-model.ts";
import type { PassTactics } from "../../recipe/pass.ts";
import { LINE } from "../../recipe/steps.ts";
import type { MemoryAccess } from "../cost/traffic.ts";
import type { Machine } from "../machine.ts";
import { streamedBytes, type UntiledPass } from "../passes/untiled-pass.ts";
import { lanesFor } from "../tiles/lanes.ts";
import { type StagedPass, type TiledPass, TileSpace } from "../tiles/space.ts";
import { signatureOf } from "../tiles/stages.ts";
import { type End, endOf, hasShortRuns, isAcross, lineValuesOf, passCycles, valueBytesOf } from "./pass-cost.ts";
import { scheduleFor } from "./radices.ts";
import { type RowTile, rowTileOf } from "./rows.ts";
import { lanesIn } from "./stage-cost.ts";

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
/** A tile of columns takes so many cache lines of each row, if it then still fits this share of the second-level cache. */
const ROW_CACHE_LINES = 4;
const CACHE_SHARE = 1 / 2;
/** A store that a reduction has made so many times smaller than the load has no say in the tile. */
const MUCH_SMALLER = 16;
/** A line that is only folded gives each invocation so many values, so that most of the fold stays in registers. */
const FOLDED_AT_ONCE = 16;

/** Whether the lanes run across the lines: in the first stage, in those between, and in the last. */
type Crossing = [first: boolean, middle: boolean, last: boolean];

function lanesOf(side: MemoryAccess, sizes: Record<string, number>, across: boolean): string[] {
  const dims = lanesFor(side, Object.keys(sizes)).filter((name) => name !== LINE);
  const live = [...dims.filter((name) => sizes[name] > 1), ...dims.filter((name) => sizes[name] === 1)];
  return across || live.every((name) => sizes[name] === 1) ? [LINE, ...live] : [...live, LINE];
}

class CpuTiler {
  readonly #bytes: ReturnType<typeof streamedBytes>;
  readonly #machine: Machine;
  readonly #processor: Processor;
  readonly #space: TileSpace;
  readonly #width: number;
  readonly #valueBytes: number;

  constructor(untiled: UntiledPass, machine: Machine) {
    this.#bytes = streamedBytes(untiled, machine.entries);
    this.#machine = machine;
    this.#processor = machine.device.processor as Processor;
    this.#space = new TileSpace(untiled, machine);
    this.#width = lanesIn(this.#processor, machine.double);
    this.#valueBytes = valueBytesOf(machine);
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

  #linesFor({ chains, stages }: StagedPass, lanes: string[][], hasColumns: boolean): RowTile {
    const lineValues = lineValuesOf(stages);
    if (stages.length === 1 && stages[0].items === 1 && isAcross(lanes[0])) {
      const hop = chains[0].steps.find((step) => step.kind === "overlapAdd")?.hop;
      return rowTileOf(this.#space.lineDims, { entries: this.#machine.entries, width: this.#width, hop });
    }
    if (lanes.some(isAcross)) return { lines: this.#linesAcross(lineValues, hasColumns) };
    if (stages.some(({ mayCrossLines }) => !mayCrossLines)) return { lines: 1 };
    const wanted = 2 ** Math.max(0, Math.floor(Math.log2(LEAST_TILE_ALONG / lineValues)));
    return { lines: Math.min(this.#space.parallelLines, wanted) };
  }

  #threadsFor({ chains, stages }: StagedPass): number {
    const items = Math.max(...stages.map((stage) => stage.items));
    const onlyFolds = stages.length === 1 && chains[0].steps.some(({ kind }) => kind === "foldLine");
    return onlyFolds ? Math.min(items, this.#width * Math.ceil(items / FOLDED_AT_ONCE / this.#width)) : items;
  }

  #endsOf({ load, store, stages }: StagedPass): End[] {
    const { device } = this.#machine;
    return [endOf(load, stages[0].sizes, device), endOf(store, stages[stages.length - 1].sizes, device)];
  }

  /** Two or three interleaved channels do not fill a vector, so lanes across them would each need an address. */
  #hasFewChannels(staged: StagedPass): boolean {
    const isLong = lineValuesOf(staged.stages) >= LEAST_TILE_ALONG;
    return (
      isLong &&
      hasShortRuns(this.#space.lineDims, this.#width) &&
      this.#endsOf(staged).some(({ fastest, isColumn }) => fastest === LINE && !isColumn)
    );
  }

  #tiled(staged: StagedPass, [first, middle, last]: Crossing): TiledPass {
    const { chains, stages: profiles, load, store } = staged;
    const [space, bytes] = [this.#space, this.#bytes];
    const lanes = profiles.map(({ sizes }, place) =>
      lanesOf(place === 0 ? load : store, sizes, place === 0 ? first : place === profiles.length - 1 ? last : middle),
    );
    const ends = this.#endsOf(staged);
    const hasColumns = ends[0].isColumn || (ends[1].isColumn && bytes.stored * MUCH_SMALLER >= bytes.loaded);
    const { lines, ...rows } = this.#linesFor(staged, lanes, hasColumns);
    const distributions = lanes.map((order, place) => ({
      lanes: order,
      crossesLines: lines > 1 && !isAcross(order) && profiles[place].mayCrossLines,
    }));
    const pass = {
      ...space.distributed(chains, distributions),
      linesPerTile: lines,
      threadsPerLine: this.#threadsFor(staged),
      tactics: { ...NO_TACTICS, ...rows },
    };
    const tiles = Math.ceil(space.parallelLines / lines) * space.turns;
    const cycles = passCycles({ pass, profiles, ends, hasColumns, tiles, bytes }, this.#machine);
    return { pass, microseconds: cycles / this.#machine.device.clocksPerMicrosecond };
  }

  /** The lanes of each end follow its memory or the other stages. */
  candidates(): TiledPass[] {
    const across = this.#staged([]);
    const [loadsAcross, storesAcross] = this.#endsOf(across).map(({ fastest }) => fastest === LINE);
    const fastest = across.stages.map((stage) => lanesOf(across.store, stage.sizes, false)[0]);
    if (this.#hasFewChannels(across)) return [this.#tiled(this.#staged(fastest), [false, false, false])];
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
