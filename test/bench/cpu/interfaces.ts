/** The same transforms through each way that users call the CPU. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { seededRandom } from "../../../compiler/reference/random.ts";
import { generatedModule, type Shell, saveArray, timeRun } from "../as-users.ts";
import type { CpuBench, CpuMode } from "../bench.ts";
import { type Case, select } from "../cases.ts";
import { CHECK_COLUMNS, type Row } from "../report.ts";
import { caseOf, type Floats, inputOf, lengthKinds, outputOf, taskOf } from "./cases.ts";
import type { Contender } from "./lines.ts";
import { boundOf, judgeOf, race, rowsFor } from "./race.ts";

function casesOf(random: () => number): Case[] {
  const { smooth } = lengthKinds(random);
  return [
    caseOf("small", { batch: 1, sizes: [smooth(100, 400)], real: true, double: false }),
    caseOf("small", { batch: 1, sizes: [smooth(1000, 4000)], real: false, double: true }),
    caseOf("large", { batch: 2000, sizes: [smooth(500, 2000)], real: true, double: false }),
    caseOf("large", { batch: 1, sizes: [smooth(500, 1000), smooth(500, 1000)], real: false, double: false }),
    caseOf("large", { batch: 1, sizes: [smooth(2 ** 20, 2 ** 21)], real: true, double: true }),
  ];
}

/** Keeps what the last call gave. */
function keeping(call: () => Floats | Promise<Floats>): Contender {
  let last: Floats;
  const keep = (result: Floats) => {
    last = result;
  };
  return {
    run() {
      const result = call();
      return result instanceof Promise ? result.then(keep) : keep(result);
    },
    result: () => last,
  };
}

const COMMAND_TURNS = 3;

async function timeCommand({ verify }: CpuBench, { descriptor }: Case, input: Floats, shell: Shell) {
  const { op, shape, axes = [...shape.keys()] } = descriptor;
  saveArray(shell, "x", shape, input);
  const output = outputOf(taskOf(descriptor));
  const words = `x.npy --op ${op} --axes ${axes} --device cpu`.split(" ");
  return {
    commandMs: await timeRun(shell, words, output, COMMAND_TURNS),
    isRight: !verify || judgeOf(descriptor, input)(output) <= boundOf(descriptor),
  };
}

async function measure(bench: CpuBench, each: Case, cwd: string): Promise<Row> {
  const { descriptor } = each;
  const [promising, sync] = [await bench.entry("."), await bench.entry("./sync")];
  const shell = { commandLine: bench.commandLine, cwd };
  const task = taskOf(descriptor);
  const input = inputOf(task);
  using plan = promising.planSync(descriptor);
  using generated = (await generatedModule(shell, descriptor, "--target", "cpu")).createSync();
  const views = plan.views();
  views.input.set(input);
  const [ofPlan, ofModule] = [0, 1].map(() => ({ out: outputOf(task) }));
  const name = task.sizes.length === 2 ? `${descriptor.op}2` : descriptor.op;
  const signal = { data: input, shape: descriptor.shape, complex: !task.real };
  const ways = {
    views: { run: views.run, result: () => views.output },
    runSync: keeping(() => plan.runSync(input, ofPlan)),
    module: keeping(() => generated.runSync(input, ofModule)),
    run: keeping(() => plan.run(input)),
    sync: keeping(() => sync[name](signal).data),
    oneLine: keeping(async () => (await promising[name](signal, { device: "cpu" })).data),
  };
  const { ours, failure } = await race(bench, descriptor, input, ways, {});
  const { commandMs, isRight } = await timeCommand(bench, each, input, shell);
  return {
    ...Object.fromEntries(ours.map(({ name, us }) => [name, us])),
    commandMs,
    failure: failure ?? (isRight ? undefined : "WRONG: fftgen run"),
  };
}

export const cpuInterfaces: CpuMode = async (bench) => {
  const folder = mkdtempSync(join(tmpdir(), "fftgen-"));
  const cases = select(casesOf(seededRandom(bench.seed)), bench.selection);
  const rows = await rowsFor(cases, (each) => measure(bench, each, mkdtempSync(join(folder, "case-"))));
  rmSync(folder, { recursive: true });
  return {
    title: `The CPU through each interface, in microseconds, seed ${bench.seed}`,
    columns: {
      name: "Case",
      views: "`views`",
      runSync: "`runSync`, `out`",
      module: "A module's",
      run: "`run`",
      sync: "`fftgen/sync`",
      oneLine: "One line",
      commandMs: "`fftgen run`, ms",
      ...CHECK_COLUMNS,
    },
    rows,
    summary: [],
  };
};
