/** The one-line functions on the CPU: the first result for a length, and a repeated call. */
import { median } from "../../../compiler/api/timing.ts";
import { seededRandom } from "../../../compiler/reference/random.ts";
import type { CpuMode } from "../bench.ts";
import { type Case, select } from "../cases.ts";
import { CHECK_COLUMNS, cell, column, meanLine } from "../report.ts";
import { milliseconds } from "../wall-time.ts";
import { caseOf, type Floats, inputOf, lengthKinds, taskOf } from "./cases.ts";
import { fftJs } from "./peers.ts";
import { boundOf, judgeOf, race, rowsFor } from "./race.ts";

const signalOf = ({ descriptor }: Case, data: Floats) => (descriptor.op === "rfft" ? data : { data, complex: true });

/** No two are the same, so each needs a new plan. */
function newLengths(count: number, random: () => number): Case[] {
  const kinds = Object.entries(lengthKinds(random));
  const cases = Array.from({ length: count }, (_, index) => {
    const [group, draw] = kinds[index % kinds.length];
    return caseOf(group, { batch: 1, sizes: [draw(64, 2 ** 16)], real: random() < 0.5, double: random() < 0.5 });
  });
  return [...new Map(cases.map((each) => [each.name, each])).values()];
}

export const cpuFirst: CpuMode = async ({ entry, count, seed, selection, verify }) => {
  const functions = await entry(".");
  const rows = await rowsFor(select(newLengths(count, seededRandom(seed)), selection), async (each) => {
    const { descriptor } = each;
    const input = inputOf(taskOf(descriptor));
    let result: Floats;
    const ms = await milliseconds(async () => {
      result = (await functions[descriptor.op](signalOf(each, input), { device: "cpu" })).data;
    });
    const error = verify ? judgeOf(descriptor, input)(result) : undefined;
    return { ms, error, failure: verify && !(error <= boundOf(descriptor)) ? "WRONG" : undefined };
  });
  const times = column(rows, "ms");
  return {
    title: `A one-line function's first result for a length, seed ${seed}`,
    columns: { name: "Case", ms: "ms", ...CHECK_COLUMNS },
    rows,
    summary: [
      `Median ${cell(median(times))} ms (target: 30), worst ${cell(Math.max(...times))} ms`,
      `The first of all, which also warms the compiler: ${cell(times[0])} ms`,
    ],
  };
};

const REPEATED: Case[] = [false, true].flatMap((real) =>
  [false, true].map((double) => caseOf(real ? "real" : "complex", { batch: 1, sizes: [1024], real, double })),
);

export const cpuCall: CpuMode = async (bench) => {
  const functions = await bench.entry("./sync");
  const rows = await rowsFor(select(REPEATED, bench.selection), async (each) => {
    const { descriptor } = each;
    const task = taskOf(descriptor);
    const input = inputOf(task);
    const [transform, signal] = [functions[descriptor.op], signalOf(each, input)];
    const sync = { run: () => transform(signal), result: () => transform(signal).data };
    const { ours, peers, failure } = await race(bench, descriptor, input, { sync }, { "fft.js": fftJs(task, input) });
    return { ...ours[0], name: each.name, peerUs: peers[0].us, speedUp: peers[0].us / ours[0].us, failure };
  });
  return {
    title: "A repeated call from `fftgen/sync`, which allocates its result, against fft.js, which does not",
    columns: { name: "Case", us: "us", peerUs: "fft.js, us", speedUp: "Speed-up", ...CHECK_COLUMNS },
    rows,
    summary: meanLine("Speed over that of fft.js (target: 1)", rows, "speedUp"),
  };
};
