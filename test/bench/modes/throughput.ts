/** The modes that time large batches, in copies. */

import { gpuOf } from "../../../compiler/descriptor/gpu.ts";
import { TARGETS, type TargetName } from "../../../compiler/descriptor/target.ts";
import type { Zeroing } from "../../../compiler/descriptor/zeroing.ts";
import { seededRandom } from "../../../compiler/reference/random.ts";
import { requestDevice } from "../../../compiler/tools/dawn.ts";
import { imitateSerialZeroing } from "../../support/serial-zeroing.ts";
import type { Bench, Mode } from "../bench.ts";
import { type Case, select, shrink } from "../cases.ts";
import { measure } from "../measure.ts";
import { randomCases } from "../random-cases.ts";
import { CHECK_COLUMNS, meanLine, type Row, ratio } from "../report.ts";
import { leastCopies } from "../traffic.ts";

const COLUMNS = {
  name: "Case",
  dispatches: "Dispatches",
  us: "us",
  copies: "Copies",
  overBytes: "Over its passes' bytes",
  target: "Target",
  missed: "Missed by",
  cufftCopies: "cuFFT, copies",
  via: "Via",
  speedUp: "Speed-up",
  overLuma: "Over luma.gl",
  ...CHECK_COLUMNS,
};

function peerSummary(rows: Row[]): string[] {
  const singles = rows.filter((row) => row.precision === "f32");
  const isDirect = (row) => row.via === "plan";
  const groups = [...new Set(rows.map((row) => row.group))];
  const within = (group) => rows.filter((row) => row.group === group);
  return [
    ...meanLine("Speed over direct calls of cuFFT, f32", singles.filter(isDirect), "speedUp"),
    ...meanLine(
      "Speed over PyTorch or CuPy around cuFFT, f32",
      singles.filter((row) => !isDirect(row)),
      "speedUp",
    ),
    ...groups.flatMap((group) => meanLine(`Speed over cuFFT, ${group}`, within(group), "speedUp")),
    ...meanLine("Speed over luma.gl", rows, "overLuma"),
  ];
}

async function measureAgainstBytes(bench: Bench, measured: Case[]): Promise<Row[]> {
  const rows = await measure(bench, measured);
  return rows.map((row, index) => ({
    ...row,
    overBytes: row.copies && ratio(row.copies, leastCopies(bench, measured[index].descriptor)),
  }));
}

/** The listed cases in the adapter's own plans, if this run has timed them. */
let ownRows: Row[] | undefined;

const inOwnPlans = async (bench: Bench): Promise<Row[]> =>
  (ownRows ??= await measure({ ...bench, gpu: undefined, cufft: undefined, luma: false }, bench.cases()));

export const cases: Mode = async (bench) => {
  const rows = await measureAgainstBytes(bench, bench.cases());
  if (!bench.gpu) ownRows = rows;
  const aimed = rows.filter((row) => row.target);
  for (const row of aimed) {
    row.overTarget = ratio(row.copies, row.target);
    if (row.overTarget > 1) row.missed = `${(100 * (row.overTarget - 1)).toFixed(1)}%`;
    if (!row.cufftUs && row.precision === "f32") row.overListed = ratio(row.listedCufft, row.copies);
  }
  const met = aimed.filter((row) => row.overTarget <= 1 && !row.failure);
  const summary = [
    ...(aimed.length > 0 ? [`${met.length} of ${aimed.length} cases meet their target, which is set for an H100`] : []),
    ...meanLine("Time over target", rows, "overTarget"),
    ...meanLine("Speed over cuFFT's listed H100 figures (not timed in this run), f32", rows, "overListed"),
    ...peerSummary(rows),
  ];
  return { title: "Listed cases", columns: COLUMNS, rows, summary };
};

export const random: Mode = async (bench) => {
  const drawn = select(randomCases(bench.count, seededRandom(bench.seed)), bench.selection);
  const fitting = drawn.flatMap((each) => shrink(each, bench.mostBytes));
  const rows = await measureAgainstBytes({ ...bench, luma: false }, fitting);
  const summary = [
    ...meanLine("Time over that of moving each pass's bytes (target: 1.2)", rows, "overBytes"),
    ...peerSummary(rows),
  ];
  if (rows.some((row) => row.speedUp)) summary.push(`${rows.filter((row) => row.speedUp < 0.95).length} below 0.95x`);
  return { title: `Random shapes, seed ${bench.seed}`, columns: COLUMNS, rows, summary };
};

/** The second rows, each beside the time of its first. */
function compared(firsts: Row[], seconds: Row[]): Row[] {
  return seconds.map((row, index) => {
    const { copies, us, failure, arithmetic } = firsts[index];
    const slowdown = ratio(row.us, us);
    return { ...row, baseCopies: copies, baseArithmetic: arithmetic, slowdown, failure: failure ?? row.failure };
  });
}

/** The listed cases on a device that has only a target's limits, beside the adapter's own. */
const limitedTo =
  (target: TargetName, title: string): Mode =>
  async (bench) => {
    const fitting = bench.cases().flatMap((each) => shrink(each, TARGETS[target].maxStorageBufferBindingSize));
    const alone = { ...bench, cufft: undefined, luma: false };
    const own = await measure(alone, fitting);
    const device = await requestDevice({ target });
    const rows = compared(own, await measure({ ...alone, device, luma: bench.luma }, fitting));
    device.destroy();
    return {
      title,
      columns: {
        name: "Case",
        baseCopies: "Own limits, copies",
        copies: `\`${target}\`, copies`,
        slowdown: "Ratio",
        overLuma: "Over luma.gl",
        ...CHECK_COLUMNS,
      },
      rows,
      summary: [...meanLine("Time over that with the adapter's own limits", rows, "slowdown"), ...peerSummary(rows)],
    };
  };

