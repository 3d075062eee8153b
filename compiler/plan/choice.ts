/** A recipe in words that can be stored, and the way back. No name depends on the order of the planner's lists. */

import type { CandidatePlan } from "./passes/untiled-pass.ts";
import type { Planner, Recipe } from "./planner.ts";
import { describeTile } from "./tiles/names.ts";
import type { CostedPass } from "./tiles/space.ts";

export interface Choice {
  algorithms: string[];
  /** Each pass as `describeTile` words it. */
  passes: string[];
}

export const tileName = ({ pass }: CostedPass): string => describeTile(pass);

export const choiceOf = ({ algorithms }: CandidatePlan | Recipe, passes: CostedPass[]): Choice => ({
  algorithms,
  passes: passes.map(tileName),
});

export const describeChoice = ({ algorithms, passes }: Choice): string =>
  `${algorithms.join("; ") || "copying"}: ${passes.map((name) => `[${name}]`).join(" ")}`;

/** Of the recipes that answer to a choice, if any do, the one that the cost model prefers. */
export function recipeOf(planner: Planner, { algorithms, passes: names }: Choice): Recipe | undefined {
  const recipes = planner.candidatePlans.flatMap((candidate) => {
    if (candidate.algorithms.join("\n") !== algorithms.join("\n")) return [];
    const passes = planner.named(candidate, names);
    return passes.length === names.length && passes.every((pass) => pass !== undefined)
      ? [planner.recipe(candidate, passes)]
      : [];
  });
  return recipes.sort((a, b) => a.microseconds - b.microseconds)[0];
}
