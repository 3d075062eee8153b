/** From a problem to its recipe: the plain data that says what each pass does. */
import { LimitError } from "../../runtime/errors.ts";
import type { Limits } from "../../runtime/program.ts";
import type { Problem } from "../descriptor/problem.ts";
import { volume } from "../math/sizes.ts";
import { nominal } from "../recipe/strides.ts";
import { largestPrime } from "./algorithms/lengths.ts";
import { exchangeCapacity, LARGEST_WORKGROUP, type Machine, mostThreads, valuesPerThread } from "./machine.ts";
import { type Boundary, boundaryOf, workingFormat } from "./passes/boundary.ts";
import { type PlacedDraft, placeBuffers } from "./passes/buffers.ts";
import { convolutionOutlines } from "./passes/ops/convolution.ts";
import type { Setting } from "./passes/ops/setting.ts";
import { shortTimeOutlines } from "./passes/ops/short-time.ts";
import { streamOutlines } from "./passes/ops/stream.ts";
import { transformOutlines } from "./passes/ops/transform.ts";
import type { Draft, Outline } from "./passes/untiled-pass.ts";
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
  outline: Outline;
  passes: CostedPass[];
}

const totalTime = (passes: CostedPass[]): number => passes.reduce((total, { microseconds }) => total + microseconds, 0);
const priceOf = ({ outline, passes }: Planned): number =>
  totalTime(passes) * (outline.apart ? 1 + PRICE_OF_SCRATCH : 1) + passes.length * PRICE_OF_DISPATCH;

function outlinesOf(setting: Setting): Outline[] {
  const { task } = setting.problem;
  if (task.kind === "shortTime") return shortTimeOutlines(setting, task);
  if (task.kind === "convolution")
    return (task.mode === "stream" ? streamOutlines : convolutionOutlines)(setting, task);
  return transformOutlines(setting, task);
}

/** Whether a pass goes to a spectrum and back. Then the scratch is larger than the data anyway. */
const turnsAround = ({ body }: Draft): boolean =>
  [true, false].every((transposed) => body.some((step) => step.kind === "dft" && step.transposed === transposed));

/** The same outline with no pass in place, where that keeps scratch within the size of the data. */
function apartFrom(outline: Outline): Outline[] {
  const passes = outline.drafts.length;
  if (passes !== 2 && !(passes === 3 && turnsAround(outline.drafts[1]))) return [];
  return [{ ...outline, algorithms: [...outline.algorithms, "no pass in place"], apart: true }];
}

export class Planner {
  readonly #problem: Problem;
  readonly #machine: Machine;
  readonly #boundary: Boundary;
  readonly #likely: Outline[];

  constructor(problem: Problem, limits: Limits) {
    const double = problem.precision === "f64";
    const boundary = boundaryOf(problem);
    const entryElements = nominal(volume(boundary.input.dims.slice(1).map(({ size }) => size)));
    const entries = problem.parameters.batch
      ? Math.ceil(TYPICAL_ELEMENTS / entryElements)
      : nominal(volume(boundary.entryAxes.map(({ size }) => size)));
    const tile = Math.min(LARGEST_WORKGROUP, mostThreads(limits)) * valuesPerThread(double);
    const small = entries * entryElements <= SMALL_JOB;
    this.#problem = problem;
    this.#machine = { limits, double, entries, small };
    this.#boundary = boundary;
    this.#likely = outlinesOf({
      problem,
      boundary,
      room: { tile, reals: exchangeCapacity(limits, double, 1), largestPrime: largestPrime(double), shared: false },
    })
      .filter(({ estimate }) => Number.isFinite(estimate))
      .sort((a, b) => a.estimate - b.estimate);
    if (this.#likely.length === 0)
      throw new LimitError("This transform is too long for the target. Use a shorter one.");
  }

  /** Every outline that `rank` may give, the most promising first. */
  get outlines(): Outline[] {
    return this.#likely.flatMap((outline) => [outline, ...apartFrom(outline)]);
  }

  #place(outline: Outline, list: "drafts" | "setup"): PlacedDraft[] {
    const { inPlace, input, output, task } = this.#problem;
    return placeBuffers(outline[list], {
      format: workingFormat(this.#problem),
      mayPad: task.kind !== "complex" || outline.drafts.some(turnsAround),
      apart: list === "drafts" && outline.apart === true,
      ...(inPlace && list === "drafts" && { sharedOffsets: [input.offset, output.offset] }),
    });
  }

  /** For each pass of an outline, the best `count` ways to run it. */
  alternatives(outline: Outline, count: number): CostedPass[][] {
    return this.#place(outline, "drafts").map((draft) => planPass(draft, this.#machine, count));
  }

  /** For each pass of an outline, the way that has the name given for it, if there is one. */
  named(outline: Outline, names: string[]): (CostedPass | undefined)[] {
    return this.#place(outline, "drafts").map((draft, place) => passNamed(draft, this.#machine, names[place] ?? ""));
  }

  recipe(outline: Outline, passes: CostedPass[]): Recipe {
    const setup = this.#place(outline, "setup").map((draft) => planPass(draft, { ...this.#machine, entries: 1 })[0]);
    return { algorithms: outline.algorithms, boundary: this.#boundary, passes, setup, microseconds: totalTime(passes) };
  }

  /** Plans an outline in full, unless its passes come to more than `bound`. */
  #plan(outline: Outline, bound: number): Planned[] {
    const drafts = this.#place(outline, "drafts");
    const floors = drafts.map((draft) => leastTime(draft, this.#machine));
    const passes: CostedPass[] = [];
    for (const [place, draft] of drafts.entries()) {
      if (floors.slice(place).reduce((total, floor) => total + floor, totalTime(passes)) > bound) return [];
      passes.push(...planPass(draft, this.#machine));
      if (passes.length === place) return [];
    }
    return [{ outline, passes }];
  }

  /** Plans the likeliest outlines of each number of passes in full, and gives them best first. */
  rank(breadth = 1): Planned[] {
    const tried = new Map<number, number>();
    const planned: Planned[] = [];
    // An outline must promise a gain that the model can tell from its own error.
    const bound = (share: number): number => Math.min(...planned.map(priceOf)) * (breadth > 1 ? breadth : share);
    for (const outline of this.#likely) {
      const count = tried.get(outline.drafts.length) ?? 0;
      const leeway = outline.drafts.length === 1 ? 1 : 0.4;
      const unlikely = outline.estimate > this.#likely[0].estimate * (1 + leeway * breadth);
      // The estimate is rough: a small job may gain from more and smaller tiles, and a large tile may not fit its registers.
      if (count >= (unlikely ? 2 : 5 * breadth)) continue;
      tried.set(outline.drafts.length, count + 1);
      planned.push(...this.#plan(outline, bound(unlikely && !this.#machine.small ? 0.9 : 0.98)));
    }
    if (planned.length === 0) throw new LimitError("No plan for this transform fits the target's workgroups.");
    planned.sort((a, b) => priceOf(a) - priceOf(b));
    const inPlace = planned.filter(({ passes }) => passes.some(({ demands }) => demands.inPlace)).slice(0, breadth + 2);
    for (const outline of inPlace.flatMap((each) => apartFrom(each.outline)))
      planned.push(...this.#plan(outline, bound(1)));
    return planned.sort((a, b) => priceOf(a) - priceOf(b));
  }

  best(): Recipe {
    const [{ outline, passes }] = this.rank();
    return this.recipe(outline, passes);
  }
}
