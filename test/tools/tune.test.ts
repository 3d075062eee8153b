import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { plan } from "../../compiler/api/plan.ts";
import { Search } from "../../compiler/api/tune/search.ts";
import { verify } from "../../compiler/api/verify/index.ts";
import { compile, explain, TARGETS } from "../../compiler/index.ts";
import { computationOf } from "../../compiler/pipeline/index.ts";
import { Planner } from "../../compiler/plan/planner.ts";
import { importFile } from "../../compiler/tools/files/text/import-file.ts";
import * as runtime from "../../runtime/index.ts";
import { insistOn, tuningInWords, tuningOf } from "../support/algorithm.ts";
import { testDevice } from "../support/device.ts";
import { fftgen, workIn } from "./harness.ts";

const ROWS = { op: "fft", shape: [null, 64] } as const;

/** A tuning whose choice is not the planner's default. */
function unusualTuning(descriptor, target) {
  const planner = new Planner(computationOf(descriptor), TARGETS[target]);
  const [{ candidate, passes }] = planner.rank();
  const [alternatives] = planner.alternatives(candidate, Number.POSITIVE_INFINITY);
  const other = alternatives.find(({ pass }) => pass.linesPerTile !== passes[0].pass.linesPerTile);
  return tuningOf(descriptor, target, planner.recipe(candidate, passes.with(0, other)));
}

