/** From a computation to its recipe: the plain data that says what each pass does. */
import { remember } from "../../runtime/cache.ts";
import { LimitError } from "../../runtime/errors.ts";
import type { Limits } from "../../runtime/program.ts";
import { sizeForCost, volume } from "../math/sizes.ts";
import { type Computation, type Entries, ringOf } from "../pipeline/computation.ts";
import type { DeviceModel } from "../recipe/device-model.ts";
import type { TileBudget } from "./budget.ts";
import { budgetOf } from "./budget.ts";
import { transferTime } from "./cost/time.ts";
import { DEFAULT_DEVICE } from "./devices/index.ts";
import { type Machine, realWordsOf } from "./machine.ts";
import { type Fusion, fusionLevels } from "./passes/fusion/scope.ts";
import { type Lowering, loweringsOf } from "./passes/lowering/lower.ts";
import { goesToSpectrumAndBack, schedule, type UntiledPlan } from "./passes/schedule.ts";
import { partBytesOf, partsFor, reachOf } from "./passes/storage/reach.ts";
import { bindingsOf, streamedBytes, type UntiledPass, writesTooManyTextures } from "./passes/untiled-pass.ts";
import type { Recipe } from "./recipe.ts";
import { leastTime, planPass } from "./tiles/search.ts";
import { type TiledPass, worksInPlace } from "./tiles/space.ts";

/** The elements that a job is assumed to have when its batch size comes from `bind`. */
const TYPICAL_ELEMENTS = 2 ** 22;
/** Where workgroups take lines in turn, each multiprocessor should have the elements of so many of the largest tiles. */
const BUSY_TILES = 2;
/** As a share of the time. In place, a pass needs no scratch, and overwrites cached results before they are written out. */
const PRICE_OF_SCRATCH = 0.025;

/** In microseconds, for the CPU's time to encode it, which a small job feels. */
const PRICE_OF_DISPATCH = 0.7;

/** A candidate plan is likely if its rough estimate is within this share of the best. That of one pass is the roughest. */
const LEEWAY = { onePass: 1, severalPasses: 0.4, freshApproach: 1 };
/** How many are tiled for each number of passes. Unlikely ones get a turn, as a large tile may not fit its registers. So does the first of each approach. */
const TILED = { gpu: { likely: 5, unlikely: 2 }, cpu: { likely: 3, unlikely: 1 } };
/** A later candidate must promise at most this share of the best price so far: a gain beyond the model's own error. */
const PROMISE = { likely: 0.98, unlikely: 0.9 };

/** A graph of more passes than this is tiled in only a few ways, so that planning takes no longer than reading it. */
const LONG_PLAN = { passes: 24, tiled: 1 };

/** Each takes a driver up to a second to compile. */
const MOST_SHADERS = 256;

function checkShaderCount({ passes, setup }: UntiledPlan): void {
  const count = passes.length + setup.passes.length;
  if (count <= MOST_SHADERS) return;
  throw new LimitError(
    `This pipeline needs ${count} different shaders, and the limit is ${MOST_SHADERS}. If a loop uses its counter, make what changes an input, and run the plan once for each iteration. Otherwise split the source.`,
  );
}

export interface CandidatePlan {
  lowering: Lowering;
  fusion: Fusion;
  /** Whether every pass writes other buffers than it reads. */
  apart: boolean;
}

export interface TiledPlan {
  candidate: CandidatePlan;
  /** For each distinct pass. */
  passes: TiledPass[];
  /** What plans are ranked by, in microseconds. */
  price: number;
}

export type Tiler = (untiled: UntiledPass, machine: Machine, count?: number) => TiledPass[];

export interface PlannerOptions extends Pick<TileBudget, "cpu" | "isForFormat1"> {
  device?: DeviceModel;
  /** Stores every value, to check fusion against. */
  unfused?: boolean;
  /** Gives a pass with each of its best tiles, in place of the search that suits a GPU. */
  tiler?: Tiler;
}

export const algorithmsOf = ({ lowering, apart }: CandidatePlan): string[] => [
  ...lowering.algorithms,
  ...(apart ? ["no pass in place"] : []),
];

const byPrice = (a: TiledPlan, b: TiledPlan): number => a.price - b.price;

/** The elements of one entry, and the entries that a chunk is expected to have. */
function typicalChunk({ arrays, parameters }: Computation, entries: Entries): { entryElements: number; count: number } {
  const cut = entries.arrays.map((id) => arrays[id]);
  const inputs = cut.filter(({ role }) => role === "input");
  const elements = (inputs.length > 0 ? inputs : cut).map(({ shape }) =>
    sizeForCost(volume(shape.slice(entries.shape.length))),
  );
  const entryElements = Math.max(...elements);
  const isOpen = parameters.batch && entries.shape.includes("batch");
  return {
    entryElements,
    count: isOpen ? Math.ceil(TYPICAL_ELEMENTS / entryElements) : sizeForCost(volume(entries.shape)),
  };
}

