/** From a problem to its recipe: the plain data that says what each pass does. */
import { LimitError } from "../../runtime/errors.ts";
import type { Limits } from "../../runtime/program.ts";
import { evaluate } from "../../runtime/size.ts";
import type { Problem } from "../descriptor/problem.ts";
import { volume } from "../math/sizes.ts";
import type { DeviceModel } from "../recipe/device-model.ts";
import type { Pass } from "../recipe/steps.ts";
import { sizeForCost } from "../recipe/strides.ts";
import { largestPrime } from "./algorithms/lengths.ts";
import { DEFAULT_DEVICE } from "./devices/index.ts";
import { exchangeCapacity, type Machine, mostThreads, valuesPerThread } from "./machine.ts";
import { type Boundary, boundaryOf, workingFormat } from "./passes/boundary.ts";
import { type PlacedPass, placeBuffers, type SharedBuffer } from "./passes/buffers.ts";
import { convolutionPlans } from "./passes/ops/convolution.ts";
import type { Setting } from "./passes/ops/setting.ts";
import { shortTimePlans } from "./passes/ops/short-time.ts";
import { streamPlans } from "./passes/ops/stream.ts";
import { transformPlans } from "./passes/ops/transform.ts";
import type { CandidatePlan, UntiledPass } from "./passes/untiled-pass.ts";
import type { Recipe } from "./recipe.ts";
import { leastTime, planPass } from "./tiles/search.ts";
import type { CostedPass } from "./tiles/space.ts";

/** The elements that a job is assumed to have when its batch size comes from `bind`. */
const TYPICAL_ELEMENTS = 2 ** 22;
/** As a share of the time. In place, a pass needs no scratch, and overwrites cached results before they are written out. */
const PRICE_OF_SCRATCH = 0.025;

/** In microseconds, for the CPU's time to encode it, which a small job feels. */
const PRICE_OF_DISPATCH = 0.7;

/** A candidate plan is likely if its rough estimate is within this share of the best. That of one pass is the roughest. */
const LEEWAY = { onePass: 1, severalPasses: 0.4 };
/** How many are tiled for each number of passes. Unlikely ones get a turn, as a large tile may not fit its registers. */
const TILED = { likely: 5, unlikely: 2 };
/** A later candidate must promise at most this share of the best price so far: a gain beyond the model's own error. */
const PROMISE = { likely: 0.98, unlikely: 0.9 };

export interface TiledPlan {
  candidate: CandidatePlan;
  passes: CostedPass[];
}

const totalTime = (passes: CostedPass[]): number => passes.reduce((total, { microseconds }) => total + microseconds, 0);
/** What plans are ranked by, in microseconds. */
export const priceOf = ({ candidate, passes }: TiledPlan): number =>
  totalTime(passes) * (candidate.apart ? 1 + PRICE_OF_SCRATCH : 1) + passes.length * PRICE_OF_DISPATCH;

function candidatePlansOf(setting: Setting): CandidatePlan[] {
  const { task } = setting.problem;
  if (task.kind === "shortTime") return shortTimePlans(setting, task);
  if (task.kind === "convolution") return (task.mode === "stream" ? streamPlans : convolutionPlans)(setting, task);
  return transformPlans(setting, task);
}

/** Whether a pass goes to a spectrum and back. Then the scratch is larger than the data anyway. */
const turnsAround = ({ body }: UntiledPass): boolean =>
  [true, false].every((transposed) => body.some((step) => step.kind === "dft" && step.transposed === transposed));

/** The same plan with no pass in place, where that keeps scratch within the size of the data. */
function apartFrom(candidate: CandidatePlan): CandidatePlan[] {
  const passes = candidate.drafts.length;
  if (passes !== 2 && !(passes === 3 && turnsAround(candidate.drafts[1]))) return [];
  return [{ ...candidate, algorithms: [...candidate.algorithms, "no pass in place"], apart: true }];
}

export class Planner {
  readonly machine: Machine;
  readonly #problem: Problem;
  readonly #boundary: Boundary;
  readonly #likely: CandidatePlan[];

