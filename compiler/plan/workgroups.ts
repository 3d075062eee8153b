/** The shapes of workgroup that are worth costing for a list of stages. */
import { productOf } from "../codelet/number-theory.ts";
import { exchangeCapacity, LARGEST_WORKGROUP, type Machine, mostThreads, valuesPerThread } from "./machine.ts";
import type { StageProfile } from "./profile.ts";

export interface Lines {
  count: number;
  /** Whether lanes run across lines. Otherwise more lines only fill warps. */
  across: boolean;
  /** Whether all of a tile must lie in workgroup memory at once, before the last stage. */
  parked: boolean;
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
    (threads) => ({
      threads,
      held: Math.max(
        ...stages.map(({ items, values, partsOut }) => (Math.ceil(items / threads) * values * partsOut) / 2),
      ),
    }),
  );
  const bound = Math.max(1.3 * valuesPerThread(double), Math.min(...candidates.map(({ held }) => held)));
  return candidates.filter(({ held }) => held <= bound);
}

export function* workgroupsFor(
  stages: StageProfile[],
  { count, across, parked }: Lines,
  machine: Machine,
): Generator<[lines: number, threadsPerLine: number]> {
  const { limits, double } = machine;
  const most = Math.min(mostThreads(limits), across ? 1024 : 256);
  const parkedReals = parked ? productOf(Object.values(stages[stages.length - 2].sizes)) : 0;
  for (const { threads, held } of threadCounts(stages, machine)) {
    const filling = [1, 2, 3, 4, 8].map((warps) => Math.max(1, Math.floor((32 * warps) / threads)));
    for (const lines of new Set([1, 2, 4, 8, 16, 32, 64, 128, ...filling])) {
      const idles = (lines * threads < 24 && lines < count) || lines >= 2 * count;
      const overflows =
        lines * threads > most ||
        lines * threads * held > 1.25 * LARGEST_WORKGROUP * valuesPerThread(double) ||
        lines * parkedReals > exchangeCapacity(limits, double, lines);
      // One line always runs, so a parked tile may be that small.
      if (lines === 1 ? parked || !idles : !idles && !overflows) yield [lines, threads];
    }
  }
}
