import { type Descriptor, TARGETS, type TargetName, type Tuning } from "../../compiler/index.ts";
import { computationOf } from "../../compiler/pipeline/index.ts";
import { algorithmsOf, Planner } from "../../compiler/plan/planner.ts";
import type { Recipe } from "../../compiler/plan/recipe.ts";
import { entryOf } from "../../compiler/program/tuning/entry.ts";
import { withEntry } from "../../compiler/program/tuning/tuning.ts";

export const tuningOf = (descriptor: Descriptor, target: TargetName, recipe: Recipe): Tuning =>
  withEntry(undefined, entryOf({ descriptor, limits: TARGETS[target] }, recipe));

/** Format 1 names a pass in one line, which makes it the shortest way for a test to ask for one. */
export const tuningInWords = (
  descriptor: Descriptor,
  target: TargetName,
  choice: { algorithms: string[]; passes: string[] },
): Tuning => ({
  format: 1,
  entries: [{ descriptor, limits: TARGETS[target], ...choice }],
});

/** A tuning that insists on an algorithm in so many passes, whatever the cost model prefers. */
export function insistOn(algorithm: RegExp, passes: number, descriptor: Descriptor, target: TargetName): Tuning {
  const planner = new Planner(computationOf(descriptor), TARGETS[target]);
  for (const candidate of planner.candidatePlans) {
    if (!algorithm.test(algorithmsOf(candidate).join("; ")) || planner.untiled(candidate).passes.length !== passes)
      continue;
    const tiled = planner.alternatives(candidate, 1).flat();
    if (tiled.length === passes) return tuningOf(descriptor, target, planner.recipe(candidate, tiled));
  }
  throw new Error(`The planner offers no ${algorithm} in ${passes} passes for ${JSON.stringify(descriptor)}`);
}
