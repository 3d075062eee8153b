/**
 * What the tile search chose for a pass, as numbers alone, and the way from those back to a pass. That way depends on
 * neither the cost model, nor what the search happens to try, nor the names of dimensions.
 */

import { LARGEST_RADIX } from "../../math/fast-lengths.ts";
import { productOf, range } from "../../math/number-theory.ts";
import { type Pass, stagesIn } from "../../recipe/pass.ts";
import { type Butterfly, butterfliesIn, LINE } from "../../recipe/steps.ts";
import type { Machine } from "../machine.ts";
import type { UntiledPass } from "../passes/untiled-pass.ts";
import type { RadixSchedule } from "./radices.ts";
import { type CostedPass, STAGINGS, TileSpace } from "./space.ts";
import { type DftGroup, signatureOf } from "./stages.ts";

export interface Tiling {
  /** `radices` has one for each dimension that the pass transforms, and is empty in a stage without butterflies. */
  stages: { radices: number[]; acrossLines: boolean }[];
  threadsPerLine: number;
  linesPerTile: number;
  halveExchanges: boolean;
  holdChannels: boolean;
  pairButterflies?: boolean;
}

type Radix = Pick<Butterfly, "dim" | "radix">;

/** For each stage, its radix along each of the dimensions in the order of their names. */
export function radixTable(stages: Radix[][]): number[][] {
  const dims = [...new Set(stages.flat().map(({ dim }) => dim))].sort();
  return stages.map((stage) =>
    stage.length === 0 ? [] : dims.map((name) => stage.find(({ dim }) => dim === name)?.radix ?? 1),
  );
}

export function tilingOf(pass: Pass): Tiling {
  const { threadsPerLine, linesPerTile, tactics } = pass;
  const stages = stagesIn(pass);
  const table = radixTable(stages.map(butterfliesIn));
  return {
    stages: stages.map(({ lanes }, place) => ({ radices: table[place], acrossLines: lanes[0] === LINE })),
    threadsPerLine,
    linesPerTile,
    halveExchanges: tactics.halveExchanges,
    holdChannels: tactics.holdChannels,
    ...(tactics.pairButterflies && { pairButterflies: true }),
  };
}

export const sameStages = (a: Tiling, b: Tiling): boolean => JSON.stringify(a.stages) === JSON.stringify(b.stages);

/** For people. */
export function describeTiling({ stages, threadsPerLine, linesPerTile }: Tiling): string {
  const radices = stages.flatMap(({ radices }) => (radices.length > 0 ? [productOf(radices)] : []));
  return `radices ${radices.join(", ") || "none"}; ${linesPerTile} lines of ${threadsPerLine} invocations`;
}

/** Takes the stages of a group's transforms from the front of `table`. Each transform takes the column of its length. */
function takeSchedule(group: DftGroup, table: number[][]): RadixSchedule | undefined {
  const points = productOf(group.map(({ size }) => size));
  const count = range(table.length + 1).find((rows) => productOf(table.slice(0, rows).flat()) === points);
  if (count === undefined) return undefined;
  const rows = table.splice(0, count);
  const lengths = rows[0].map((_, column) => productOf(rows.map((row) => row[column])));
  const columns = new Map<string, number>();
  for (const { dim, size } of group.toSorted((a, b) => (a.dim < b.dim ? -1 : 1))) {
    const column = lengths.indexOf(size);
    if (column < 0) return undefined;
    columns.set(dim, column);
    lengths[column] = 1;
  }
  const schedule = rows.map((row) => group.map(({ dim }) => row[columns.get(dim) as number]));
  return group[0].transposed ? schedule.reverse() : schedule;
}

/**
 * The passes with a tiling's radices and workgroup, one for each staging and order of lanes, fastest first. There are
 * none if the radices do not multiply to the pass's lengths, or if the machine cannot run the workgroup.
 */
export function passesTiledLike(untiled: UntiledPass, machine: Machine, tiling: Tiling): CostedPass[] {
  const table = tiling.stages.map(({ radices }) => radices).filter((radices) => radices.length > 0);
  if (table.some((radices) => productOf(radices) > LARGEST_RADIX)) return [];
  const space = new TileSpace(untiled, machine, tiling);
  const schedules = new Map<string, RadixSchedule>();
  for (const group of space.groups) {
    const schedule = takeSchedule(group, table);
    if (!schedule) return [];
    schedules.set(signatureOf(group), schedule);
  }
  if (table.length > 0) return [];
  const { linesPerTile: lines, threadsPerLine, halveExchanges } = tiling;
  return STAGINGS.flatMap((staging) => space.candidates(schedules, staging, { lines, threadsPerLine, halveExchanges }))
    .sort((a, b) => a.microseconds - b.microseconds)
    .map(({ build }) => build());
}
