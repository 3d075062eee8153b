import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { descriptorSchema } from "../../../compiler/descriptor/schema.ts";
import { syntax } from "../../../compiler/tools/cli/commands/generate.ts";
import { descriptorFrom } from "../../../compiler/tools/cli/flags/descriptor-from.ts";
import { flagName } from "../../../compiler/tools/cli/flags/flag.ts";
import { parseWords } from "../../../compiler/tools/cli/flags/parse.ts";
import { fftgen, MAIN, ROOT, workIn } from "../harness.ts";
import { npy } from "../samples.ts";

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
  expect(descriptorFrom(flags).fields).toEqual({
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

test.each([
  ["--center=True", { center: true }],
  ["--center=1", { center: true }],
  ["--center True --output-shift=True", { center: true, output: { shift: true } }],
  ["--center=0", { center: false }],
  ["--center false", { center: false }],
  ["--axes 0 --axes -1 -s 4 --s 8,16", { axes: [0, -1], s: [4, 8, 16] }],
  ["--input-offset 0", { input: { offset: 0 } }],
])("%s means what it says", (line, descriptor) => {
  expect(descriptorFrom(parseWords(line.split(" "), syntax)).fields).toEqual(descriptor);
});

test("a window file may be in UTF-16, and its extension in capitals", () => {
  const wide = Buffer.from("\uFEFF[1, 2]\r\n", "utf16le");
  const files = {
    "W.JSON": "[1, 2]",
    "le.json": wide,
    "be.json": Buffer.from(wide).swap16(),
    "W.NPY": npy("<f4", [2], [1, 2]),
  };
  workIn({ ...files, "bare.json": wide.subarray(2), "H.WGSL": "fn load" });
  for (const window of Object.keys(files)) expect(descriptorFrom({ window }).fields).toEqual({ window: [1, 2] });
  expect(descriptorFrom({ load: "H.WGSL" }).fields).toEqual({ load: "fn load" });
  expect(() => descriptorFrom({ window: "bare.json" })).toThrow(/UTF-16/);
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
  ["explain --op fft --shape 8 --precison f64", /no flag --precison. Did you mean --precision/],
  ["explain --op fff --shape 8", /must be one of fft, ifft/],
  ["explain --op fft --shape 8,,4", /`shape\[1\]`/],
  ["explain --op fft --shape", /--shape needs a value/],
  ["explain --op fft --shape 2147483647", /limit/],
  ["explain --op fft --shape 8 --load none.wgsl", /Cannot read .*none.wgsl: no such file/],
  ['explain --descriptor {"op":}', /not valid JSON: value expected at line 1, column 7/],
  ["explain --op stft --shape 64 --frame 8 --center=maybe", /`--center` is "maybe", but must be true or false/],
  ["explain --op stft --shape 64 --frame 8 --center=", /must be true or false/],
  ["explain --op stft --shape 64 --frame 8 --center --no-center", /--center is given twice/],
  ["explain --op stft --shape 64 --frame 8 --no-center=false", /takes no value/],
  ["explain --op fft --shape 8 --shape 16", /--shape is given twice, as 8 and as 16/],
  ["explain --op fft --shape 8 --no-norm", /no flag --no-norm/],
  ["explain --op fft --shape 8 --constructor", /no flag --constructor/],
  ["explain --op fft --shape 8 --tuning=", /`--tuning` is empty/],
  ["explain --op fft --shape 8 --target --json", /--target needs a value/],
  ["explain --op fft --shape 8 -- 16", /"16" is one argument too many/],
  ['explain --descriptor {"op":"fft","shape":[8],"input":0} --input-real', /`input` is 0/],
  ["generate --check --force", /cannot go with --force/],
  ["explain --source x", /as in --inputs x=null,1024/],
  ["explain --source x --inputs x=8,compelx", /"compelx", which is no size/],
  ["run", /Name the file to transform/],
  ["run a.npy --input b.npy --op fft --out o.npy", /no flag --input/],
  ["run a.npy --op fft --out o.npy --sample-rate 8000", /only applies to --plot/],
  ["verify --op fft --shape 8 --seed x", /`--seed` is "x"/],
  ["verify --op fft --shape 8 --arithmetic fma", /only to f64/],
  ["verify a.ts --tuning t.json", /already compiled/],
  ["bench --op fft --shape null,8 --batch 4 --batch 1", /--batch is given twice/],
  ["bench --op fft --shape null,8 --batch 0", /`--batch` is "0"/],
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