  constructor(problem: Problem, limits: Limits, device: DeviceModel = DEFAULT_DEVICE) {
    const double = problem.precision === "f64";
    const boundary = boundaryOf(problem);
    const entryElements = sizeForCost(volume(boundary.input.dims.slice(1).map(({ size }) => size)));
    const entries = problem.parameters.batch
      ? Math.ceil(TYPICAL_ELEMENTS / entryElements)
      : sizeForCost(volume(boundary.entryAxes.map(({ size }) => size)));
    const tile = Math.min(device.registers.fullWorkgroup, mostThreads(limits)) * valuesPerThread({ device, double });
    const small = entries * entryElements <= device.smallJobElements;
    this.#problem = problem;
    this.machine = { device, limits, double, entries, small };
    this.#boundary = boundary;
    this.#likely = candidatePlansOf({
      problem,
      boundary,
      budget: { tile, reals: exchangeCapacity(limits, double, 1), largestPrime: largestPrime(double), shared: false },
    })
      .filter(({ estimate }) => Number.isFinite(estimate))
      .sort((a, b) => a.estimate - b.estimate);
    if (this.#likely.length === 0)
      throw new LimitError("This transform is too long for the target. Use a shorter one.");
  }

  /** Every candidate that `rank` may give, the most promising first. */
  get candidatePlans(): CandidatePlan[] {
    return this.#likely.flatMap((candidate) => [candidate, ...apartFrom(candidate)]);
  }

  #place(candidate: CandidatePlan, list: "drafts" | "setup"): PlacedPass[] {
    const { inPlace, input, output, task, parameters } = this.#problem;
    const entries = volume(this.#boundary.entryAxes.map(({ size }) => size));
    const shared: SharedBuffer = {
      offsets: [input.offset, output.offset],
      mostEntries: evaluate(entries, { batch: parameters.batch?.[1] }),
    };
    return placeBuffers(candidate[list], {
      format: workingFormat(this.#problem),
      mayPad: task.kind !== "complex" || candidate.drafts.some(turnsAround),
      apart: list === "drafts" && candidate.apart === true,
      ...(inPlace && list === "drafts" && { shared }),
    });
  }

  /** A candidate's passes, with their buffers but no tiles. */
  placedPasses(candidate: CandidatePlan): PlacedPass[] {
    return this.#place(candidate, "drafts");
  }

  /** Each pass of a candidate with each of its best `count` tiles. */
  alternatives(candidate: CandidatePlan, count: number): CostedPass[][] {
    return this.placedPasses(candidate).map((untiled) => planPass(untiled, this.machine, count));
  }

  recipe(candidate: CandidatePlan, passes: CostedPass[]): Recipe {
    const tileSetup = (untiled: PlacedPass): Pass => planPass(untiled, { ...this.machine, entries: 1 })[0].pass;
    return {
      device: this.machine.device,
      algorithms: candidate.algorithms,
      boundary: this.#boundary,
      passes: passes.map(({ pass }) => pass),
      setup: this.#place(candidate, "setup").map(tileSetup),
    };
  }

  /** Tiles a candidate's passes, unless one has no tile or they would take more than `bound` microseconds. */
  #tile(candidate: CandidatePlan, bound: number): TiledPlan[] {
    const placed = this.placedPasses(candidate);
    const floors = placed.map((untiled) => leastTime(untiled, this.machine));
    const passes: CostedPass[] = [];
    for (const [place, untiled] of placed.entries()) {
      const atLeast = floors.slice(place).reduce((total, floor) => total + floor, totalTime(passes));
      if (atLeast > bound) return [];
      const [best] = planPass(untiled, this.machine);
      if (!best) return [];
      passes.push(best);
    }
    return [{ candidate, passes }];
  }

  /** Tiles the likeliest candidates of each number of passes, and gives them best first. `breadth` widens the search. */
  rank(breadth = 1): TiledPlan[] {
    const tried = new Map<number, number>();
    const plans: TiledPlan[] = [];
    const bound = (share: number): number => Math.min(...plans.map(priceOf)) * (breadth > 1 ? breadth : share);
    for (const candidate of this.#likely) {
      const passCount = candidate.drafts.length;
      const count = tried.get(passCount) ?? 0;
      const leeway = passCount === 1 ? LEEWAY.onePass : LEEWAY.severalPasses;
      const likely = candidate.estimate <= this.#likely[0].estimate * (1 + leeway * breadth);
      if (count >= (likely ? TILED.likely * breadth : TILED.unlikely)) continue;
      tried.set(passCount, count + 1);
      // The rough estimate does not see that a small job may gain from more and smaller tiles.
      plans.push(...this.#tile(candidate, bound(likely || this.machine.small ? PROMISE.likely : PROMISE.unlikely)));
    }
    if (plans.length === 0) throw new LimitError("No plan for this transform fits the target's workgroups.");
    plans.sort((a, b) => priceOf(a) - priceOf(b));
    const inPlace = plans.filter(({ passes }) => passes.some(({ counts }) => counts.inPlace)).slice(0, breadth + 2);
    for (const candidate of inPlace.flatMap((each) => apartFrom(each.candidate)))
      plans.push(...this.#tile(candidate, bound(1)));
    return plans.sort((a, b) => priceOf(a) - priceOf(b));
  }

  best(): Recipe {
    const [{ candidate, passes }] = this.rank();
    return this.recipe(candidate, passes);
  }
}
