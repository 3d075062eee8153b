/** Chooses a pass's radices, lanes, staging and workgroup by the cost model. */

import { productOf } from "../codelet/number-theory.ts";
import { type PlacedDraft, tileDims } from "./buffers.ts";
import { timeOf, transferTime } from "./cost.ts";
import { type Demands, demandsOf, type Geometry, type Job } from "./demands.ts";
import { endsOf } from "./draft.ts";
import { laneOrders, orderLines } from "./lanes.ts";
import { exchangeCapacity, type Machine, valuesPerThread } from "./machine.ts";
import { profileStages } from "./profile.ts";
import { type Schedule, schedulesFor } from "./radices.ts";
import { type Shape, shapeAfter } from "./shape.ts";
import { groupRuns, holdBeforeScatters, RESTAGE, type Run, type Scheduled, signatureOf, stagesOf } from "./stages.ts";
import { type Dim, type DraftStep, isReduction, LINE, type Pass, type Step } from "./steps.ts";
import { bytesMoved, nominal, traceStrides } from "./strides.ts";
import { type Side, sideOf } from "./traffic.ts";
import { workgroupsFor } from "./workgroups.ts";

export interface CostedPass {
  pass: Pass;
  demands: Demands;
  microseconds: number;
  /** Real additions and multiplications in the butterflies of one line. */
  flops: number;
}

class TilePlanner {
  readonly #draft: PlacedDraft;
  readonly #machine: Machine;
  readonly #ends: ReturnType<typeof endsOf>;
  readonly #lineDims: Dim[];
  readonly #lineCount: number;
  readonly #body: ReturnType<typeof groupRuns>;
  readonly #sides = new Map<string, Side>();
  readonly found: { microseconds: number; build: () => CostedPass }[] = [];
  readonly #keep: (microseconds: number) => boolean;

  constructor(draft: PlacedDraft, machine: Machine, keep: (microseconds: number) => boolean) {
    this.#draft = draft;
    this.#machine = machine;
    this.#keep = keep;
    this.#ends = endsOf(draft);
    this.#body = groupRuns(draft.body);
    const inTile = tileDims(draft);
    const start = this.#ends.before.reduce(shapeAfter, draft.source.dims as Shape);
    const traces = [
      traceStrides(draft.source, this.#ends.before, "gather"),
      traceStrides(draft.sink, this.#ends.after.toReversed(), "scatter"),
    ];
    const sides = traces.map(({ strides }) =>
      Object.fromEntries(Object.entries(strides).map(([name, stride]) => [name, nominal(stride)])),
    );
    const mixed = new Set([...inTile].filter((name) => start.some((dim) => dim.name === name && dim.size !== 1)));
    this.#lineDims = orderLines(
      start.filter(({ name }) => !inTile.has(name)).map(({ name, size }) => ({ name, size })),
      sides,
      mixed,
    );
    this.#lineCount = productOf(this.#lineDims.map(({ size }) => nominal(size, machine.entries)));
  }

  /** The steps on one side depend only on whether it is staged. */
  #side(side: "load" | "store", staged: boolean, steps: Scheduled[]): Side {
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
      found = sideOf(memory, trace, this.#lineDims, this.#lineCount, this.#machine.entries);
      this.#sides.set(side + staged, found);
    }
    return found;
  }

