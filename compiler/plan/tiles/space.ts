/** The ways to run one draft: its radices, staging, lanes and workgroup, each with the cost model's time. */

import { productOf } from "../../math/number-theory.ts";
import { type Shape, shapeAfter } from "../../recipe/shape.ts";
import { type Dim, isReduction, LINE, type Pass, type Step, type UntiledStep } from "../../recipe/steps.ts";
import { elementBytes, sizeForCost, traceStrides } from "../../recipe/strides.ts";
import { allowanceOf, canPreload, lacksMemory } from "../cost/occupancy.ts";
import { profileStages } from "../cost/profile.ts";
import type { StageProfile } from "../cost/stage-work.ts";
import { countTile, type Geometry, type PassTraffic, type TileCounts } from "../cost/tile-counts.ts";
import { evictsTables, timeOf } from "../cost/time.ts";
import { type MemoryAccess, memoryAccessOf } from "../cost/traffic.ts";
import type { Machine } from "../machine.ts";
import { type PlacedPass, tileDims } from "../passes/buffers.ts";
import { endsOf } from "../passes/untiled-pass.ts";
import { fitOrders } from "./coprime.ts";
import { channelsOf, laneOrders, orderLines, stageCrossesLines } from "./lanes.ts";
import type { RadixSchedule } from "./radices.ts";
import {
  groupRuns,
  holdBeforeScatters,
  REDISTRIBUTE,
  type Run,
  type Scheduled,
  signatureOf,
  stagesOf,
} from "./stages.ts";
import { canRun, type Lines, type Workgroup, workgroupsFor } from "./workgroups.ts";

export interface CostedPass {
  pass: Pass;
  demands: TileCounts;
  microseconds: number;
  /** Real additions and multiplications in the butterflies of one line. */
  flops: number;
}

export interface TileCandidate {
  microseconds: number;
  demands: TileCounts;
  build: () => CostedPass;
}

/** By the signature of each run. */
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
  readonly #holdsChannels: boolean;
  readonly #draft: PlacedPass;
  readonly #machine: Machine;
  readonly #ends: ReturnType<typeof endsOf>;
  readonly #lineDims: Dim[];
  readonly #lineCount: number;
  readonly #body: ReturnType<typeof groupRuns>;
  readonly #sides = new Map<string, MemoryAccess>();

  constructor(draft: PlacedPass, machine: Machine, holdsChannels = false) {
    this.#draft = draft;
    this.#machine = machine;
    this.#ends = endsOf(draft);
    this.#body = groupRuns(draft.body);
    const inTile = tileDims(draft);
    const start = this.#ends.before.reduce(shapeAfter, draft.source.dims as Shape);
    const traces = [
      traceStrides(draft.source, this.#ends.before, "gather"),
      traceStrides(draft.sink, this.#ends.after.toReversed(), "scatter"),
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
    const ends = [draft.source, draft.sink].map((memory, side) => ({
      strides: sides[side],
      bytes: elementBytes(memory),
    }));
    // In f64 a line has one exponent, which channels must not share.
    if (!machine.double) this.channels = channelsOf(lineDims, ends);
    this.#holdsChannels = holdsChannels && this.channels !== undefined;
    this.#lineDims = lineDims.filter(({ name }) => !holdsChannels || name !== this.channels);
    this.#lineCount = productOf(this.#lineDims.map(({ size }) => sizeForCost(size, machine.entries)));
  }

  get runs(): Run[] {
    return this.#body.filter((entry) => Array.isArray(entry));
  }

  /** The steps on one side depend only on whether it is staged. */
  #side(side: "load" | "store", staged: boolean, steps: Scheduled[]): MemoryAccess {
    let found = this.#sides.get(side + staged);
    if (!found) {
      const inwards = (side === "load" ? steps : steps.toReversed()) as Step[];
      const memory = side === "load" ? this.#draft.source : this.#draft.sink;
      const trace = traceStrides(
        memory,
        inwards.slice(
          0,
          inwards.findIndex(({ kind }) => kind === "stage"),
        ),
        side === "load" ? "gather" : "scatter",
      );
      found = memoryAccessOf(memory, trace, this.#lineDims, this.#lineCount, this.#machine.entries);
      this.#sides.set(side + staged, found);
    }
    return found;
  }

  #steps(schedules: RadixSchedules, [stagesLoad, stagesStore]: Staging): Scheduled[] {
    const plain = (steps: UntiledStep[]): Scheduled[] => steps as Scheduled[];
    const body = this.#body.flatMap((entry): Scheduled[] => {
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
  ways(schedules: RadixSchedules, staging: Staging, given?: Workgroup): TileCandidate[] {
    const { limits, double } = this.#machine;
    const { source, sink, epilogue } = this.#draft;
    const steps = this.#steps(schedules, staging);
    const stages = profileStages(source, steps, this.#lineDims, double);
    const [load, store] = [this.#side("load", staging[0], steps), this.#side("store", staging[1], steps)];
    const orders = laneOrders(stages, load, store);
    const row = this.#lineDims.find(({ size }) => size !== 1)?.size;
    const job: PassTraffic = {
      load,
      store,
      lineCount: this.#lineCount,
      rowLines: typeof row === "number" ? row : this.#lineCount,
      double,
      inPlace: source.buffer === sink.buffer,
      limits,
    };
    const tile: Lines = {
      count: this.#lineCount,
      across: orders[0].some(([fastest]) => fastest === LINE),
      parked: epilogue?.some(({ kind }) => kind === "filterbank") === true,
    };
    const workgroups = given
      ? [given].filter((workgroup) => canRun(stages, tile, workgroup, this.#machine))
      : workgroupsFor(stages, tile, this.#machine);
    const flops = stages.reduce((total, stage) => total + stage.items * stage.flops, 0);
    const ways: TileCandidate[] = [];
    const add = (geometry: Geometry): TileCounts => {
      const demands = countTile(stages, geometry, job);
      const microseconds = timeOf(demands);
      const build = (): CostedPass => ({
        pass: this.#pass(steps, stages, geometry, demands),
        demands,
        microseconds,
        flops,
      });
      ways.push({ microseconds, demands, build });
      return demands;
    };
    for (const { lines, threadsPerLine, halved = false } of workgroups)
      for (const lanes of orders) {
        const demands = add({ lines, threadsPerLine, halved, lanes });
        if (!given && !tile.parked && lacksMemory(demands)) add({ lines, threadsPerLine, halved: true, lanes });
      }
    return ways;
  }

  #pass(scheduled: Scheduled[], stages: StageProfile[], geometry: Geometry, demands: TileCounts): Pass {
    const dealings = geometry.lanes.map((lanes, place) => ({
      lanes,
      crossesLines: stageCrossesLines(stages[place], lanes, geometry),
    }));
    let stage = 0;
    const steps = scheduled.map((step): Step => (step.kind === "stage" ? { ...step, ...dealings[stage++] } : step));
    const { source, sink } = this.#draft;
    const { lines, threadsPerLine, halved = false } = geometry;
    const exchangeBytes = allowanceOf(demands, halved);
    return {
      source,
      sink,
      steps: fitOrders(steps),
      lineDims: this.#lineDims,
      linesPerTile: lines,
      threadsPerLine,
      rowByRow: demands.rowByRow,
      interleaved: evictsTables(demands, this.#machine.entries),
      reloads: demands.reloads,
      preloads: canPreload(demands),
      halved,
      holdsChannels: this.#holdsChannels,
      exchangeBytes,
    };
  }
}
