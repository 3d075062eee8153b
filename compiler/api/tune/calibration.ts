/**
 * The passes whose times the cost model is fitted to. `npm run calibrate` and the site's benchmark page both time these.
 * A pass is stored by its structure alone, so its timing outlives changes to the planner's names, to its search and to
 * the cost model.
 */
import type { Limits, Program } from "../../../runtime/program.ts";
import type { AnyDescriptor } from "../../descriptor/pipeline-schema.ts";
import { computationOf } from "../../pipeline/index.ts";
import { stepsOf } from "../../plan/passes/untiled-pass.ts";
import { type CandidatePlan, Planner, type TiledPlan } from "../../plan/planner.ts";
import { type Tiling, tilingOf } from "../../plan/tiles/tiling.ts";
import { assemble } from "../../program/assemble.ts";
import { fittingPlan } from "../../program/fitting.ts";
import { supportOf } from "../../program/support.ts";
import { writeVariant } from "../../program/variant.ts";
import type { CostWeights, DeviceModel } from "../../recipe/device-model.ts";
import { turnsIn } from "../../recipe/shape.ts";
import { type Field, isField, type Memory } from "../../recipe/steps.ts";
import { dummyOf } from "./harness.ts";
import { Search } from "./search.ts";

/** Plans that the model thinks this much slower than its choice teach it little. */
const HOPELESS = 1.3;
/** The choices of so many models with shaken weights are timed early, as a refit is likeliest to move to those. */
const SHAKEN_MODELS = 8;
const SHAKE = 0.3;
/** A pass is timed over the whole job, in one dispatch. */
const UNCHUNKED = 2 ** 31;

/** For each pass of a plan: the lengths that it transforms, in order, and whether it writes the buffer that it reads. */
export type PlanStructure = { lengths: number[]; inPlace: boolean; loops?: boolean }[];

export interface PassLabel {
  job: { name: string; descriptor: AnyDescriptor; limits: Limits };
  plan: PlanStructure;
  /** Of the pass in the plan. */
  place: number;
  tiling: Tiling;
}

export interface PassTiming extends PassLabel {
  microseconds: number;
}

export interface PassToTime {
  label: PassLabel;
  /** Whether it is the planner's own choice. */
  chosen: boolean;
  /** Runs this pass alone. */
  program: Program;
}

const bufferOf = (end: Memory | Field): string | undefined => (isField(end) ? undefined : end.buffer);

export const structureOf = (planner: Planner, candidate: CandidatePlan): PlanStructure =>
  planner.untiled(candidate).passes.map(({ chains }) => ({
    lengths: chains.flatMap(({ body }) => body).flatMap((step) => (step.kind === "dft" ? [step.size] : [])),
    inPlace: bufferOf(chains[0].source) === bufferOf(chains[0].sink),
    ...(turnsIn(chains.flatMap(stepsOf)) && { loops: true }),
  }));

export const keyOf = ({ job, plan, place, tiling }: PassLabel): string => JSON.stringify([job, plan, place, tiling]);

function shaken(model: DeviceModel, random: () => number): DeviceModel {
  const weights = Object.entries(model.weights).map(([name, weight]) => [
    name,
    weight * Math.exp(SHAKE * (2 * random() - 1)),
  ]);
  return { ...model, weights: Object.fromEntries(weights) as CostWeights };
}

/** First the passes of the planner's choice, and then their rivals whose keys are not `known`. It adds those that it gives. */
export function* passesToTime(
  job: PassLabel["job"],
  device: DeviceModel,
  known: Set<string>,
  random: () => number,
): Generator<PassToTime> {
  const { limits } = job;
  const computation = computationOf(job.descriptor);
  const support = supportOf(computation);
  const { planner } = fittingPlan(computation, limits, device, support);
  const [best] = planner.rank();

  function* offer({ candidate, passes }: TiledPlan, place: number, chosen: boolean): Generator<PassToTime> {
    const label = { job, plan: structureOf(planner, candidate), place, tiling: tilingOf(passes[place].pass) };
    if (known.has(keyOf(label)) && !chosen) return;
    known.add(keyOf(label));
    const { variant } = writeVariant(computation, planner.recipe(candidate, passes), limits, support);
    const whole = assemble(computation, [variant], support);
    const program = dummyOf(whole, { ...variant, scratchLimit: UNCHUNKED }, [variant.dispatches[place]]);
    yield { label, chosen, program };
  }

  for (const place of best.passes.keys()) yield* offer(best, place, true);
  for (let model = 0; model < SHAKEN_MODELS; model++) {
    const [near] = new Planner(computation, limits, { device: shaken(device, random) }).rank();
    for (const place of near.passes.keys()) yield* offer(near, place, false);
  }
  for (const { contest, tiled } of new Search(planner).next(Number.POSITIVE_INFINITY)) {
    const rival = planner.priced(contest.candidate, contest.favourites.with(contest.place, tiled));
    if (rival.price <= HOPELESS * best.price) yield* offer(rival, contest.place, false);
  }
}
