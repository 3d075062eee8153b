/** How much the tuner gains over the cost model. Processes compile side by side, and take turns on the GPU. */
import { type ChildProcess, fork } from "node:child_process";
import { availableParallelism } from "node:os";
import { seededRandom } from "../../../compiler/reference/random.ts";
import type { Mode } from "../bench.ts";
import { shrink } from "../cases.ts";
import { randomCases } from "../random-cases.ts";
import { CHECK_COLUMNS, meanLine, type Row } from "../report.ts";

/** Each holds an input, an output and scratch on the GPU. */
const MOST_WORKERS = 12;

/** Sends a request, and resolves to the first answer of this kind. */
function ask(worker: ChildProcess, request: object, kind: string): Promise<{ rows: Row[] }> {
  return new Promise((resolve, reject) => {
    const die = () => reject(new Error("A tuning process died."));
    worker.once("exit", die).on("message", function listen(message: { kind: string; rows: Row[] }) {
      if (message.kind !== kind) return;
      worker.off("exit", die).off("message", listen);
      resolve(message);
    });
    worker.send(request, (error) => error && die());
  });
}

export const tuned: Mode = async ({ count, seed, mostBytes, selection, cases, verify, seconds }) => {
  const isSelected = [selection.group, selection.name, selection.descriptor].some((words) => words?.length);
  const chosen = isSelected
    ? cases()
    : randomCases(count, seededRandom(seed)).flatMap((each) => shrink(each, mostBytes));
  const size = Math.max(1, Math.min(MOST_WORKERS, availableParallelism() - 1, chosen.length));
  const workers = Array.from({ length: size }, () => fork(new URL("tuned-worker.ts", import.meta.url)));
  let turn: Promise<unknown> = Promise.resolve();
  for (const worker of workers)
    worker.on("message", ({ kind }: { kind: string }) => {
      if (kind === "waiting") turn = turn.then(() => ask(worker, {}, "done")).catch(() => {});
    });

  const waiting = [...chosen.entries()];
  let rows: Row[];
  try {
    await Promise.all(
      workers.map(async (worker) => {
        for (let next = waiting.shift(); next; next = waiting.shift())
          await ask(worker, { place: next[0], ...next[1], seconds }, "tuned");
      }),
    );
    // The checks move much data, so they wait until nothing is being timed.
    const answers = await Promise.all(workers.map((worker) => ask(worker, { verify }, "rows")));
    rows = answers.flatMap((answer) => answer.rows).sort((a, b) => Number(a.place) - Number(b.place));
  } finally {
    for (const worker of workers) worker.kill();
  }
  return {
    title: `The default plan against the tuned one${isSelected ? "" : `, on random shapes of seed ${seed}`}`,
    columns: {
      name: "Case",
      candidates: "Passes timed",
      defaultUs: "Default, us",
      us: "Tuned, us",
      gain: "Ratio",
      usual: "Default",
      winner: "Tuned",
      ...CHECK_COLUMNS,
    },
    rows,
    summary: meanLine("Default time over tuned time", rows, "gain"),
  };
};
