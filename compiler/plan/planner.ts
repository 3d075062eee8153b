/** From a problem to its recipe: the plain data that says what each pass does. */
import { LimitError } from "../../runtime/errors.ts";
import type { Limits } from "../../runtime/program.ts";
import { evaluate } from "../../runtime/size.ts";
import type { Problem } from "../descriptor/problem.ts";
import { volume } from "../math/sizes.ts";
import { sizeForCost } from "../recipe/strides.ts";
import { largestPrime } from "./algorithms/lengths.ts";
import { exchangeCapacity, LARGEST_WORKGROUP, type Machine, mostThreads, valuesPerThread } from "./machine.ts";
import { type Boundary, boundaryOf, workingFormat } from "./passes/boundary.ts";
import { type PlacedPass, placeBuffers, type SharedBuffer } from "./passes/buffers.ts";
import { convolutionPlans } from "./passes/ops/convolution.ts";
import type { Setting } from "./passes/ops/setting.ts";
import { shortTimePlans } from "./passes/ops/short-time.ts";
import { streamPlans } from "./passes/ops/stream.ts";
import { transformPlans } from "./passes/ops/transform.ts";
import type { CandidatePlan, UntiledPass } from "./passes/untiled-pass.ts";
import { passNamed } from "./tiles/names.ts";
import { leastTime, planPass } from "./tiles/search.ts";
import type { CostedPass } from "./tiles/space.ts";

export interface Recipe {
  algorithms: string[];
  boundary: Boundary;
  passes: CostedPass[];
  setup: CostedPass[];
  microseconds: number;
}

/** The elements that a job is assumed to have when its batch size comes from `bind`. */
const TYPICAL_ELEMENTS = 2 ** 22;
/** A job of so few elements leaves most of a GPU idle. */
const SMALL_JOB = 2 ** 19;
/** As a share of the time. In place, a pass needs no scratch, and overwrites cached results before they are written out. */
const PRICE_OF_SCRATCH = 0.025;

/** In microseconds, for the CPU's time to encode it, which a small job feels. */
const PRICE_OF_DISPATCH = 0.7;

export interface Planned {
  candidate: CandidatePlan;
  passes: CostedPass[];
}

const totalTime = (passes: CostedPass[]): number => passes.reduce((total, { microseconds }) => total + microseconds, 0);
const priceOf = ({ candidate, passes }: Planned): number =>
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

/** The same candidate with no pass in place, where that keeps scratch within the size of the data. */
function apartFrom(candidate: CandidatePlan): CandidatePlan[] {
  const passes = candidate.drafts.length;
  if (passes !== 2 && !(passes === 3 && turnsAround(candidate.drafts[1]))) return [];
  return [{ ...candidate, algorithms: [...candidate.algorithms, "no pass in place"], apart: true }];
}

export class Planner {
  readonly #problem: Problem;
  readonly #machine: Machine;
  readonly #boundary: Boundary;
  readonly #likely: CandidatePlan[];

  constructor(problem: Problem, limits: Limits) {
    const double = problem.precision === "f64";
    const boundary = boundaryOf(problem);
    const entryElements = sizeForCost(volume(boundary.input.dims.slice(1).map(({ size }) => size)));
    const entries = problem.parameters.batch
      ? Math.ceil(TYPICAL_ELEMENTS / entryElements)
      : sizeForCost(volume(boundary.entryAxes.map(({ size }) => size)));
    const tile = Math.min(LARGEST_WORKGROUP, mostThreads(limits)) * valuesPerThread(double);
    const small = entries * entryElements <= SMALL_JOB;
    this.#problem = problem;
    this.#machine = { limits, double, entries, small };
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

  /** For each pass of an candidate, the best `count` ways to run it. */
  alternatives(candidate: CandidatePlan, count: number): CostedPass[][] {
    return this.#place(candidate, "drafts").map((draft) => planPass(draft, this.#machine, count));
  }

  /** For each pass of an candidate, the way that has the name given for it, if there is one. */
  named(candidate: CandidatePlan, names: string[]): (CostedPass | undefined)[] {
    return this.#place(candidate, "drafts").map((draft, place) => passNamed(draft, this.#machine, names[place] ?? ""));
  }

  recipe(candidate: CandidatePlan, passes: CostedPass[]): Recipe {
    const setup = this.#place(candidate, "setup").map((draft) => planPass(draft, { ...this.#machine, entries: 1 })[0]);
    return {
      algorithms: candidate.algorithms,
      boundary: this.#boundary,
      passes,
      setup,
      microseconds: totalTime(passes),
    };
  }

  /** Plans an candidate in full, unless its passes come to more than `bound`. */
  #plan(candidate: CandidatePlan, bound: number): Planned[] {
    const drafts = this.#place(candidate, "drafts");
    const floors = drafts.map((draft) => leastTime(draft, this.#machine));
    const passes: CostedPass[] = [];
    for (const [place, draft] of drafts.entries()) {
      if (floors.slice(place).reduce((total, floor) => total + floor, totalTime(passes)) > bound) return [];
      passes.push(...planPass(draft, this.#machine));
      if (passes.length === place) return [];
    }
    return [{ candidate, passes }];
  }

  /** Plans the likeliest candidatePlans of each number of passes in full, and gives them best first. */
  rank(breadth = 1): Planned[] {
    const tried = new Map<number, number>();
    const planned: Planned[] = [];
    // An candidate must promise a gain that the model can tell from its own error.
    const bound = (share: number): number => Math.min(...planned.map(priceOf)) * (breadth > 1 ? breadth : share);
    for (const candidate of this.#likely) {
      const count = tried.get(candidate.drafts.length) ?? 0;
      const leeway = candidate.drafts.length === 1 ? 1 : 0.4;
      const unlikely = candidate.estimate > this.#likely[0].estimate * (1 + leeway * breadth);
      // The estimate is rough: a small job may gain from more and smaller tiles, and a large tile may not fit its registers.
      if (count >= (unlikely ? 2 : 5 * breadth)) continue;
      tried.set(candidate.drafts.length, count + 1);
      planned.push(...this.#plan(candidate, bound(unlikely && !this.#machine.small ? 0.9 : 0.98)));
    }
    if (planned.length === 0) throw new LimitError("No plan for this transform fits the target's workgroups.");
    planned.sort((a, b) => priceOf(a) - priceOf(b));
    const inPlace = planned.filter(({ passes }) => passes.some(({ demands }) => demands.inPlace)).slice(0, breadth + 2);
    for (const candidate of inPlace.flatMap((each) => apartFrom(each.candidate)))
      planned.push(...this.#plan(candidate, bound(1)));
    return planned.sort((a, b) => priceOf(a) - priceOf(b));
  }

  best(): Recipe {
    const [{ candidate, passes }] = this.rank();
    return this.recipe(candidate, passes);
  }
}