test.each([
  { op: "fft", shape: [null, 67] },
  { op: "rfft", shape: [300, 500] },
  { op: "convolve", shape: [null, 900], kernelShape: [1, 33], precision: "f64" },
  { op: "stft", shape: [2, null], frame: 16, hop: 4, output: { value: "power", filterbank: [Array(9).fill(0.1)] } },
  { op: "convolve", shape: [2, 64], axes: [1], mode: "stream", kernelShape: [1, 500] },
])("the stored plan of $op gives the same program, however its JSON is laid out", (descriptor) => {
  const tuning = tuningOf(descriptor, "portable", new Planner(computationOf(descriptor), TARGETS.portable).best());
  const reversed = (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
  const options = {
    target: "portable",
    gpu: "nvidia",
    tuning: JSON.parse(JSON.stringify(tuning, reversed, 2)),
  } as const;
  expect(explain(descriptor, options).tuned).toBe(true);
  expect(compile(descriptor, options)).toEqual(compile(descriptor, { target: "portable", gpu: "nvidia" }));
});

test.each([
  ["a radix", /"radix":\d+/, '"radix":3'],
  ["a name that goes into the shader", /"algorithms":\["/, "$&\\nfn extra() {}"],
  ["its limits", /16384/, "20000"],
  ["a number, past any double", /"linesPerTile":\d+/, "$&e999"],
  ["the name of its passes", /"passes"/, '"trips"'],
  ["its descriptor", /"op":"fft"/, '$&,"norm":"backward"'],
])("an entry is refused after an edit of %s", (_, old, edit) => {
  const tuning = JSON.parse(JSON.stringify(unusualTuning(ROWS, "portable")).replace(old, edit));
  expect(() => compile(ROWS, { tuning })).toThrow(/edited or damaged.*fftgen tune/);
});

test("the search starts with the default, offers each tile once, and follows the measurements", () => {
  const planner = new Planner(computationOf({ op: "fft", shape: [null, 67] }), TARGETS.portable);
  const search = new Search(planner);
  const offered = search.next(Number.POSITIVE_INFINITY);
  expect(offered[0].tiled.pass).toEqual(planner.best().passes[0]);
  expect(new Set(offered.map(({ tiled }) => tiled)).size).toBe(offered.length);
  expect(search.next(1)).toEqual([]);
  const [first, last] = [offered[0], offered.at(-1)];
  first.contest.leader = { tiled: first.tiled, microseconds: 10 };
  last.contest.leader = { tiled: last.tiled, microseconds: 1 };
  expect(search.leaders(3)).toEqual([{ candidate: last.contest.candidate, passes: [last.tiled] }]);
});

test("an entry applies to its own transform, on the targets that it fits", () => {
  // In one pass, this length needs more invocations than a portable workgroup has.
  const long = { op: "fft", shape: [null, 16384] } as const;
  const tuning = insistOn(/16384/, 1, long, "desktop");
  const applies = (descriptor, target) => explain(descriptor, { target, tuning }).tuned;
  expect(applies({ ...long, axes: [-1], norm: "backward" }, "desktop")).toBe(true);
  expect(applies(long, { ...TARGETS.desktop, maxComputeWorkgroupStorageSize: 49152 })).toBe(true);
  expect(applies(long, "portable")).toBe(false);
  expect(applies({ ...long, precision: "f64" }, "desktop")).toBe(false);
  const [tuned, ...others] = compile(long, { gpu: "nvidia", tuning }).variants;
  expect(tuned.limits.maxComputeInvocationsPerWorkgroup).toBeGreaterThan(256);
  expect(others).toEqual(compile(long, { gpu: "nvidia", target: ["portable", "compat"] }).variants);
});

test("plan, the config and the plugin all follow a tuning", async () => {
  const tuning = unusualTuning(ROWS, "compat");
  const expected = compile(ROWS, { tuning });
  expect(expected).not.toEqual(compile(ROWS));
  const device = await testDevice();
  (await plan(device, ROWS)).destroy();
  using fft = await plan(device, ROWS, { tuning });
  expect(fft.variant.dispatches).toEqual(expected.variants[0].dispatches);
  expect(await verify(fft)).toMatchObject({ passed: true });

  workIn({
    "fft/tuned.json": JSON.stringify(tuning),
    "fft/fftgen.config.json": JSON.stringify({ tuning: "tuned.json", transforms: { rows: ROWS } }),
    "app.ts": `import { plan } from "fftgen"; export const create = (device) => plan(device, ${JSON.stringify(ROWS)});`,
  });
  await fftgen("generate fft/fftgen.config.json");
  expect((await importFile("fft/rows.ts", { "fftgen/runtime": runtime })).program).toEqual(expected);
  const [{ build }, { default: plugin }] = await Promise.all([
    import("esbuild"),
    import("../../compiler/tools/plugin/index.ts"),
  ]);
  const plugins = [plugin.esbuild({ tuning: "fft/tuned.json" })];
  await build({ absWorkingDir: process.cwd(), entryPoints: ["app.ts"], outfile: "built.js", plugins });
  using bundled = await (await importFile("built.js", { "fftgen/runtime": runtime })).create(device);
  expect(bundled.program).toEqual(expected);
});

test("a tuning that is stale, newer or no tuning at all is refused, and left as it is", async () => {
  const [entry] = tuningInWords(ROWS, "portable", { algorithms: ["64"], passes: ["7, 9 by 1 x 1"] }).entries;
  const files = {
    "stale.json": JSON.stringify({ format: 1, entries: [entry] }),
    "newer.json": JSON.stringify({ format: 3, choices: {} }),
    "partial.json": JSON.stringify({ format: 1, entries: [{ ...entry, limits: {} }] }),
    "package.json": '{ "name": "mine" }',
  };
  workIn(files);
  const complaints = [/7, 9 by 1 x 1.*fftgen tune/, /format 3.*Update/, /entries\.0\.limits/, /no tuning/];
  for (const [place, name] of Object.keys(files).entries()) {
    const refusal = { code: 2, err: expect.stringMatching(complaints[place]) };
    expect(await fftgen(`generate --op fft --shape null,64 --tuning ${name}`)).toMatchObject(refusal);
    expect(await fftgen(`tune --op fft --shape 4 --out ${name}`)).toMatchObject(refusal);
    expect(readFileSync(name, "utf8")).toBe(files[name]);
  }
  expect(() => compile(ROWS, { tuning: "fftgen.tuning.json" })).toThrow(/parsed/);
});

test("tune saves a checked winner beside the other entries, migrated, and in place of its own last", async () => {
  const kept = tuningInWords(ROWS, "portable", { algorithms: ["64"], passes: ["16, 4 by 4 x 16"] });
  workIn({ "fftgen.tuning.json": JSON.stringify(kept) });
  const flags = "--op convolve --shape null,12 --kernel-shape 1,3 --batch 8 --target portable --json";
  await fftgen(`tune ${flags} --seconds 0.001 --no-progress`);
  const { code, out } = await fftgen(`tune ${flags} --seconds 3 --no-progress`);
  expect(code).toBe(0);
  const { verdict, measured, passes } = JSON.parse(out);
  expect(verdict.passed).toBe(true);
  expect(measured.microseconds).toBeLessThanOrEqual(measured.defaultMicroseconds);
  const tuning = JSON.parse(readFileSync("fftgen.tuning.json", "utf8"));
  expect(tuning).toMatchObject({
    format: 2,
    entries: [{ descriptor: ROWS }, { passes, measured, limits: TARGETS.portable }],
  });
  expect(compile(ROWS, { tuning })).toEqual(compile(ROWS, { tuning: kept }));
  expect(await fftgen(`bench ${flags} --tuning fftgen.tuning.json`)).toMatchObject({ code: 0 });
});