  #steps(schedules: Map<string, Schedule>, stagesLoad: boolean, stagesStore: boolean): Scheduled[] {
    const plain = (steps: DraftStep[]): Scheduled[] => steps as Scheduled[];
    const body = this.#body.flatMap((entry): Scheduled[] => {
      if (Array.isArray(entry)) return stagesOf(entry, schedules.get(signatureOf(entry)) ?? []);
      return [entry.kind === "mirror" ? { kind: "stage", operations: [entry] } : entry];
    });
    // Staging lies as near to memory as it can: there f64 is not yet scaled, and `value` may have halved the data.
    const before = plain(this.#ends.before);
    const gathered = before.findLastIndex(
      (step) => step.kind === "gather" || step.kind === "hook" || isReduction(step),
    );
    const after = plain(this.#ends.after);
    const scatter = after.findIndex(({ kind }) => kind === "scatter");
    const staged = stagesStore ? after.toSpliced(scatter < 0 ? after.length : scatter, 0, RESTAGE) : after;
    return holdBeforeScatters([
      ...(stagesLoad ? before.toSpliced(gathered + 1, 0, RESTAGE) : before),
      ...body,
      ...staged,
    ]);
  }

  /** Tries every workgroup for these steps. Gives the best time, and how wasteful its loads and stores are. */
  #tryWorkgroups(
    schedules: Map<string, Schedule>,
    stagesLoad: boolean,
    stagesStore: boolean,
  ): { best: number; wasteful: [boolean, boolean] } {
    const { limits, double } = this.#machine;
    const steps = this.#steps(schedules, stagesLoad, stagesStore);
    const stages = profileStages(this.#draft.source, steps, this.#lineDims, double);
    const [load, store] = [this.#side("load", stagesLoad, steps), this.#side("store", stagesStore, steps)];
    const orders = laneOrders(stages, load, store);
    const across = orders[0].some(([fastest]) => fastest === LINE);
    const parked = this.#draft.epilogue?.some(({ kind }) => kind === "filterbank") === true;
    const result = { best: Number.POSITIVE_INFINITY, wasteful: [false, false] as [boolean, boolean] };
    for (const [lines, threadsPerLine] of workgroupsFor(
      stages,
      { count: this.#lineCount, across, parked },
      this.#machine,
    ))
      for (const order of orders) {
        const crowded = lines > 1 && (threadsPerLine < 16 || threadsPerLine % 4 !== 0);
        const dealings = order.map((lanes, place) => ({
          lanes,
          roaming: crowded && stages[place].values === 1 && lanes[0] !== LINE,
        }));
        const geometry: Geometry = { lines, threadsPerLine, dealings };
        const job: Job = {
          load,
          store,
          lineCount: this.#lineCount,
          double,
          inPlace: this.#draft.source.buffer === this.#draft.sink.buffer,
          exchangeCapacity: exchangeCapacity(limits, double, lines),
        };
        const demands = demandsOf(stages, geometry, job);
        const microseconds = timeOf(demands);
        if (microseconds < result.best) {
          result.best = microseconds;
          result.wasteful = [
            demands.load.lines * 128 > 2.2 * demands.load.bytes,
            demands.store.lines * 128 > 2.2 * demands.store.bytes ||
              demands.store.sectors * 32 > 1.2 * demands.store.bytes,
          ];
        }
        if (!this.#keep(microseconds)) continue;
        const flops = stages.reduce((total, stage) => total + stage.items * stage.flops, 0);
        this.found.push({
          microseconds,
          build: () => ({ pass: this.#pass(steps, geometry), demands, microseconds, flops }),
        });
      }
    return result;
  }

  #pass(scheduled: Scheduled[], { lines, threadsPerLine, dealings }: Geometry): Pass {
    let stage = 0;
    const steps = scheduled.map((step): Step => (step.kind === "stage" ? { ...step, ...dealings[stage++] } : step));
    const { source, sink } = this.#draft;
    return {
      source,
      sink,
      steps,
      lineDims: this.#lineDims,
      linesPerTile: lines,
      threadsPerLine,
    };
  }

  #tryStaging(schedules: Map<string, Schedule>): number {
    const { best, wasteful } = this.#tryWorkgroups(schedules, false, false);
    if (this.#draft.body.length === 0) return best;
    const stagings = [
      [true, false],
      [false, true],
      [true, true],
    ].filter((staged) => staged.every((side, place) => !side || wasteful[place]));
    return Math.min(best, ...stagings.map(([load, store]) => this.#tryWorkgroups(schedules, load, store).best));
  }

  /** Improves one run's schedule at a time. */
  search(goodEnough: number): void {
    const { double } = this.#machine;
    const runs = new Map(
      this.#body.filter((entry): entry is Run => Array.isArray(entry)).map((run) => [signatureOf(run), run]),
    );
    const options = [...runs].map(([signature, run]) => ({
      signature,
      schedules: schedulesFor(
        run.map(({ size }) => size),
        valuesPerThread(double),
        double || this.#machine.small,
      ),
    }));
    let chosen = new Map(options.map(({ signature, schedules }) => [signature, schedules[0]]));
    let best = this.#tryStaging(chosen);
    for (const { signature, schedules } of options)
      for (const schedule of schedules.slice(1)) {
        if (best < goodEnough) return;
        const trial = new Map(chosen).set(signature, schedule);
        const microseconds = this.#tryStaging(trial);
        if (microseconds < best) [best, chosen] = [microseconds, trial];
      }
  }
}

/** The best `count` ways to run a draft, best first. */
export function planPass(draft: PlacedDraft, machine: Machine, count = 1): CostedPass[] {
  let best = Number.POSITIVE_INFINITY;
  const planner = new TilePlanner(draft, machine, (microseconds) => {
    best = Math.min(best, microseconds);
    return count > 1 || microseconds === best;
  });
  planner.search(count > 1 ? 0 : 1.008 * leastTime(draft, machine));
  return planner.found
    .sort((a, b) => a.microseconds - b.microseconds)
    .slice(0, count)
    .map(({ build }) => build());
}

/** No way to run a draft beats moving its bytes. */
export const leastTime = ({ source, sink }: PlacedDraft, { entries }: Machine): number =>
  transferTime(bytesMoved(source, entries) + bytesMoved(sink, entries));
