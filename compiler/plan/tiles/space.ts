/** The candidate tiles for one pass: radices, staging, lanes and workgroup, each with the cost model's time. */

import { productOf } from "../../math/number-theory.ts";
import { type Shape, shapeAfter } from "../../recipe/shape.ts";
import { type Dim, isReduction, LINE, type Pass, type Step, type UntiledStep } from "../../recipe/steps.ts";
import { elementBytes, sizeForCost, traceStrides } from "../../recipe/strides.ts";
import type { TileCounts } from "../cost/counts.ts";
import { type Geometry, stageCrossesLines } from "../cost/geometry.ts";
import { exchangeAllowance, isLimitedByMemory, shouldPreloadTables } from "../cost/occupancy.ts";
import { profileStages, type ScheduledStep } from "../cost/profile.ts";
import type { StageProfile } from "../cost/stage-work.ts";
import { countTile, type PassTraffic } from "../cost/tile-counts.ts";
import { evictsTables, timeOf } from "../cost/time.ts";
import { type MemoryAccess, memoryAccessOf } from "../cost/traffic.ts";
import type { Machine } from "../machine.ts";
import { type PlacedPass, tileDims } from "../passes/buffers.ts";
import { endsOf } from "../passes/untiled-pass.ts";
import { fitOrders } from "./coprime.ts";
import { channelsOf, laneOrders, orderLines } from "./lanes.ts";
import type { RadixSchedule } from "./radices.ts";
import { type DftGroup, groupDfts, holdBeforeScatters, REDISTRIBUTE, signatureOf, stagesOf } from "./stages.ts";
import { canRun, type TileLines, workgroupsFor } from "./workgroups.ts";

export interface CostedPass {
  pass: Pass;
  counts: TileCounts;
  microseconds: number;
}

/** Building a pass costs more than estimating it, so only the winners are built. */
export interface TileCandidate {
  microseconds: number;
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

export class TileSpace {
  /** The dimension of interleaved channels, if there is one that a tile could hold whole. */
  readonly channels?: string;
  readonly #holdChannels: boolean;
  readonly #untiled: PlacedPass;
  readonly #machine: Machine;
  readonly #ends: ReturnType<typeof endsOf>;
  readonly #lineDims: Dim[];
  readonly #lineCount: number;
  readonly #body: ReturnType<typeof groupDfts>;
  readonly #sides = new Map<string, MemoryAccess>();

