/** From a problem to its recipe: the plain data that says what each pass does. */
import { LimitError } from "../../runtime/errors.ts";
import type { Limits } from "../../runtime/program.ts";
import type { Problem } from "../descriptor/problem.ts";
import { volume } from "../descriptor/sizes.ts";
import { type Boundary, boundaryOf, workingFormat } from "./boundary.ts";
import { type PlacedDraft, placeBuffers } from "./buffers.ts";
import type { Outline } from "./draft.ts";
import { nominal } from "./strides.ts";
import { convolutionOutlines } from "./tasks/convolution.ts";
import type { Setting } from "./tasks/setting.ts";
import { shortTimeOutlines } from "./tasks/short-time.ts";
import { streamOutlines } from "./tasks/stream.ts";
import { transformOutlines } from "./tasks/transform.ts";
import { type CostedPass, exchangeCapacity, type Machine, mostThreads, planPass, valuesPerThread } from "./tile.ts";

export interface Recipe {
  algorithms: string[];
  boundary: Boundary;
  passes: CostedPass[];
  setup: CostedPass[];
  microseconds: number;
}

/** Beyond this, a workgroup's registers are more than a multiprocessor has. */
const LARGEST_WORKGROUP = 512;
/** The elements that a job is assumed to have when its batch size comes from `bind`. */
const TYPICAL_ELEMENTS = 2 ** 22;

function outlinesOf(setting: Setting): Outline[] {
  const { task } = setting.problem;
  if (task.kind === "shortTime") return shortTimeOutlines(setting, task);
  if (task.kind === "convolution")
    return (task.mode === "stream" ? streamOutlines : convolutionOutlines)(setting, task);
  return transformOutlines(setting, task);
}

export class Planner {
  readonly #problem: Problem;
  readonly #machine: Machine;
  readonly #boundary: Boundary;
  /** Most promising first. */
  readonly outlines: Outline[];

  constructor(problem: Problem, limits: Limits) {
    const double = problem.precision === "f64";
    const boundary = boundaryOf(problem);
    const entryElements = nominal(volume(boundary.input.dims.slice(1).map(({ size }) => size)));
    const entries = problem.parameters.batch
      ? Math.ceil(TYPICAL_ELEMENTS / entryElements)
      : nominal(volume(boundary.entryAxes.map(({ size }) => size)));
    const tile = Math.min(LARGEST_WORKGROUP, mostThreads(limits)) * valuesPerThread(double);
    this.#problem = problem;
    this.#machine = { limits, double, entries };
    this.#boundary = boundary;
    this.outlines = outlinesOf({
      problem,
      boundary,
      room: { tile, reals: exchangeCapacity(limits, double, 1), shared: false },
    })
      .filter(({ estimate }) => Number.isFinite(estimate))
      .sort((a, b) => a.estimate - b.estimate);
    if (this.outlines.length === 0)
      throw new LimitError("This transform is too long for the target. Use a shorter one.");
  }

  #place({ drafts, setup }: Outline): { drafts: PlacedDraft[]; setup: PlacedDraft[] } {
    const { inPlace, input, output, task } = this.#problem;
    const placement = {
      format: workingFormat(this.#problem),
      mayPad: task.kind !== "complex" || drafts.some(({ body }) => body.some((step) => "spare" in step && step.spare)),
    };
    return {
      drafts: placeBuffers(drafts, { ...placement, ...(inPlace && { sharedOffsets: [input.offset, output.offset] }) }),
      setup: placeBuffers(setup, placement),
    };
  }

  /** For each pass of an outline, the best `count` ways to run it. */
  alternatives(outline: Outline, count: number): CostedPass[][] {
    return this.#place(outline).drafts.map((draft) => planPass(draft, this.#machine, count));
  }

  recipe(outline: Outline, passes: CostedPass[]): Recipe {
    const setup = this.#place(outline).setup.map((draft) => planPass(draft, { ...this.#machine, entries: 1 })[0]);
    return { algorithms: outline.algorithms, boundary: this.#boundary, passes, setup, microseconds: totalTime(passes) };
  }

  /** Plans the likeliest outlines of each number of passes in full, and gives them best first. */
  rank(breadth = 1): { outline: Outline; passes: CostedPass[] }[] {
    const tried = new Map<number, number>();
    const planned: { outline: Outline; passes: CostedPass[] }[] = [];
    for (const outline of this.outlines) {
      const count = tried.get(outline.drafts.length) ?? 0;
      // The estimate is for a full GPU; a small job may gain from more and smaller tiles.
      const small = planned[0]?.passes.some(({ demands }) => demands.tiles < 132);
      const unlikely = outline.estimate > this.outlines[0].estimate * (1 + 0.4 * breadth);
      if (count >= 5 * breadth || (unlikely && !(small && count < 2))) continue;
      tried.set(outline.drafts.length, count + 1);
      const passes = this.alternatives(outline, 1).flat();
      if (passes.length >= outline.drafts.length) planned.push({ outline, passes });
    }
    if (planned.length === 0) throw new LimitError("No plan for this transform fits the target's workgroups.");
    return planned.sort((a, b) => totalTime(a.passes) - totalTime(b.passes));
  }

  best(): Recipe {
    const [{ outline, passes }] = this.rank();
    return this.recipe(outline, passes);
  }
}

const totalTime = (passes: CostedPass[]): number => passes.reduce((total, { microseconds }) => total + microseconds, 0);