export const portable = limitedTo("portable", "WebGPU's default limits, on at most 128 MiB");
export const desktop = limitedTo("desktop", "The best variant of a generated module");

/** Another family's plans beside the adapter's own. */
export const family: Mode = async (bench) => {
  const alone = { ...bench, cufft: undefined, luma: false };
  const [own, other] = [gpuOf(bench.device), bench.gpu ?? "generic"];
  const rows = compared(await inOwnPlans(bench), await measure({ ...alone, gpu: other }, bench.cases()));
  return {
    title: `The plans for ${other} beside those for ${own}`,
    columns: {
      name: "Case",
      baseCopies: `\`${own}\`, copies`,
      copies: `\`${other}\`, copies`,
      slowdown: "Ratio",
      ...CHECK_COLUMNS,
    },
    rows,
    summary: meanLine(`Time over that of ${own} (target for generic on an H100: 1.15)`, rows, "slowdown"),
  };
};

/** Both the usual plans and those for such a host, each over the usual plan's time without the imitation. */
export const serialZeroing: Mode = async (bench) => {
  const alone = { ...bench, gpu: undefined, cufft: undefined, luma: false };
  const device = imitateSerialZeroing(await requestDevice());
  const planned = (zeroing: Zeroing) => bench.cases().map((each) => ({ ...each, options: { zeroing } }));
  const own = await inOwnPlans(bench);
  const unaware = compared(own, await measure({ ...alone, device }, planned("parallel")));
  const rows = compared(own, await measure({ ...alone, device }, planned("serial"))).map((row, index) => ({
    ...row,
    unaware: unaware[index].slowdown,
    failure: row.failure ?? unaware[index].failure,
  }));
  device.destroy();
  return {
    title: "Workgroup memory zeroed from one invocation",
    columns: {
      name: "Case",
      baseCopies: "Without, copies",
      unaware: "Usual plan, ratio",
      slowdown: "Plan for such hosts, ratio",
      ...CHECK_COLUMNS,
    },
    rows,
    summary: [
      ...meanLine("The usual plans", rows, "unaware"),
      ...meanLine("Plans for such hosts (target: 1.15, and 1.4 at worst)", rows, "slowdown"),
    ],
  };
};

const casesInF64 = (bench: Bench): Case[] => bench.cases().filter(({ descriptor }) => descriptor.precision === "f64");

/** The copies that pairs took on an H100 before they fused products with sums. Full accuracy's target is set against these. */
const EARLIER_PAIRS = {
  "fft 1024 f64": 1.61,
  "fft 4096 f64": 2.31,
  "fft 1021 f64": 5.59,
  "fft 1048576 f64": 4.17,
  "fft 256x256 f64": 2.61,
  "fft 1000 f64": 2.15,
  "rfft 1024x1024 f64": 3.67,
  "rfft 192^3 f64": 5.06,
  "fft 289 f64": 7,
};
/** The target against cuFFT is for the first few of those. */
const AGAINST_CUFFT = Object.keys(EARLIER_PAIRS).slice(0, 5);

export const accuracy: Mode = async (bench) => {
  const doubles = casesInF64(bench);
  const fast = await measure({ ...bench, luma: false }, doubles);
  const asked = doubles.map((each) => ({ ...each, descriptor: { ...each.descriptor, accuracy: "full" as const } }));
  const rows = compared(fast, await measure({ ...bench, cufft: undefined, luma: false }, asked)).map((row, index) => ({
    ...row,
    speedUp: fast[index].speedUp ?? ratio(fast[index].listedCufft, fast[index].copies),
    fastOverTarget: ratio(fast[index].copies, fast[index].target),
    overEarlier: ratio(row.copies, EARLIER_PAIRS[row.name]),
  }));
  const againstCufft = rows.filter(({ name }) => AGAINST_CUFFT.includes(name));
  return {
    title: "f64 at both accuracies",
    columns: {
      name: "Case",
      baseArithmetic: "Fast",
      baseCopies: "Fast, copies",
      target: "Its target",
      speedUp: "Its speed over cuFFT",
      arithmetic: "Full",
      copies: "Full, copies",
      slowdown: "Ratio",
      ...CHECK_COLUMNS,
    },
    rows,
    summary: [
      ...meanLine("Fast: time over its target for an H100", rows, "fastOverTarget"),
      ...meanLine("Fast: speed over cuFFT, or over its listed H100 figure (target: 0.7)", againstCufft, "speedUp"),
      ...meanLine("Full: time over that of fast", rows, "slowdown"),
      ...meanLine(
        "Full: time over the earlier pairs' on an H100 (target: 1.35, and 2.0 copies at 1024)",
        rows,
        "overEarlier",
      ),
    ],
  };
};

export const integer: Mode = async (bench) => {
  const doubles = casesInF64(bench);
  const forced = doubles.map((each) => ({ ...each, options: { arithmetic: "integer" as const } }));
  const alone = { ...bench, cufft: undefined };
  const rows = compared(await measure(alone, doubles), await measure(alone, forced));
  return {
    title: "f64 with the integer arithmetic forced",
    columns: {
      name: "Case",
      baseArithmetic: "Default",
      baseCopies: "Default, copies",
      copies: "Integer, copies",
      slowdown: "Ratio",
      ...CHECK_COLUMNS,
    },
    rows,
    summary: meanLine("Time over that of the default arithmetic", rows, "slowdown"),
  };
};