  constructor(untiled: PlacedPass, machine: Machine, holdChannels = false) {
    this.#untiled = untiled;
    this.#machine = machine;
    this.#ends = endsOf(untiled);
    this.#body = groupDfts(untiled.body);
    const inTile = tileDims(untiled);
    const start = this.#ends.before.reduce(shapeAfter, untiled.source.dims as Shape);
    const traces = [
      traceStrides(untiled.source, this.#ends.before, "gather"),
      traceStrides(untiled.sink, this.#ends.after.toReversed(), "scatter"),
    ];
    const sides = traces.map(({ strides }) =>
      Object.fromEntries(Object.entries(strides).map(([name, stride]) => [name, sizeForCost(stride)])),
    );
    const mixed = new Set([...inTile].filter((name) => start.some((dim) => dim.name === name && dim.size !== 1)));
    const lineDims = orderLines(
      start.filter(({ name }) => !inTile.has(name)).map(({ name, size }) => ({ name, size })),
      sides,
      mixed,
    );
    const ends = [untiled.source, untiled.sink].map((memory, side) => ({
      strides: sides[side],
      bytes: elementBytes(memory),
    }));
    // In f64 a line has one exponent, which channels must not share.
    if (!machine.double) this.channels = channelsOf(lineDims, ends, machine.device.memory.burstBytes);
    this.#holdChannels = holdChannels && this.channels !== undefined;
    this.#lineDims = lineDims.filter(({ name }) => !holdChannels || name !== this.channels);
    this.#lineCount = productOf(this.#lineDims.map(({ size }) => sizeForCost(size, machine.entries)));
  }

  get groups(): DftGroup[] {
    return this.#body.filter((entry) => Array.isArray(entry));
  }

  /** The steps on one side depend only on whether it is staged. */
  #side(side: "load" | "store", staged: boolean, steps: ScheduledStep[]): MemoryAccess {
    let found = this.#sides.get(side + staged);
    if (!found) {
      const inwards = (side === "load" ? steps : steps.toReversed()) as Step[];
      const memory = side === "load" ? this.#untiled.source : this.#untiled.sink;
      const trace = traceStrides(
        memory,
        inwards.slice(
          0,
          inwards.findIndex(({ kind }) => kind === "stage"),
        ),
        side === "load" ? "gather" : "scatter",
      );
      found = memoryAccessOf(memory, trace, this.#lineDims, this.#lineCount, this.#machine);
      this.#sides.set(side + staged, found);
    }
    return found;
  }

  #steps(schedules: RadixSchedules, [stagesLoad, stagesStore]: Staging): ScheduledStep[] {
    const plain = (steps: UntiledStep[]): ScheduledStep[] => steps as ScheduledStep[];
    const body = this.#body.flatMap((entry): ScheduledStep[] => {
      if (Array.isArray(entry)) return stagesOf(entry, schedules.get(signatureOf(entry)) ?? []);
      return [entry.kind === "realPostprocess" ? { kind: "stage", operations: [entry] } : entry];
    });
    // Staging lies as near to memory as it can: there f64 is not yet scaled, and `value` may have halved the data.
    const before = plain(this.#ends.before);
    const gathered = before.findLastIndex(
      (step) => step.kind === "gather" || step.kind === "hook" || isReduction(step),
    );
    const after = plain(this.#ends.after);
    const scatter = after.findIndex(({ kind }) => kind === "scatter");
    const staged = stagesStore ? after.toSpliced(scatter < 0 ? after.length : scatter, 0, REDISTRIBUTE) : after;
    return holdBeforeScatters([
      ...(stagesLoad ? before.toSpliced(gathered + 1, 0, REDISTRIBUTE) : before),
      ...body,
      ...staged,
    ]);
  }

  /** One for each promising workgroup and order of lanes, or only for the workgroup that is given. */
  candidates(schedules: RadixSchedules, staging: Staging, given?: Omit<Geometry, "lanes">): TileCandidate[] {
    const { device, double } = this.#machine;
    const { source, sink, epilogue } = this.#untiled;
    const steps = this.#steps(schedules, staging);
    const stages = profileStages(source, steps, this.#lineDims, double);
    const [load, store] = [this.#side("load", staging[0], steps), this.#side("store", staging[1], steps)];
    const orders = laneOrders(stages, load, store);
    const row = this.#lineDims.find(({ size }) => size !== 1)?.size;
    const traffic: PassTraffic = {
      load,
      store,
      lineCount: this.#lineCount,
      rowLines: typeof row === "number" ? row : this.#lineCount,
      inPlace: source.buffer === sink.buffer,
    };
    const tile: TileLines = {
      count: this.#lineCount,
      across: orders[0].some(([fastest]) => fastest === LINE),
      resident: epilogue?.some(({ kind }) => kind === "filterbank") === true,
    };
    const workgroups = given
      ? [given].filter((workgroup) => canRun(stages, tile, workgroup, this.#machine))
      : workgroupsFor(stages, tile, this.#machine);
    const candidates: TileCandidate[] = [];
    const add = (geometry: Geometry): TileCounts => {
      const counts = countTile(stages, geometry, traffic, this.#machine);
      const microseconds = timeOf(counts, device);
      const build = (): CostedPass => ({ pass: this.#pass(steps, stages, geometry, counts), counts, microseconds });
      candidates.push({ microseconds, counts, build });
      return counts;
    };
    for (const { lines, threadsPerLine } of workgroups)
      for (const lanes of orders) {
        const counts = add({ lines, threadsPerLine, halveExchanges: given?.halveExchanges ?? false, lanes });
        const halvingMayPay = !given && !tile.resident && isLimitedByMemory(counts, device);
        if (halvingMayPay) add({ lines, threadsPerLine, halveExchanges: true, lanes });
      }
    return candidates;
  }

  #pass(scheduled: ScheduledStep[], stages: StageProfile[], geometry: Geometry, counts: TileCounts): Pass {
    const { device, entries } = this.#machine;
    const distributions = geometry.lanes.map((lanes, place) => ({
      lanes,
      crossesLines: stageCrossesLines(stages[place], lanes, geometry),
    }));
    let stage = 0;
    const steps = scheduled.map(
      (step): Step => (step.kind === "stage" ? { ...step, ...distributions[stage++] } : step),
    );
    const { source, sink } = this.#untiled;
    const { lines, threadsPerLine, halveExchanges } = geometry;
    return {
      source,
      sink,
      steps: fitOrders(steps),
      lineDims: this.#lineDims,
      linesPerTile: lines,
      threadsPerLine,
      tactics: {
        alignToRows: counts.alignToRows,
        interleaveEntries: evictsTables(counts, device, entries),
        halveExchanges,
        holdChannels: this.#holdChannels,
        reloadTwiddles: counts.reloadTwiddles,
        preloadTables: shouldPreloadTables(counts, device),
        exchangeBytes: exchangeAllowance(counts, device, halveExchanges),
      },
    };
  }
}
