/** The CPU reference takes seconds on a long transform, so it runs in threads while the GPU times the next case. */
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import type { Verdict } from "../../../compiler/api/verify/judge.ts";
import type { Sample } from "../../../compiler/api/verify/sample.ts";
import { IS_DENO } from "../../support/host-device.ts";

const SCRIPT = new URL("judge-worker.ts", import.meta.url);

/** Node's workers read TypeScript only once tsx is registered in them. */
const THROUGH_TSX = `import(${JSON.stringify(import.meta.resolve("tsx/esm/api"))}).then(({ register }) => {
  register();
  return import(${JSON.stringify(SCRIPT)});
})`;

const busy = new Set<Promise<unknown>>();

/** Resolves when a core is free for another sample, which also bounds the memory that samples hold. */
export async function freeJudge(): Promise<void> {
  while (busy.size >= Math.max(1, availableParallelism() - 2)) await Promise.race(busy);
}

export async function judgeInThread(sample: Sample): Promise<Verdict> {
  const tensors = sample.sampled.flatMap(({ runs }) => runs.flatMap(Object.values));
  const transferList = [...new Set(tensors.flatMap(({ re, im }) => [re.buffer, im.buffer]))];
  const answer = once(
    new Worker(IS_DENO ? SCRIPT : THROUGH_TSX, { eval: !IS_DENO, execArgv: [], workerData: sample, transferList }),
    "message",
  );
  const settled = Promise.allSettled([answer]).then(() => busy.delete(settled));
  busy.add(settled);
  return (await answer)[0];
}
