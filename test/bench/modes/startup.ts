/** From a descriptor to a first result, and the command line's times. */
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { median } from "../../../compiler/api/timing.ts";
import { gpuOf } from "../../../compiler/descriptor/gpu.ts";
import { submit } from "../../../runtime/device/gpu.ts";
import type { Mode } from "../bench.ts";
import { builtPackage } from "../built.ts";
import type { Case } from "../cases.ts";
import { bindRandom } from "../measure.ts";
import { CHECK_COLUMNS, cell, column, type Row } from "../report.ts";
import { medianMilliseconds, milliseconds } from "../wall-time.ts";

/** Drivers read these when they load, so they must be set before the device opens. */
export const COLD_SHADER_CACHE = { __GL_SHADER_DISK_CACHE: "0", MESA_SHADER_CACHE_DISABLE: "true" };

async function firstResult(plan, device: GPUDevice, each: Case): Promise<number> {
  const owned = [];
  const time = await milliseconds(async () => {
    const fft = await plan(device, each.descriptor);
    owned.push(fft);
    submit(device, (await bindRandom(fft, each, owned)).encode);
    await device.queue.onSubmittedWorkDone();
  });
  for (const resource of owned) resource.destroy();
  return time;
}

async function commandLine(): Promise<string[]> {
  const { main } = await builtPackage();
  const cwd = mkdtempSync(join(tmpdir(), "fftgen-"));
  const transform = (index: number) => [`fft${index}`, { op: "fft", shape: [null, 32 * (index + 1)] }];
  const transforms = Object.fromEntries(Array.from({ length: 100 }, (_, index) => transform(index)));
  writeFileSync(join(cwd, "fftgen.config.json"), JSON.stringify({ out: "many", transforms }));
  const commands: [label: string, runs: number, words: (run: number) => string][] = [
    ["`fftgen --help`", 5, () => "--help"],
    ["Generating one module", 3, (run) => `generate --op fft --shape null,1024 --name one --out one${run}`],
    ["Generating a hundred (lengths 32, 64, ... 3200)", 1, () => "generate fftgen.config.json"],
  ];
  const lines: string[] = [];
  for (const [label, runs, words] of commands) {
    const times: number[] = [];
    for (let run = 0; run < runs; run++)
      times.push(await milliseconds(() => execFileSync(process.execPath, [main, ...words(run).split(" ")], { cwd })));
    lines.push(`${label}: ${cell(median(times))} ms`);
  }
  rmSync(cwd, { recursive: true });
  return lines;
}

export const startup: Mode = async ({ device, cases }) => {
  const { plan, compile } = await builtPackage();
  const rows: Row[] = [];
  for (const each of cases()) {
    const row: Row = { group: each.group, name: each.name };
    rows.push(row);
    try {
      row.firstMs = await firstResult(plan, device, each);
    } catch (error) {
      row.failure = String(error);
    }
  }
  // `compile` keeps no programs, so each turn plans afresh.
  const working = cases().flatMap(({ descriptor }, place) =>
    rows[place].failure ? [] : [{ descriptor, row: rows[place] }],
  );
  const times = await medianMilliseconds(
    working.map(
      ({ descriptor }) =>
        () =>
          compile(descriptor, { target: device.limits, gpu: gpuOf(device) }),
    ),
    0,
    3,
  );
  for (const [place, { row }] of working.entries()) row.compileMs = times[place];
  const columns = { compileMs: "Descriptor to WGSL, warm", firstMs: "`plan()` to first result, cold shader cache" };
  const spreads = Object.entries(columns).map(([key, label]) => {
    const times = column(rows, key);
    return `${label}: median ${cell(median(times))} ms, worst ${cell(Math.max(...times))} ms`;
  });
  const commands = await commandLine().catch((error) => [`The command line failed: ${error.message}`]);
  return {
    title: "Start-up, in milliseconds",
    columns: { name: "Case", ...columns, ...CHECK_COLUMNS },
    rows,
    summary: [...spreads, ...commands],
  };
};
