/** Tunes each case that it is sent, asking before it uses the GPU. At the end it checks its winners. */
import { on } from "node:events";
import { plan } from "../../../compiler/api/plan.ts";
import { tune } from "../../../compiler/api/tune/index.ts";
import { verify } from "../../../compiler/api/verify/index.ts";
import { computationOf } from "../../../compiler/pipeline/index.ts";
import { Planner } from "../../../compiler/plan/planner.ts";
import { summarizeRecipe } from "../../../compiler/program/explain-text.ts";
import { withEntry } from "../../../compiler/program/tuning/tuning.ts";
import { requestDevice } from "../../../compiler/tools/dawn.ts";

/** The other processes keep the GPU warm. */
const WARMUP_MS = 20;
const CHECKED_ENTRIES = 2;

const messages = on(process, "message");
const message = async () => (await messages.next()).value[0];
const device = await requestDevice();

async function exclusively(work) {
  process.send({ kind: "waiting" });
  await message();
  return work().finally(() => process.send({ kind: "done" }));
}

async function tuneCase({ descriptor, seconds }) {
  using standard = await plan(device, descriptor);
  const { entry, candidates } = await tune(standard, { seconds, warmupMs: WARMUP_MS, exclusively });
  const { microseconds: us, defaultMicroseconds: defaultUs } = entry.measured;
  const best = new Planner(computationOf(descriptor), entry.limits).best();
  const [usual, winner] = [best, entry].map(summarizeRecipe);
  return { entry, candidates, defaultUs, us, gain: defaultUs / us, usual, winner: us === defaultUs ? "" : winner };
}

async function check(entry) {
  using fft = await plan(device, entry.descriptor, { tuning: withEntry(undefined, entry) });
  const { error, passed } = await verify(fft, { sample: CHECKED_ENTRIES });
  return { error, failure: passed ? undefined : "WRONG" };
}

const failed = (error) => ({ failure: String(error) });
const results = [];
let request = await message();
for (; request.descriptor; request = await message()) {
  const { place, group, name } = request;
  results.push({ place, group, name, ...(await tuneCase(request).catch(failed)) });
  process.send({ kind: "tuned" });
}
const rows = [];
for (const { entry, ...row } of results)
  rows.push({ ...row, ...(request.verify && row.winner && (await check(entry).catch(failed))) });
process.send({ kind: "rows", rows });
