import type { AnyDescriptor } from "../../compiler/descriptor/pipeline-schema.ts";
import { type Descriptor, TARGETS, type TargetName, type Tuning } from "../../compiler/index.ts";
import { computationOf } from "../../compiler/pipeline/index.ts";
import { algorithmsOf, Planner } from "../../compiler/plan/planner.ts";
import type { Recipe } from "../../compiler/plan/recipe.ts";
import { entryOf } from "../../compiler/program/tuning/entry.ts";
import { withEntry } from "../../compiler/program/tuning/tuning.ts";
import type { Limits } from "../../runtime/program.ts";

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

/** Candidates of one kind that are tiled to find its cheapest. */
const TRIED = 6;

/** A tuning with a convolution's cheapest plan that is a direct sum, or that is not, and its predicted microseconds. */
export function convolveBy(method: "direct" | "fft", descriptor: AnyDescriptor, limits: Limits) {
  const planner = new Planner(computationOf(descriptor), limits);
  const [{ candidate, passes, price }] = planner.candidatePlans
    .filter((each) => /direct sum/.test(algorithmsOf(each).join()) === (method === "direct"))
    .slice(0, TRIED)
    .map((each) => ({ each, tiles: planner.alternatives(each, 1) }))
    .filter(({ tiles }) => tiles.every((found) => found.length > 0))
    .map(({ each, tiles }) => planner.priced(each, tiles.flat()))
    .sort((a, b) => a.price - b.price);
  return { tuning: withEntry(undefined, entryOf({ descriptor, limits }, planner.recipe(candidate, passes))), price };
}
