/** The candidate tiles for one pass: radices, staging, lanes and workgroup, each with the cost model's time. */

import { productOf } from "../../math/number-theory.ts";
import { sizeForCost } from "../../math/sizes.ts";
import type { Chain, Pass, PassTactics } from "../../recipe/pass.ts";
import { type Shape, shapeAfter, turnsIn } from "../../recipe/shape.ts";
import {
  type Collect,
  type Dim,
  isField,
  isReduction,
  isWindowSum,
  LINE,
  type Memory,
  type Stage,
  type Step,
} from "../../recipe/steps.ts";
import { bytesMoved, elementBytes, fillsWords, traceStrides } from "../../recipe/strides.ts";
import type { TileCounts } from "../cost/counts.ts";
import { type Geometry, stageCrossesLines } from "../cost/geometry.ts";
import {
  exchangeAllowance,
  isLimitedByMemory,
  shouldPrefetchOperands,
  shouldPreloadTables,
} from "../cost/occupancy.ts";
import { profileStages, type ScheduledStep } from "../cost/profile.ts";
import type { StageProfile } from "../cost/stage-work.ts";
import { countTile, type PassTraffic } from "../cost/tile-counts.ts";
import { evictsTables, mostWorkgroupsFor, priceOf, timeOf } from "../cost/time.ts";
import { type MemoryAccess, memoryAccessOf } from "../cost/traffic.ts";
import type { Machine } from "../machine.ts";
import { stepsOf, streamedBytes, type UntiledChain, type UntiledPass } from "../passes/untiled-pass.ts";
import { fitOrders } from "./coprime.ts";
import { channelsOf, laneOrders, orderLines } from "./lanes.ts";
import { withLineFolds } from "./line-folds.ts";
import type { RadixSchedule } from "./radices.ts";
import {
  type DftGroup,
  groupDfts,
  REDISTRIBUTE,
  signatureOf,
  stagesOf,
  withButterfliesPaired,
  withValuesHeld,
} from "./stages.ts";
import { canRun, type TileLines, workgroupsFor } from "./workgroups.ts";

export interface TiledPass {
  pass: Pass;
  microseconds: number;
}

export interface CostedPass extends TiledPass {
  counts: TileCounts;
}

/** A pass whose radices are chosen, but not yet its lanes or its workgroup. */
export interface StagedPass {
  chains: Chain<ScheduledStep>[];
  stages: StageProfile[];
  load: MemoryAccess;
  store: MemoryAccess;
}

/** Building a pass costs more than estimating it, so only the winners are built. */
export interface TileCandidate {
  microseconds: number;
  price: number;
  counts: TileCounts;
  build: () => CostedPass;
}

/** By the signature of each group of transforms. */
export type RadixSchedules = ReadonlyMap<string, RadixSchedule>;

/** Whether the load and the store go through workgroup memory, to reach global memory in its own order. */
export type Staging = readonly [load: boolean, store: boolean];

export const STAGINGS: Staging[] = [
  [false, false],
  [true, false],
  [false, true],
  [true, true],
];

/** The steps that a staged load comes after: they may read anywhere, and read other arrays. */
const readsMemory = (step: ScheduledStep): boolean =>
  ["gather", "reshape", "hook", "expression"].includes(step.kind) || isReduction(step);
const relabels = ({ kind }: ScheduledStep): boolean =>
  kind === "scatter" || kind === "reshape" || kind === "accumulate";

/** The tactics that change which stages there are. */
export type SpaceTactics = Partial<Pick<PassTactics, "holdChannels" | "pairButterflies">>;

/** Whether the load that stands for all, and the store that does, are of one buffer. */
export function worksInPlace({ chains }: { chains: readonly Pick<Chain, "source" | "sink">[] }): boolean {
  const sink = chains.findLast((chain) => !isField(chain.sink))?.sink as Memory;
  return (chains[0].source as Memory).buffer === sink.buffer;
}

export class TileSpace {
  /** The dimension of interleaved channels, if there is one that a tile could hold whole. */
  readonly channels?: string;
  /** The same, if they are integer samples that fill the sink's words. Stored one by one, they would take atomics. */
  readonly packedChannels?: Collect;
  readonly #holdChannels: boolean;
  readonly #pairButterflies: boolean;
  readonly #chains: UntiledChain[];
  readonly #bodies: ReturnType<typeof groupDfts>[];
  readonly #machine: Machine;
  /** The chain whose load stands for all, and the one whose store does. */
  readonly #ends: Record<"load" | "store", { chain: number; memory: Memory; times: number }>;
  readonly #inPlace: boolean;
  readonly #lineDims: Dim[];
  readonly #lineCount: number;
  readonly #turns: number;
  readonly #sides = new Map<string, MemoryAccess>();

