/** `npm run sweep`: checks thousands of transforms against the reference, in parallel since compiling dominates. */
import { type ChildProcess, fork } from "node:child_process";
import { availableParallelism } from "node:os";
import yargs from "yargs";
import { GPU_NAMES } from "../../compiler/descriptor/gpu.ts";
import { OPS } from "../../compiler/descriptor/schema.ts";
import { Draws } from "../support/draws.ts";
import { range } from "../support/lengths.ts";
import { type Case, onCpu } from "../support/random-case.ts";
import { GROUP_NAMES, groupsOf } from "./groups.ts";
import type { Outcome } from "./worker.ts";

const settings = yargs(process.argv.slice(2))
  .options({
    groups: { array: true, choices: GROUP_NAMES, default: GROUP_NAMES.filter((name) => name !== "real64") },
    case: { type: "string", describe: "Check only this case, given as the JSON that a mismatch prints" },
    seed: { default: 1, describe: "Of the random group, and of the order" },
    count: { default: 5000, describe: "Cases in the random group" },
    elements: { default: 2 ** 17, describe: "Roughly the largest array in the random group" },
    ops: { array: true, choices: OPS, describe: "The ops of the random group" },
    device: { choices: ["gpu", "cpu"], default: "gpu" },
    gpu: {
      array: true,
      choices: GPU_NAMES,
      describe: "Check each case in the plans of each of these families. Default: nvidia, and any for a random case",
    },
    longest: { type: "number", describe: "Where the length sweeps stop (default: 4096 complex, 512 real)" },
    workers: { default: availableParallelism() },
    seconds: { default: Infinity, describe: "Stop after this long; the order is shuffled, so all groups get a share" },
    "case-seconds": { default: 180, describe: "A case that takes longer is a mismatch" },
    shard: { default: "1/1", describe: "Run only this share of the cases, such as 2/3" },
    shrink: { default: false, describe: "Make each mismatch smaller before printing it" },
  })
  .strict()
  .parseSync();

const groups = groupsOf(settings);
const [shard, shards] = settings.shard.split("/").map(Number);
const onDevice = (job: Case): Case => (settings.device === "cpu" ? onCpu(job) : job);
const listed = settings.groups.flatMap((group) =>
  (settings.gpu ?? [undefined]).flatMap((gpu) =>
    range(0, groups[group].count - 1).map((index) => ({
      group: gpu ? `${group}, ${gpu}` : group,
      make: (): Case => onDevice({ ...groups[group].caseAt(index), ...(gpu && { gpu }) }),
    })),
  ),
);
const shuffled = Draws.seeded(settings.seed)
  .shuffled(listed)
  .filter((_, index) => index % shards === shard - 1);
const queue = settings.case ? [{ group: "given", make: (): Case => JSON.parse(settings.case as string) }] : shuffled;
const total = queue.length;
const deadline = Date.now() + 1000 * settings.seconds;

const tally = new Map<string, { cases: number; mismatches: number; worst: number; "worst at": string }>();

function record(group: string, { job, mismatch, error = Number.NaN, bound = "failed to run" }: Outcome) {
  if (mismatch) console.log(`MISMATCH ${JSON.stringify(job)}\n  ${mismatch}`);
  const key = `${group}: ${bound}`;
  const row = tally.get(key) ?? { cases: 0, mismatches: 0, worst: 0, "worst at": "" };
  tally.set(key, row);
  row.cases++;
  if (mismatch) row.mismatches++;
  if (!(error > row.worst)) return;
  row.worst = Number(error.toPrecision(3));
  row["worst at"] = `${job.descriptor.op}${job.descriptor.type ?? ""} ${job.descriptor.shape.map(String).join("x")}`;
}

/** Resolves to nothing if the sweep's time runs out first. A worker that dies or hangs is a mismatch. */
function ask(worker: ChildProcess, job: Case) {
  return new Promise<Outcome | undefined>((settle) => {
    const finish = (outcome?: Outcome) => {
      clearTimeout(timer);
      worker.removeAllListeners();
      settle(outcome);
    };
    const giveUp = () => {
      worker.kill("SIGKILL");
      finish(Date.now() < deadline ? { job, mismatch: `No answer in ${settings.caseSeconds} s` } : undefined);
    };
    const timer = setTimeout(giveUp, Math.min(1000 * settings.caseSeconds, deadline - Date.now() + 10));
    worker.on("message", finish);
    worker.on("exit", (code, signal) => finish({ job, mismatch: `The process ended with ${signal ?? code}` }));
    worker.send({ job, shrinking: settings.shrink });
  });
}

async function work() {
  let worker: ChildProcess | undefined;
  for (let next = queue.pop(); next && Date.now() < deadline; next = queue.pop()) {
    if (!worker?.connected || worker.killed)
      worker = fork(new URL("worker.ts", import.meta.url), { serialization: "advanced" });
    const outcome = await ask(worker, next.make());
    if (outcome) record(next.group, outcome);
    // A case that failed to run may have cost the worker its device.
    if (outcome?.error === undefined) worker.kill();
  }
  worker?.kill();
}

await Promise.all(range(1, settings.workers).map(work));

const sum = (column: "cases" | "mismatches") => [...tally.values()].reduce((count, row) => count + row[column], 0);
console.table(Object.fromEntries([...tally].sort(([a], [b]) => a.localeCompare(b))));
console.log(
  `${sum("cases")} of ${total} cases checked in ${Math.round(process.uptime())} s with seed ${settings.seed}: ${sum("mismatches")} mismatches`,
);
process.exitCode = sum("mismatches") > 0 || sum("cases") === 0 ? 1 : 0;
