/** Reads timed passes, and works out afresh what each asks of the GPU, so that timings outlive changes to the model. */
import { readFileSync } from "node:fs";
import { resolve } from "../../../compiler/descriptor/resolve.ts";
import { describeTile } from "../../../compiler/plan/describe.ts";
import { Planner } from "../../../compiler/plan/recipe.ts";

export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return [...groups.values()];
}

/** One list for each pass of each route of each job. Passes that the planner no longer offers are left out. */
export function readSamples(paths: string[]) {
  const samples = paths.flatMap((path) => JSON.parse(readFileSync(path, "utf8")));
  return groupBy(samples, ({ job }) => JSON.stringify(job)).flatMap((ofJob) => {
    const [{ job }] = ofJob;
    const planner = new Planner(resolve(job.descriptor), job.limits);
    return groupBy(ofJob, ({ route }) => route).flatMap((ofRoute) => {
      const outlines = planner.outlines.filter(({ algorithms }) => algorithms.join("; ") === ofRoute[0].route);
      const offered = new Map();
      for (const outline of outlines.toReversed())
        for (const [place, ways] of planner.alternatives(outline, Infinity).entries())
          for (const { pass, demands } of ways) offered.set(`${place} ${describeTile(pass)}`, demands);
      const known = ofRoute.map((sample) => ({
        ...sample,
        passes: outlines[0]?.drafts.length,
        demands: offered.get(`${sample.place} ${sample.tile}`),
      }));
      return groupBy(
        known.filter(({ demands }) => demands),
        ({ place }) => place,
      );
    });
  });
}
