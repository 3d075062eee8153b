/**
 * Migrates an entry of format 1, which only named its choice in words. No other file knows those words. The planner's
 * names may have changed since, so a plan is found by its structure: the lengths that its passes transform.
 */
import * as v from "valibot";
import { LimitError } from "../../../runtime/errors.ts";
import { limitsOf } from "../../descriptor/target.ts";
import type { Computation } from "../../pipeline/computation.ts";
import type { Machine } from "../../plan/machine.ts";
import type { UntiledPass } from "../../plan/passes/untiled-pass.ts";
import { Planner, type TiledPlan } from "../../plan/planner.ts";
import { planPass } from "../../plan/tiles/search.ts";
import type { CostedPass } from "../../plan/tiles/space.ts";
import { passesTiledLike, radixTable, sameStages, type Tiling, tilingOf } from "../../plan/tiles/tiling.ts";
import { readHooks } from "../../wgsl/hooks/hooks.ts";
import { limitsBeside } from "../../wgsl/hooks/limits.ts";
import { type EntryHeader, entryError, entryOf, type TuningEntry } from "./entry.ts";

export const FORMAT_1_FIELDS = { algorithms: v.array(v.string()), passes: v.array(v.string()) };

export interface Format1Entry extends EntryHeader {
  /** One for each axis, such as `Bluestein 37 (72)`, and perhaps `NO_PASS_IN_PLACE`. */
  algorithms: string[];
  /** Such as `deal, 8:2x2:1*, 4:1, mirror by 16 x 8, halved`: the stages, the invocations for each line, and the lines. */
  passes: string[];
}

const NO_PASS_IN_PLACE = "no pass in place";
const PASS = /^(.+) by ([1-9]\d*) x ([1-9]\d*)(, halved)?(, all channels)?$/;
/** A stage without butterflies, or radices, each with its axis if the pass has several. A star marks lanes across lines. */
const STAGE = /^(?:deal|mirror|(\d+(?::\w+?)?(?:x\d+:\w+?)*))(\*)?$/;
const QUOTED_CHARACTERS = 300;

function parsePass(words: string): Tiling | undefined {
  const [, stageWords, threadsPerLine, linesPerTile, halved, channels] = PASS.exec(words) ?? [];
  // No stage has more than a few butterflies, and a bound keeps the pattern quick on any text.
  const stages = stageWords?.split(", ").map((word) => (word.length < 80 ? STAGE.exec(word) : null));
  if (!stages?.every((stage) => stage !== null)) return undefined;
  const butterflies = stages.map(([, radices]) =>
    (radices?.split("x") ?? []).map((word) => word.split(":")).map(([radix, dim = ""]) => ({ dim, radix: +radix })),
  );
  if (butterflies.flat().some(({ radix }) => radix < 2)) return undefined;
  return {
    stages: radixTable(butterflies).map((radices, place) => ({ radices, acrossLines: stages[place][2] === "*" })),
    threadsPerLine: Number(threadsPerLine),
    linesPerTile: Number(linesPerTile),
    halveExchanges: halved !== undefined,
    holdChannels: channels !== undefined,
  };
}

const hasButterflies = ({ stages }: Tiling): boolean => stages.some(({ radices }) => radices.length > 0);

/** With the stored staging and lanes, or else with the fastest. */
function closestPass(untiled: UntiledPass, machine: Machine, tiling: Tiling | undefined): CostedPass | undefined {
  if (!tiling) return undefined;
  const passes = passesTiledLike(untiled, machine, tiling);
  return passes.find(({ pass }) => sameStages(tilingOf(pass), tiling)) ?? passes[0];
}

/** Passes with butterflies must match one to one, in order. The others take the stored workgroups where they can. */
function tileAsStored(placed: UntiledPass[], machine: Machine, tilings: Tiling[]): CostedPass[] | undefined {
  const transforming = tilings.filter(hasButterflies);
  const copying = tilings.filter((tiling) => !hasButterflies(tiling));
  const passes: CostedPass[] = [];
  for (const untiled of placed) {
    const pass = untiled.chains.some(({ body }) => body.some(({ kind }) => kind === "dft"))
      ? closestPass(untiled, machine, transforming.shift())
      : (closestPass(untiled, machine, copying.shift()) ?? planPass(untiled, machine)[0]);
    if (!pass) return undefined;
    passes.push(pass);
  }
  return transforming.length === 0 ? passes : undefined;
}

const numbersIn = (algorithms: string[]): string => `${algorithms.join().match(/\d+/g)}`;

/** Of the plans with the stored passes: in place or not as stored, then with the same lengths by name, then the fastest. */
function closestPlan(planner: Planner, algorithms: string[], tilings: Tiling[]): TiledPlan | undefined {
  // A stream had one transform in each pass.
  const candidates = planner.candidatePlans.flatMap((candidate) => [candidate, ...planner.separated(candidate)]);
  const plans = candidates.flatMap((candidate) => {
    const passes = tileAsStored(planner.untiled(candidate).passes, planner.machine, tilings);
    return passes ? [planner.priced(candidate, passes)] : [];
  });
  const placedAlike = ({ candidate }: TiledPlan): number =>
    Number(candidate.apart === algorithms.includes(NO_PASS_IN_PLACE));
  const namedAlike = ({ candidate }: TiledPlan): number =>
    Number(numbersIn(candidate.lowering.algorithms) === numbersIn(algorithms));
  return plans.sort((a, b) => placedAlike(b) - placedAlike(a) || namedAlike(b) - namedAlike(a) || a.price - b.price)[0];
}

export function migrateEntry(entry: Format1Entry, computation: Computation): TuningEntry {
  const tilings = entry.passes.map(parsePass);
  try {
    const limits = limitsBeside(readHooks(computation.op), limitsOf(entry.limits));
    const planner = new Planner(computation, limits, { isForFormat1: true });
    const plan = tilings.every((tiling) => tiling !== undefined) && closestPlan(planner, entry.algorithms, tilings);
    if (plan) return entryOf({ ...entry, anyGpu: true }, planner.recipe(plan.candidate, plan.passes));
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
  }
  const choice = entry.passes.join("; ").slice(0, QUOTED_CHARACTERS);
  throw entryError(entry, `chooses "${choice}", which is no plan for that transform`);
}
