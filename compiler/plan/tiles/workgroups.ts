/** The shapes of workgroup that are worth costing for a list of stages. */
import type { Workgroup } from "../cost/geometry.ts";
import type { StageProfile } from "../cost/stage-work.ts";
import { exchangeCapacity, type Machine, mostThreads, valuesPerThread } from "../machine.ts";

export interface TileLines {
  /** In the whole pass. */
  count: number;
  /** Whether lanes run across lines. Otherwise more lines only fill warps. */
  across: boolean;
  /** Whether all of a tile must lie in workgroup memory at once, for a reduction to loop over. */
  resident: boolean;
}

const LINE_COUNTS = [1, 2, 4, 8, 16, 32, 64, 128];
/** Also tried: as many lines as fill so many warps. */
const WARP_COUNTS = [1, 2, 3, 4, 8];
/** The values for each invocation that are tried in a pass without butterflies. */
const COPIED_VALUES = [1, 4, 16];
/** How far past the device's values an invocation and a workgroup may go, for the cost model to judge the spills. */
const INVOCATION_EXCESS = 1.3;
/** Values that only wait need no registers for arithmetic. */
const EXCESS_WITH_FIELDS = 2;
const WORKGROUP_EXCESS = 1.25;
/** A workgroup should fill this share of a warp. */
const LEAST_WARP_SHARE = 0.75;

/** The complex values that one invocation holds at most. */
function heldBy(stages: StageProfile[], threads: number): number {
  let held = 0;
  for (const { items, values, partsOut, waiting } of stages)
    held = Math.max(held, (Math.ceil(items / threads) * values * partsOut + waiting / threads) / 2);
  return held;
}

/** Invocations for a line that give each one or two work items of some stage, and the values that each then holds. */
function threadCounts(stages: StageProfile[], machine: Machine): { threads: number; held: number }[] {
  const most = mostThreads(machine.limits);
  const candidates: { threads: number; held: number }[] = [];
  const offer = (count: number): void => {
    const threads = Math.ceil(count / Math.ceil(count / most));
    if (!candidates.some((each) => each.threads === threads))
      candidates.push({ threads, held: heldBy(stages, threads) });
  };
  for (const { items, values } of stages) {
    if (values <= 2) continue;
    offer(items);
    offer(Math.ceil(items / 2));
  }
  if (candidates.length === 0) {
    const largest = Math.max(...stages.map(({ items, values }) => items * values));
    for (const values of COPIED_VALUES) offer(Math.ceil(largest / values));
  }
  // An invocation must stay in its column of a block, for its windows to share their samples.
  const keepsColumns = (threads: number): boolean =>
    stages.every(({ windowLoads, loads, items }) => !windowLoads || loads || items % threads === 0);
  const excess = stages.some(({ waiting }) => waiting > 0) ? EXCESS_WITH_FIELDS : INVOCATION_EXCESS;
  const bound = Math.max(excess * valuesPerThread(machine), Math.min(...candidates.map(({ held }) => held)));
  return candidates.filter(({ threads, held }) => held <= bound && keepsColumns(threads));
}

/** One line of a resident tile always fits, as the passes were cut to make it so. */
function keepsToLimits(stages: StageProfile[], tile: TileLines, workgroup: Workgroup, machine: Machine): boolean {
  const { lines, threadsPerLine } = workgroup;
  const { limits, double } = machine;
  if (lines * threadsPerLine > mostThreads(limits)) return false;
  if (!tile.resident || lines === 1) return true;
  return stages.every(
    ({ resident, exchanged }) => !resident || lines * exchanged <= exchangeCapacity(limits, double, lines),
  );
}

/** Whether a workgroup that the search did not propose keeps to the limits, and compiles in reasonable time. */
export function canRun(stages: StageProfile[], tile: TileLines, workgroup: Workgroup, machine: Machine): boolean {
  const usual = Math.max(...threadCounts(stages, machine).map(({ held }) => held), machine.device.registers.values.f32);
  return keepsToLimits(stages, tile, workgroup, machine) && heldBy(stages, workgroup.threadsPerLine) <= 2 * usual;
}

function lineCountsFor(threads: number, simdWidth: number): number[] {
  const counts = LINE_COUNTS.slice();
  for (const warps of WARP_COUNTS) {
    const lines = Math.floor((simdWidth * warps) / threads);
    if (lines > 0 && !counts.includes(lines)) counts.push(lines);
  }
  return counts;
}

export function workgroupsFor(stages: StageProfile[], tile: TileLines, machine: Machine): Workgroup[] {
  const { simdWidth, registers } = machine.device;
  const mostValues = WORKGROUP_EXCESS * registers.fullWorkgroup * valuesPerThread(machine);
  const leastInvocations = LEAST_WARP_SHARE * Math.min(simdWidth, mostThreads(machine.limits) / 2);
  const enoughInvocations = Math.max(...WARP_COUNTS) * simdWidth;
  const workgroups: Workgroup[] = [];
  for (const { threads, held } of threadCounts(stages, machine)) {
    for (const lines of lineCountsFor(threads, simdWidth)) {
      const invocations = lines * threads;
      const underfillsWarp = invocations < leastInvocations && lines < tile.count;
      const idles = underfillsWarp || lines >= 2 * tile.count;
      const needlesslyLarge = !tile.across && invocations > enoughInvocations;
      const tooLarge = needlesslyLarge || invocations * held > mostValues;
      // One line cannot be made smaller, and may be all that a resident tile has memory for.
      const worthCosting = lines === 1 ? !idles || tile.resident : !idles && !tooLarge;
      if (!worthCosting) continue;
      const workgroup = { lines, threadsPerLine: threads };
      if (keepsToLimits(stages, tile, workgroup, machine)) workgroups.push(workgroup);
    }
  }
  return workgroups;
}
