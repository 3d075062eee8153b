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
