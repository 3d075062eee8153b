import { resolve } from "../../compiler/descriptor/resolve.ts";
import { type Descriptor, TARGETS, type TargetName, type Tuning } from "../../compiler/index.ts";
import { type Choice, choiceOf } from "../../compiler/plan/choice.ts";
import { Planner } from "../../compiler/plan/planner.ts";
import { withEntry } from "../../compiler/program/tuning.ts";

export const tuningOf = (descriptor: Descriptor, target: TargetName, choice: Choice): Tuning =>
  withEntry(undefined, { descriptor, limits: TARGETS[target], ...choice });

/** A tuning that insists on an algorithm in so many passes, whatever the cost model prefers. */
export function insistOn(algorithm: RegExp, passes: number, descriptor: Descriptor, target: TargetName): Tuning {
  const planner = new Planner(resolve(descriptor), TARGETS[target]);
  for (const candidate of planner.candidatePlans) {
    if (candidate.drafts.length !== passes || !algorithm.test(candidate.algorithms.join("; "))) continue;
    const ways = planner.alternatives(candidate, 1).flat();
    if (ways.length === passes) return tuningOf(descriptor, target, choiceOf(candidate, ways));
  }
  throw new Error(`The planner offers no ${algorithm} in ${passes} passes for ${JSON.stringify(descriptor)}`);
}
