/** Reads timed passes, and works out afresh what each asks of the GPU, so that timings outlive changes to the model. */
import { readFileSync } from "node:fs";
import { resolve } from "../../../compiler/descriptor/resolve.ts";
import { Planner } from "../../../compiler/plan/planner.ts";

export const keyOf = ({ job, route, place, tile }) => [job.name, route, place, tile].join("|");

export function groupBy(items, nameOf) {
  const groups = new Map();
  for (const item of items) groups.set(nameOf(item), [...(groups.get(nameOf(item)) ?? []), item]);
  return [...groups.values()];
}

/** One list for each pass of each route of each job. Passes that the planner no longer offers are left out. */
export function readSamples(paths: string[]) {
  const samples = paths.flatMap((path) => JSON.parse(readFileSync(path, "utf8")));
  return groupBy(samples, ({ job }) => JSON.stringify(job)).flatMap((ofJob) => {
    const [{ job }] = ofJob;
    const planner = new Planner(resolve(job.descriptor), job.limits);
    return groupBy(ofJob, ({ route }) => route).flatMap((ofRoute) => {
      const candidatePlans = planner.candidatePlans.filter(
        ({ algorithms }) => algorithms.join("; ") === ofRoute[0].route,
      );
      const known = ofRoute.map((sample) => {
        const names = Array(sample.place + 1)
          .fill("")
          .with(sample.place, sample.tile);
        const ways = candidatePlans
          .map((candidate) => planner.named(candidate, names))
          .find((each) => each[sample.place]);
        return { ...sample, passes: ways?.length, demands: ways?.[sample.place].demands };
      });
      return groupBy(
        known.filter(({ demands }) => demands),
        ({ place }) => place,
      );
    });
  });
}