export class Planner {
  readonly machine: Machine;
  readonly #computation: Computation;
  readonly #entries: Entries;
  readonly #budget: TileBudget;
  readonly #tiler: Tiler;
  /** From the most fused down. */
  readonly #fusions: Fusion[];
  readonly #likely: CandidatePlan[];
  readonly #untiled = new WeakMap<CandidatePlan, UntiledPlan>();
  /** The best tile for each pass, by its JSON. The candidates of a pipeline have many passes in common. */
  readonly #tiles = new Map<string, TiledPass[]>();

  constructor(
    computation: Computation,
    limits: Limits,
    { device = DEFAULT_DEVICE, unfused = false, tiler = planPass, cpu, isForFormat1 }: PlannerOptions = {},
  ) {
    const double = computation.precision === "f64";
    const realWords = realWordsOf(computation, device);
    const { entries } = computation;
    const { entryElements, count } = typicalChunk(computation, entries);
    const small = count * entryElements <= device.smallJobElements;
    this.machine = { device, limits, double, realWords, entries: count, small };
    this.#computation = computation;
    this.#tiler = tiler;
    this.#entries = entries;
    this.#budget = budgetOf(this.machine, { cpu, isForFormat1 });
    const { tile, isEmulated } = this.#budget;
    this.#fusions = fusionLevels(isEmulated).slice(unfused ? -1 : 0);
    // In f64 a kernel finds its lines' exponents only once, so it cannot loop. A CPU is no faster if it does.
    const turnLimits = { busyElements: BUSY_TILES * device.multiprocessors * tile, longestFrame: tile };
    const inTurns =
      double || cpu || unfused
        ? undefined
        : computation.takeTurns?.(computation.graph, computation.builder, turnLimits);
    const lowerings = [
      ...(inTurns ? loweringsOf({ ...computation, graph: inTurns }, this.#budget) : []).map((each) => ({
        ...each,
        algorithms: [...each.algorithms, "lines in turn"],
      })),
      ...loweringsOf(computation, this.#budget),
    ];
    this.#likely = lowerings
      .sort((a, b) => a.estimate - b.estimate)
      .map((lowering) => ({
        lowering,
        fusion: this.#fusions[0],
        apart: false,
      }));
    if (this.#likely.length === 0)
      throw new LimitError("This transform is too long for the target. Use a shorter one.");
  }

  /** A candidate's passes, with their buffers but no tiles. Where one would need too many bindings, it fuses less. */
  untiled(candidate: CandidatePlan): UntiledPlan {
    const known = this.#untiled.get(candidate);
    if (known) return known;
    const cursorBindings = ringOf(this.#computation) ? 1 : 0;
    const bindings = this.machine.limits.maxStorageBuffersPerShaderStage - cursorBindings;
    const partBytes = partBytesOf(this.machine.limits);
    const plan = schedule({
      computation: this.#computation,
      entries: this.#entries,
      budget: this.#budget,
      bindings,
      partBytes,
      ...candidate,
    });
    const [lessFused] = this.#lessFused(candidate);
    const bindsTooMuch = [plan, plan.setup].some(({ passes }) => {
      const reach = reachOf(this.#computation, plan.buffers, passes !== plan.passes);
      const partsOf = (buffer: string): number => partsFor(reach[buffer], partBytes);
      return passes.some((pass) => bindingsOf(pass, partsOf) > bindings || writesTooManyTextures(pass));
    });
    const fitting = bindsTooMuch && lessFused ? this.untiled(lessFused) : plan;
    this.#untiled.set(candidate, fitting);
    return fitting;
  }

  #lessFused(candidate: CandidatePlan): CandidatePlan[] {
    return this.#fusions.slice(this.#fusions.indexOf(candidate.fusion) + 1).map((fusion) => ({ ...candidate, fusion }));
  }

  /** The same plan with no pass in place, where that keeps scratch within the size of the data or it is larger anyway. */
  #apartFrom(candidate: CandidatePlan): CandidatePlan[] {
    const { passes, sequence } = this.untiled(candidate);
    const goesThereAndBack = passes.slice(1, -1).some(({ chains }) => chains.some(goesToSpectrumAndBack));
    return sequence.length === 2 || goesThereAndBack ? [{ ...candidate, apart: true }] : [];
  }

  /** Every choice of algorithms, the most promising first, in place and apart. */
  get candidatePlans(): CandidatePlan[] {
    return this.#likely.flatMap((candidate) => [candidate, ...this.#apartFrom(candidate)]);
  }

  /** The same with no two transforms in one pass. */
  separated(candidate: CandidatePlan): CandidatePlan[] {
    return this.#lessFused(candidate).filter(({ fusion }) => fusion.transforms === 1);
  }

  /** Each pass of a candidate with each of its best `count` tiles. */
  alternatives(candidate: CandidatePlan, count: number): TiledPass[][] {
    return this.untiled(candidate).passes.map((untiled) => this.#tiler(untiled, this.machine, count));
  }

  recipe(candidate: CandidatePlan, passes: TiledPass[]): Recipe {
    const { sequence, notes, setup, buffers } = this.untiled(candidate);
    const tiledSetup = setup.passes.map((untiled) => this.#tiler(untiled, { ...this.machine, entries: 1 })[0].pass);
    return {
      device: this.machine.device,
      algorithms: algorithmsOf(candidate),
      notes,
      passes: passes.map(({ pass }) => pass),
      sequence,
      setup: { ...setup, passes: tiledSetup },
      buffers,
    };
  }

  priced(candidate: CandidatePlan, passes: TiledPass[]): TiledPlan {
    const { sequence } = this.untiled(candidate);
    const microseconds = sequence.reduce((total, pass) => total + passes[pass].microseconds, 0);
    return {
      candidate,
      passes,
      price:
        microseconds * (candidate.apart ? 1 + PRICE_OF_SCRATCH : 1) +
        sequence.length * (this.machine.device.processor ? 0 : PRICE_OF_DISPATCH),
    };
  }

  #bestTile(untiled: UntiledPass): TiledPass | undefined {
    const search = (): TiledPass[] => this.#tiler(untiled, this.machine);
    return remember(this.#tiles, Number.POSITIVE_INFINITY, JSON.stringify(untiled), search)[0];
  }

  /** The time to load and store the smallest array that a plan streams. No rival is likely to have a quicker pass. */
  #shortestPass({ candidate }: TiledPlan): number {
    const { device, entries } = this.machine;
    const sizes = this.untiled(candidate).passes.flatMap((pass) => Object.values(streamedBytes(pass, entries)));
    return transferTime(2 * Math.min(...sizes), device);
  }

  /** Tiles a candidate's passes, unless one has no tile or they would take more than `bound` microseconds. */
  #tile(candidate: CandidatePlan, bound: number): TiledPlan[] {
    const { passes: untiled, sequence } = this.untiled(candidate);
    const times = untiled.map((pass) => leastTime(pass, this.machine));
    const passes: TiledPass[] = [];
    for (const [place, pass] of untiled.entries()) {
      const atLeast = sequence.reduce((total, each) => total + times[each], 0);
      const best = atLeast > bound ? undefined : this.#bestTile(pass);
      if (!best) return [];
      passes.push(best);
      times[place] = best.microseconds;
    }
    return [this.priced(candidate, passes)];
  }

  /** Tiles the likeliest candidates of each number of passes, and gives them best first. `breadth` widens the search. */
  rank(breadth = 1): TiledPlan[] {
    checkShaderCount(this.untiled(this.#likely[0]));
    const tiled = TILED[this.#budget.cpu ? "cpu" : "gpu"];
    const tried = new Map<number, number>();
    const approaches = new Set<string>();
    const plans: TiledPlan[] = [];
    const bound = (share: number): number =>
      Math.min(...plans.map(({ price }) => price)) * (breadth > 1 ? breadth : share);
    const [{ lowering: likeliest }] = this.#likely;
    const isLong = likeliest.passCount > LONG_PLAN.passes;
    for (const candidate of this.#likely) {
      const { passCount, estimate, approach } = candidate.lowering;
      const count = tried.get(passCount) ?? 0;
      const leeway = passCount <= 1 ? LEEWAY.onePass : LEEWAY.severalPasses;
      const likely = estimate <= likeliest.estimate * (1 + leeway * breadth);
      const isFresh = !approaches.has(approach) && estimate <= likeliest.estimate * (1 + LEEWAY.freshApproach);
      if (!isFresh && count >= (likely ? tiled.likely * breadth : tiled.unlikely)) continue;
      if (isLong && plans.length >= LONG_PLAN.tiled * breadth) break;
      tried.set(passCount, count + 1);
      approaches.add(approach);
      // The rough estimate does not see that a small job may gain from more and smaller tiles.
      const most = bound(likely || this.machine.small ? PROMISE.likely : PROMISE.unlikely);
      // Scheduling a candidate takes a tenth of all the planning, so one with too many passes is dropped before that.
      if (plans.length > 0 && candidate.lowering.leastPasses * this.#shortestPass(plans[0]) > most) continue;
      plans.push(...this.#tile(candidate, most));
    }
    // A tile of several fields may not fit its registers.
    const crowded = plans.sort(byPrice)[0]?.passes.some(({ pass }) => pass.chains.length > 1) ?? true;
    const [lessFused] = this.#lessFused(plans[0]?.candidate ?? this.#likely[0]);
    if (crowded && lessFused) plans.push(...this.#tile(lessFused, bound(PROMISE.likely)));
    if (plans.length === 0) throw new LimitError("No plan for this transform fits the target's workgroups.");
    const inPlace = plans
      .sort(byPrice)
      .filter(({ passes }) => passes.some(({ pass }) => worksInPlace(pass)))
      .slice(0, breadth + 2);
    for (const candidate of inPlace.flatMap((each) => this.#apartFrom(each.candidate)))
      plans.push(...this.#tile(candidate, bound(1)));
    return plans.sort(byPrice);
  }

  best(): Recipe {
    const [{ candidate, passes }] = this.rank();
    return this.recipe(candidate, passes);
  }
}
