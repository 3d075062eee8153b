/** The shapes of workgroup that are worth costing for a list of stages. */
import { productOf } from "../../math/number-theory.ts";
import type { StageProfile } from "../cost/stage-work.ts";
import { exchangeCapacity, LARGEST_WORKGROUP, type Machine, mostThreads, valuesPerThread } from "../machine.ts";

export interface Lines {
  count: number;
  /** Whether lanes run across lines. Otherwise more lines only fill warps. */
  across: boolean;
  /** Whether all of a tile must lie in workgroup memory at once, before the last stage. */
  parked: boolean;
}

export interface Workgroup {
  lines: number;
  threadsPerLine: number;
  halved?: boolean;
}

/** The complex values that one invocation holds at most. */
function heldBy(stages: StageProfile[], threads: number): number {
  let held = 0;
  for (const { items, values, partsOut } of stages)
    held = Math.max(held, (Math.ceil(items / threads) * values * partsOut) / 2);
  return held;
}

/** One or two work items of some stage for each invocation, and the complex values that each then holds at most. */
function threadCounts(stages: StageProfile[], { limits, double }: Machine): { threads: number; held: number }[] {
  const working = stages.filter(({ values }) => values > 2);
  const largest = Math.max(...stages.map(({ items, values }) => items * values));
  const counts =
    working.length > 0
      ? working.flatMap(({ items }) => [items, Math.ceil(items / 2)])
      : [1, 4, 16].map((values) => Math.ceil(largest / values));
  const candidates = [...new Set(counts.map((count) => Math.ceil(count / Math.ceil(count / mostThreads(limits)))))].map(
    (threads) => ({ threads, held: heldBy(stages, threads) }),
  );
  const bound = Math.max(1.3 * valuesPerThread(double), Math.min(...candidates.map(({ held }) => held)));
  return candidates.filter(({ held }) => held <= bound);
}

/** One line always runs, so a parked tile may be that small. */
function fits(
  stages: StageProfile[],
  { parked }: Lines,
  { lines, threadsPerLine }: Workgroup,
  { limits, double }: Machine,
): boolean {
  if (lines * threadsPerLine > mostThreads(limits)) return false;
  if (!parked || lines === 1) return true;
  return lines * productOf(Object.values(stages[stages.length - 2].sizes)) <= exchangeCapacity(limits, double, lines);
}

/** Whether a workgroup from elsewhere keeps to the limits, and to shaders that compile in reasonable time. */
export const canRun = (stages: StageProfile[], tile: Lines, workgroup: Workgroup, machine: Machine): boolean =>
  fits(stages, tile, workgroup, machine) &&
  heldBy(stages, workgroup.threadsPerLine) <=
    2 * Math.max(...threadCounts(stages, machine).map(({ held }) => held), valuesPerThread(false));

export function workgroupsFor(stages: StageProfile[], tile: Lines, machine: Machine): Workgroup[] {
  const { count, across, parked } = tile;
  const workgroups: Workgroup[] = [];
  for (const { threads, held } of threadCounts(stages, machine)) {
    const filling = [1, 2, 3, 4, 8].map((warps) => Math.max(1, Math.floor((32 * warps) / threads)));
    for (const lines of new Set([1, 2, 4, 8, 16, 32, 64, 128, ...filling])) {
      const idles = (lines * threads < 24 && lines < count) || lines >= 2 * count;
      const overflows =
        (!across && lines * threads > 256) ||
        lines * threads * held > 1.25 * LARGEST_WORKGROUP * valuesPerThread(machine.double);
      if (lines === 1 ? idles && !parked : idles || overflows) continue;
      const workgroup = { lines, threadsPerLine: threads };
      if (fits(stages, tile, workgroup, machine)) workgroups.push(workgroup);
    }
  }
  return workgroups;
}