  constructor(
    untiled: UntiledPass,
    machine: Machine,
    { holdChannels = false, pairButterflies = false }: SpaceTactics = {},
  ) {
    const { chains, lines } = untiled;
    const storing = chains.findLastIndex(({ sink }) => !isField(sink));
    const [source, sink] = [chains[0].source, chains[storing].sink] as Memory[];
    const { loaded, stored } = streamedBytes(untiled, machine.entries);
    const timesOf = (memory: Memory, bytes: number): number => bytes / bytesMoved(memory, machine.entries) || 1;
    this.#chains = chains;
    this.#bodies = chains.map(({ body }) => groupDfts(body));
    this.#machine = machine;
    this.#pairButterflies = pairButterflies;
    this.#ends = {
      load: { chain: 0, memory: source, times: source.absent ? 1 : timesOf(source, loaded) },
      store: { chain: storing, memory: sink, times: timesOf(sink, stored) },
    };
    this.#inPlace = worksInPlace(untiled);
    const traces = [
      traceStrides(source, chains[0].before, "gather"),
      traceStrides(sink, chains[storing].after.toReversed(), "scatter"),
    ];
    const sides = traces.map(({ strides }) =>
      Object.fromEntries(Object.entries(strides).map(([name, stride]) => [name, sizeForCost(stride)])),
    );
    const start = chains[0].before.reduce(shapeAfter, source.dims as Shape);
    const mixed = start.filter(({ name, size }) => size !== 1 && !lines.some((line) => line.name === name));
    const turns = turnsIn(chains.flatMap(stepsOf));
    const parallel = lines.filter(({ name }) => name !== turns?.name);
    const lineDims = orderLines(parallel, sides, new Set(mixed.map(({ name }) => name)));
    const ends = [source, sink].map((memory, side) => ({ strides: sides[side], bytes: elementBytes(memory) }));
    // In f64 a line has one exponent, which channels must not share.
    if (!machine.double) this.channels = channelsOf(lineDims, ends, machine.device.memory.burstBytes);
    // Without transforms, a tile can hold channels even where its lines would run on across them.
    const [fastest] = lineDims.filter(({ size }) => size !== 1);
    const mayHold = fastest && !machine.double && (fastest.name === this.channels || chains[0].body.length === 0);
    if (mayHold && chains.length === 1 && !turns && fillsWords(sink, fastest, sides[1][fastest.name])) {
      this.channels = fastest.name;
      this.packedChannels = { kind: "collect", dim: fastest.name, size: fastest.size as number };
    }
    this.#holdChannels = holdChannels && this.channels !== undefined;
    this.#lineDims = lineDims.filter(({ name }) => !holdChannels || name !== this.channels).concat(turns ?? []);
    this.#turns = turns?.size ?? 1;
    this.#lineCount = productOf(this.#lineDims.map(({ size }) => sizeForCost(size, machine.entries)));
  }

  get groups(): DftGroup[] {
    return this.#bodies.flatMap((body) => body.filter((entry) => Array.isArray(entry)));
  }

  /** In the whole pass, less those that a workgroup takes in turn. */
  get parallelLines(): number {
    return this.#lineCount / this.#turns;
  }

  /** Fastest first. */
  get lineDims(): Dim[] {
    return this.#lineDims;
  }

  get turns(): number {
    return this.#turns;
  }

  /** The steps on one side depend only on whether it is staged. */
  #side(side: "load" | "store", staged: boolean, chains: Chain<ScheduledStep>[]): MemoryAccess {
    let found = this.#sides.get(side + staged);
    if (!found) {
      const { chain, memory } = this.#ends[side];
      const { steps } = chains[chain];
      const inwards = (side === "load" ? steps : steps.toReversed()) as Step[];
      const firstStage = inwards.findIndex(({ kind }) => kind === "stage");
      const trace = traceStrides(
        memory,
        firstStage < 0 ? inwards : inwards.slice(0, firstStage),
        side === "load" ? "gather" : "scatter",
      );
      found = memoryAccessOf(memory, trace, this.#lineDims, this.#lineCount, this.#machine);
      this.#sides.set(side + staged, found);
    }
    return found;
  }

  #scheduled(place: number, schedules: RadixSchedules, [stagesLoad, stagesStore]: Staging): Chain<ScheduledStep> {
    const { source, sink } = this.#chains[place];
    let [before, after] = [this.#chains[place].before, this.#chains[place].after] as ScheduledStep[][];
    const separate = this.#bodies[place].flatMap((entry): ScheduledStep[] => {
      if (Array.isArray(entry)) return stagesOf(entry, schedules.get(signatureOf(entry)) ?? []);
      return [entry.kind === "realPostprocess" ? { kind: "stage", operations: [entry] } : entry];
    });
    const body = this.#pairButterflies ? withButterfliesPaired(separate) : separate;
    // Staging lies as near to memory as it can: there f64 is not yet scaled, and an expression may have halved the data.
    if (stagesLoad && body.length > 0 && !isField(source))
      before = before.toSpliced(before.findLastIndex(readsMemory) + 1, 0, REDISTRIBUTE);
    const collects = this.#holdChannels ? this.packedChannels : undefined;
    const storing: ScheduledStep = collects ? { kind: "stage", operations: [collects] } : REDISTRIBUTE;
    if (collects || (stagesStore && body.length > 0 && !isField(sink)))
      after = after.toSpliced(after.some(relabels) ? after.findIndex(relabels) : after.length, 0, storing);
    const packsReals = this.#chains.some(({ body }) => body.some(({ kind }) => kind === "realPostprocess"));
    const all = [...before, ...body, ...after];
    const steps = all.some(({ kind }) => kind === "fold")
      ? withLineFolds(all, source, this.#lineDims, packsReals)
      : all;
    const needsHeld = (step: ScheduledStep): boolean =>
      step.kind === "restoreExponent" ||
      step.kind === "accumulate" ||
      step.kind === "foldLine" ||
      (step.kind === "reshape" && after.indexOf(step) > after.findIndex(isWindowSum)) ||
      (step.kind === "filterbank" && !this.#lineDims.some(({ name }) => name === step.dim));
    return { source, steps: withValuesHeld(steps, isField(source), needsHeld), sink };
  }

  staged(schedules: RadixSchedules, staging: Staging): StagedPass {
    const chains = this.#chains.map((_, place) => this.#scheduled(place, schedules, staging));
    const { double, device } = this.#machine;
    const stages = profileStages(chains, this.#lineDims, double && !device.processor);
    const [load, store] = [this.#side("load", staging[0], chains), this.#side("store", staging[1], chains)];
    return { chains, stages, load, store };
  }

  /** One for each promising workgroup and order of lanes, or only for the workgroup that is given. */
  candidates(schedules: RadixSchedules, staging: Staging, given?: Omit<Geometry, "lanes">): TileCandidate[] {
    const { device } = this.#machine;
    const { chains, stages, load, store } = this.staged(schedules, staging);
    const orders = laneOrders(stages, load, store);
    const row = this.#lineDims.find(({ size }) => size !== 1)?.size;
    const traffic: PassTraffic = {
      load,
      store,
      lineCount: this.#lineCount,
      turns: this.#turns,
      rowLines: typeof row === "number" ? row : this.#lineCount,
      loads: this.#ends.load.times,
      stores: this.#ends.store.times,
      inPlace: this.#inPlace,
    };
    const tile: TileLines = {
      count: this.parallelLines,
      across: orders[0].some(([fastest]) => fastest === LINE),
      resident: stages.some(({ resident }) => resident),
    };
    // Columns wait for memory and for registers, so pairs of butterflies only slow them.
    if (this.#pairButterflies && tile.across && !given) return [];
    const workgroups = given
      ? [given].filter((workgroup) => canRun(stages, tile, workgroup, this.#machine))
      : workgroupsFor(stages, tile, this.#machine);
    const candidates: TileCandidate[] = [];
    const add = (geometry: Geometry): TileCounts => {
      const counts = countTile(stages, geometry, traffic, this.#machine);
      const microseconds = timeOf(counts, device);
      const build = (): CostedPass => ({ pass: this.#pass(chains, stages, geometry, counts), counts, microseconds });
      candidates.push({ microseconds, price: priceOf(counts, device, microseconds), counts, build });
      return counts;
    };
    for (const { lines, threadsPerLine } of workgroups)
      for (const lanes of orders) {
        const counts = add({ lines, threadsPerLine, halveExchanges: given?.halveExchanges ?? false, lanes });
        const halvingMayPay = !given && !tile.resident && (device.serialZeroing || isLimitedByMemory(counts, device));
        if (halvingMayPay) add({ lines, threadsPerLine, halveExchanges: true, lanes });
      }
    return candidates;
  }

  /** The pass's chains, with the lanes of each stage. */
  distributed(
    scheduled: Chain<ScheduledStep>[],
    distributions: Pick<Stage, "lanes" | "crossesLines">[],
  ): Pick<Pass, "chains" | "lineDims"> {
    let stage = 0;
    const chains = scheduled.map(({ source, steps, sink }) => {
      const distributed = steps.map(
        (step): Step => (step.kind === "stage" ? { ...step, ...distributions[stage++] } : step),
      );
      return { source, steps: fitOrders(distributed), sink };
    });
    return { chains, lineDims: this.#lineDims };
  }

  #pass(scheduled: Chain<ScheduledStep>[], stages: StageProfile[], geometry: Geometry, counts: TileCounts): Pass {
    const { device, entries } = this.#machine;
    const distributions = geometry.lanes.map((lanes, place) => ({
      lanes,
      crossesLines: stageCrossesLines(stages[place], lanes, geometry),
    }));
    const { lines, threadsPerLine, halveExchanges } = geometry;
    const mostWorkgroups = mostWorkgroupsFor(counts, device);
    return {
      ...this.distributed(scheduled, distributions),
      linesPerTile: lines,
      threadsPerLine,
      tactics: {
        alignToRows: counts.alignToRows,
        interleaveEntries: evictsTables(counts, device, entries),
        halveExchanges,
        holdChannels: this.#holdChannels,
        pairButterflies: this.#pairButterflies,
        reloadTwiddles: counts.reloadTwiddles,
        prefetchOperands: shouldPrefetchOperands(counts, device),
        preloadTables: shouldPreloadTables(counts, device),
        exchangeBytes: exchangeAllowance(counts, device, halveExchanges),
        ...(mostWorkgroups && { mostWorkgroups }),
      },
    };
  }
}
