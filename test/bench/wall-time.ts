import { median } from "../../compiler/api/timing.ts";

export async function milliseconds(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median of each piece of work. They take turns, after one turn to warm up, so that drift touches all alike. */
export async function medianMilliseconds(works: (() => unknown)[], budgetMs = 300, turns = 5): Promise<number[]> {
  for (const work of works) await work();
  const times = works.map((): number[] => []);
  const end = performance.now() + budgetMs;
  while (times[0].length < turns || performance.now() < end)
    for (const [index, work] of works.entries()) times[index].push(await milliseconds(work));
  return times.map(median);
}

/** Long enough for the clock, and short enough to fall between two interruptions. */
const TURN_MS = 0.3;
const LEAST_TURNS = 8;

/**
 * The least time of one call of each function, in microseconds. They take turns, so that all meet the same machine, and
 * the least leaves out other processes and the engine's first, unoptimised code.
 */
export async function bestMicroseconds(works: (() => unknown)[], budgetMs: number): Promise<number[]> {
  const best = works.map(() => Number.POSITIVE_INFINITY);
  const end = performance.now() + budgetMs;
  for (let turn = 0; turn < LEAST_TURNS || performance.now() < end; turn++) {
    for (const [index, work] of works.entries()) {
      const calls = Math.max(1, Math.ceil(TURN_MS / best[index]));
      const start = performance.now();
      for (let call = 0; call < calls; call++) {
        const result = work();
        if (result instanceof Promise) await result;
      }
      best[index] = Math.min(best[index], (performance.now() - start) / calls);
    }
  }
  return best.map((time) => 1000 * time);
}
