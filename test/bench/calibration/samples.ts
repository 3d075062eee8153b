/** Joins timings to the planner's present counts, so that a fit follows every change to the cost model. */
import { greatest, group, median } from "d3-array";
import { keyOf, structureOf } from "../../../compiler/api/tune/calibration.ts";
import { preparePipelines } from "../../../compiler/index.ts";
import { computationOf } from "../../../compiler/pipeline/index.ts";
import type { TileCounts } from "../../../compiler/plan/cost/counts.ts";
import { Planner } from "../../../compiler/plan/planner.ts";
import { passesTiledLike, sameStages, tilingOf } from "../../../compiler/plan/tiles/tiling.ts";
import type { DeviceModel } from "../../../compiler/recipe/device-model.ts";
import { LISTED } from "../cases.ts";
import { PIPELINE_JOBS } from "../modes/pipeline-jobs.ts";
import type { Timing } from "./timings.ts";

await preparePipelines();

export interface Sample {
  key: string;
  counts: TileCounts;
  microseconds: number;
}

export interface TimedJob {
  job: Timing["job"];
  listed: boolean;
  /** What its passes were counted for. */
  model: DeviceModel;
  /** For each plan, for each of its passes, the tiles that were timed. */
  plans: Sample[][][];
}

const groupsOf = <Item>(items: Item[], by: (item: Item) => unknown): Item[][] => [
  ...group(items, (item) => JSON.stringify(by(item))).values(),
];

const plannerFor = ({ descriptor, limits }: Timing["job"], device: DeviceModel): Planner =>
  new Planner(computationOf(descriptor), limits, { device });

/** Two cards of one model differ by about a percent. The passes that a run timed again put it on the first one's scale. */
function onOneScale(timings: Timing[]): Timing[] {
  const earlier = new Map<string, number>();
  return groupsOf(timings, ({ run }) => run).flatMap((ofRun) => {
    const scale = median(ofRun, (timing) => earlier.get(keyOf(timing)) / timing.microseconds) ?? 1;
    const scaled = ofRun.map((timing) => ({ ...timing, microseconds: scale * timing.microseconds }));
    for (const timing of scaled) earlier.set(keyOf(timing), timing.microseconds);
    return scaled;
  });
}

/** Several timings of one tile become one sample. */
function samplesOf(untiled, machine, timings: Timing[]): Sample[] {
  return groupsOf(timings, keyOf).flatMap((repeats) => {
    const [{ tiling }] = repeats;
    const found = passesTiledLike(untiled, machine, tiling).find(({ pass }) => sameStages(tilingOf(pass), tiling));
    const microseconds = median(repeats, (each) => each.microseconds);
    return found ? [{ key: keyOf(repeats[0]), counts: found.counts, microseconds }] : [];
  });
}

/** Plans and tiles that the planner can no longer build are left out. */
export function timedJobs(timings: Timing[], device: DeviceModel): TimedJob[] {
  return groupsOf(onOneScale(timings), ({ job }) => job).map((ofJob) => {
    const [{ job }] = ofJob;
    const planner = plannerFor(job, device);
    const byStructure = group(planner.candidatePlans, (candidate) => JSON.stringify(structureOf(planner, candidate)));
    const plans = groupsOf(ofJob, ({ plan }) => plan).flatMap((ofPlan) => {
      const ofPass = group(ofPlan, ({ place }) => place);
      const readings = (byStructure.get(JSON.stringify(ofPlan[0].plan)) ?? []).map((candidate) =>
        planner
          .untiled(candidate)
          .passes.map((untiled, place) => samplesOf(untiled, planner.machine, ofPass.get(place) ?? [])),
      );
      // A packed real transform has the length of a complex one, but other stages.
      return readings.length > 0 ? [greatest(readings, (passes) => passes.flat().length)] : [];
    });
    return {
      job,
      listed: [...LISTED, ...PIPELINE_JOBS].some(({ name }) => name === job.name.replace(/ full$/, "")),
      model: device,
      plans,
    };
  });
}

/** The measured time of the plan that a device model chooses, or NaN if one of its passes was never timed. */
export function timeOfChoice({ job, plans }: TimedJob, device: DeviceModel): number {
  const planner = plannerFor(job, device);
  const [{ candidate, passes }] = planner.rank();
  const plan = structureOf(planner, candidate);
  return passes.reduce((total, { pass }, place) => {
    const chosen = keyOf({ job, plan, place, tiling: tilingOf(pass) });
    return total + (plans.flat(2).find(({ key }) => key === chosen)?.microseconds ?? Number.NaN);
  }, 0);
}
