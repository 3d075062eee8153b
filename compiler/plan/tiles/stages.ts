/** Turns a pass's transforms into stages, given a schedule for each. */
import { gcd } from "../../math/number-theory.ts";
import { type Dft, isReduction, type Operation, type UntiledStep } from "../../recipe/steps.ts";
import type { ScheduledStep } from "../cost/profile.ts";
import { hasFreeOrder } from "./coprime.ts";
import type { RadixSchedule } from "./radices.ts";

/** Neighbouring transforms of different dimensions, which may share stages. */
export type DftGroup = Dft[];

export function groupDfts(steps: UntiledStep[]): (DftGroup | Exclude<UntiledStep, Dft>)[] {
  const grouped: (DftGroup | Exclude<UntiledStep, Dft>)[] = [];
  for (const step of steps) {
    const last = grouped.at(-1);
    if (step.kind !== "dft") grouped.push(step);
    else if (Array.isArray(last) && last.every((other) => areIndependent(other, step))) last.push(step);
    else grouped.push([step]);
  }
  // A transposed group takes its dimensions in the reverse order of the forward one, so that the two meet in the same registers.
  return grouped.map((entry) => (Array.isArray(entry) && entry[0].transposed ? entry.toReversed() : entry));
}

const areIndependent = (a: Dft, b: Dft): boolean =>
  a.dim !== b.dim &&
  a.transposed === b.transposed &&
  !a.earlier.some(({ name }) => name === b.dim) &&
  !b.earlier.some(({ name }) => name === a.dim);

export const signatureOf = (group: DftGroup): string => group.map(({ dim, size }) => `${dim} ${size}`).join();

export function stagesOf(group: DftGroup, schedule: RadixSchedule): ScheduledStep[] {
  const spans = group.map(() => 1);
  const coprimes = group.map(() => 1);
  const stages = schedule.map((radices): ScheduledStep => {
    const operations = group.flatMap((dft, dim): Operation[] => {
      const [radix, span] = [radices[dim], spans[dim]];
      spans[dim] *= radix;
      if (hasFreeOrder(dft) && gcd(span, dft.size / span) === 1) coprimes[dim] = span;
      if (radix === 1) return [];
      // Spelled out, as spreading would take a tenth of the planner's time.
      const { size, inverse, transposed, earlier, earlierBins, spare } = dft;
      const coprime = coprimes[dim];
      return [
        {
          kind: "butterfly",
          dim: dft.dim,
          size,
          inverse,
          transposed,
          earlier,
          earlierBins,
          spare,
          radix,
          span,
          coprime,
        },
      ];
    });
    return { kind: "stage", operations };
  });
  return group[0].transposed ? stages.reverse() : stages;
}

/** The one stage that does the work of two, if they are a real transform's post-processing and the butterflies beside it. */
function pairedStage(first: ScheduledStep | undefined, second: ScheduledStep): ScheduledStep | undefined {
  if (first?.kind !== "stage" || second.kind !== "stage") return undefined;
  if (first.operations.length !== 1 || second.operations.length !== 1) return undefined;
  const [[before], [after]] = [first.operations, second.operations];
  const inverse = before.kind === "realPostprocess";
  const [postprocess, paired] = inverse ? [before, after] : [after, before];
  if (postprocess.kind !== "realPostprocess" || postprocess.paired || paired.kind !== "butterfly") return undefined;
  const { dim, size, radix, earlier, spare } = paired;
  const isWhole = dim === postprocess.dim && size === postprocess.size && earlier.length === 0 && !spare;
  const fits = isWhole && postprocess.inverse === inverse && radix < size;
  return fits ? { kind: "stage", operations: [{ ...postprocess, paired }] } : undefined;
}

export function withButterfliesPaired(steps: ScheduledStep[]): ScheduledStep[] {
  const result: ScheduledStep[] = [];
  for (const step of steps) {
    const paired = pairedStage(result.at(-1), step);
    if (paired) result.pop();
    result.push(paired ?? step);
  }
  return result;
}

/** A stage that only redistributes the values among the invocations. */
export const REDISTRIBUTE: ScheduledStep = { kind: "stage", operations: [] };

/**
 * Adds a stage before each step that needs its values in registers and would find none there: the store, a scatter,
 * and the others that `needsHeld`. Each level of a reduction but the last is held too, to spread it over invocations.
 */
export function withValuesHeld(
  steps: ScheduledStep[],
  startsHeld: boolean,
  needsHeld: (step: ScheduledStep) => boolean,
): ScheduledStep[] {
  const lastFold = steps.findLastIndex(({ kind }) => kind === "fold");
  const result: ScheduledStep[] = [];
  let held = startsHeld;
  for (const [place, step] of steps.entries()) {
    const needs = step.kind === "scatter" || needsHeld(step);
    if (needs && !held) result.push(REDISTRIBUTE);
    result.push(step);
    held = (held || needs || step.kind === "stage") && step.kind !== "gather" && !isReduction(step);
    if (step.kind !== "fold" || place === lastFold) continue;
    result.push(REDISTRIBUTE);
    held = true;
  }
  return held ? result : [...result, REDISTRIBUTE];
}
