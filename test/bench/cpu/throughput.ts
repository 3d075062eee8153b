/** A plan's `runSync` against the peers, from one typed array to another. */
import { seededRandom } from "../../../compiler/reference/random.ts";
import type { CpuBench, CpuMode } from "../bench.ts";
import { type Case, select } from "../cases.ts";
import { CHECK_COLUMNS, meanLine, type Row, ratio } from "../report.ts";
import { drawnCases, inputOf, outputOf, POWERS, taskOf } from "./cases.ts";
import { allPeers, type Peer, pffft } from "./peers.ts";
import { race, rowsFor } from "./race.ts";

async function againstPeers(bench: CpuBench, cases: Case[], peers: Record<string, Peer>): Promise<Row[]> {
  const { planSync } = await bench.entry(".");
  return rowsFor(select(cases, bench.selection), async ({ descriptor }) => {
    const task = taskOf(descriptor);
    const [input, options] = [inputOf(task), { out: outputOf(task) }];
    const plan = planSync(descriptor);
    const fftgen = {
      run: () => plan.runSync(input, options),
      result: () => options.out,
      destroy: () => plan.destroy(),
    };
    const others = Object.fromEntries(Object.entries(peers).map(([name, peer]) => [name, peer(task, input)]));
    const { ours, peers: ranked, ...remarks } = await race(bench, descriptor, input, { fftgen }, others);
    const [{ us, error }, best] = [ours[0], ranked[0]];
    return {
      precision: task.double ? "f64" : "f32",
      us,
      peer: best?.name,
      peerUs: best?.us,
      speedUp: ratio(best?.us, us),
      timeRatio: ratio(us, best?.us),
      error,
      peerError: best?.error,
      ...remarks,
    };
  });
}

/** A line for all the rows, and one for each value of each key. */
const meansBy = (label: string, rows: Row[], column: string, keys: string[]): string[] => [
  ...meanLine(label, rows, column),
  ...keys.flatMap((key) =>
    [...new Set(rows.map((row) => row[key]))].flatMap((value) =>
      meanLine(
        String(value),
        rows.filter((row) => row[key] === value),
        column,
      ),
    ),
  ),
];

const CHECKS = { ...CHECK_COLUMNS, peerError: "Peer's error" };

export const cpuPowers: CpuMode = async (bench) => {
  const rows = await againstPeers(bench, POWERS, { "pffft-wasm": await pffft() });
  return {
    title: "The CPU against PFFFT, in f32",
    columns: { name: "Case", us: "us", peerUs: "PFFFT, us", timeRatio: "Ratio", ...CHECKS },
    rows,
    summary: meansBy("Time over PFFFT's (target: 1, and never over 1.2)", rows, "timeRatio", ["group"]),
  };
};

export const cpuRandom: CpuMode = async (bench) => {
  const rows = await againstPeers(bench, drawnCases(bench.count, seededRandom(bench.seed)), await allPeers());
  return {
    title: `The CPU against the best package for each case, seed ${bench.seed}`,
    columns: { name: "Case", us: "us", peer: "Best peer", peerUs: "Its us", speedUp: "Speed-up", ...CHECKS },
    rows,
    summary: meansBy("Speed over the best peer's (target: 2)", rows, "speedUp", ["group", "precision"]),
  };
};
