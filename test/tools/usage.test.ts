import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { descriptorSchema } from "../../compiler/descriptor/schema.ts";
import { descriptorFrom } from "../../compiler/tools/cli/flags/descriptor-from.ts";
import { flagName } from "../../compiler/tools/cli/flags/schema-flags.ts";
import { fftgen, MAIN, ROOT, workIn } from "./harness.ts";
import { npy } from "./samples.ts";

test("every command has help, and the descriptor's fields are all flags", async () => {
  const { out: overview } = await fftgen("--help");
  for (const command of ["generate", "run", "explain", "verify", "bench", "tune", "doctor"]) {
    expect(overview).toContain(`fftgen ${command}`);
    expect(await fftgen(`${command} --help`)).toMatchObject({ code: 0, out: expect.stringContaining("Examples:") });
  }
  const { out } = await fftgen("explain --help");
  for (const field of Object.keys(descriptorSchema.entries)) expect(out).toContain(`-${flagName(field)}`);
});

test("flags, files and JSON make up one descriptor", () => {
  workIn({
    "in/d.json": '\uFEFF{ // note\r\n "op": "fft", "input": { "real": true }, "load": "a.wgsl", }',
    "in/a.wgsl": "fn load\r\n",
    "b.wgsl": "fn store",
    "bank.npy": npy("<f4", [2, 2], [1, 2, 3, 4], { fortran: true }),
  });
  const flags = {
    descriptor: "in/d.json",
    shape: "nullx8x4",
    axes: "(-1, -2)",
    s: "16",
    type: "3",
    window: "hann",
    "input-window": "hann,tukey",
    "output-filterbank": "bank.npy",
    "output-texture-format": "r32float",
    center: false,
    store: "b.wgsl",
  };
  expect(descriptorFrom(flags)).toEqual({
    op: "fft",
    shape: [null, 8, 4],
    axes: [-1, -2],
    s: [16],
    type: 3,
    window: "hann",
    center: false,
    load: "fn load\n",
    store: "fn store",
    input: { real: true, window: ["hann", "tukey"] },
    output: {
      filterbank: [
        [1, 3],
        [2, 4],
      ],
      texture: { format: "r32float" },
    },
  });
});

test("explain takes negative axes and a field's own spelling", async () => {
  const { code, out } = await fftgen(
    "explain --op fft --shape 4,16,16 --axes -2,-1 --input.real --inPlace=false --json",
  );
  expect(code).toBe(0);
  expect(JSON.parse(out).passes).toHaveLength(1);
  expect((await fftgen("explain --op fft --shape 1024")).out).toContain("1024");
});

test.each([
  ["", /Name a command/],
  ["genrate", /Did you mean generate/],
  ["explain --op fft --shape 8 --precison f64", /Unknown argument: precison/],
  ["explain --op fff --shape 8", /must be one of fft, ifft/],
  ["explain --op fft --shape 8,,4", /`shape\[1\]`/],
  ["explain --op fft --shape", /Not enough arguments/],
  ["explain --op fft --shape 2147483647", /limit/],
  ["explain --op fft --shape 8 --load none.wgsl", /Cannot read .*none.wgsl: no such file/],
  ['explain --descriptor {"op":}', /not valid JSON: value expected at line 1, column 7/],
  ["generate", /no fftgen.config.ts/],
  ["generate --op fft --shape 8 --target phone", /`target` is "phone"/],
  ["run none.npy --op fft", /--out/],
  ["run . --op fft --out o.npy", /a folder/],
  ["verify", /either a generated module or a descriptor/],
  ["bench --op fft --shape null,8 --batch many", /--batch/],
])("fftgen %s is refused with the cause", async (line, cause) => {
  workIn();
  expect(await fftgen(line)).toEqual({ code: 2, out: "", err: expect.stringMatching(cause) });
});

test("a user's mistake ends the process with one line and its exit code", () => {
  const { status, stderr } = spawnSync(process.execPath, [...MAIN, "run", "none.npy", "--out", "o.npy"], {
    cwd: workIn(),
    encoding: "utf8",
  });
  expect(stderr).toBe("fftgen: Cannot read none.npy: no such file or directory.\n");
  expect(status).toBe(2);
});

test("no lazy import still names a .ts file once it is built", () => {
  const folder = join(ROOT, "compiler/tools");
  const compilerOptions = {
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.ESNext,
    rewriteRelativeImportExtensions: true,
  };
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".ts"));
  const lazy = paths.map((path) => readFileSync(join(folder, path), "utf8")).filter((text) => text.includes("import("));
  const built = lazy.map((text) => ts.transpile(text, compilerOptions)).join("\n");
  expect(built).toContain('import("./commands/run.js")');
  expect(built.match(/import\(".*\.ts"\)/g)).toBeNull();
});
