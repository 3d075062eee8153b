import { spawn } from "node:child_process";
import {
  appendFileSync,
  copyFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { fftgen, MAIN, workIn } from "./harness.ts";

const fft = (length: number) => ({ op: "fft", shape: [length] });
const config = (transforms: object, settings = {}) => JSON.stringify({ out: "fft", ...settings, transforms });
const read = (path: string) => readFileSync(path, "utf8");

test("the same descriptor gives the same bytes, however it is spelt", async () => {
  workIn();
  await fftgen("generate --op fft --shape null,12 --norm ortho --out a");
  await fftgen('generate --descriptor {"norm":"ortho","shape":[null,12],"op":"fft"} --out b/c');
  expect(read("b/c/fft_nx12.ts")).toBe(read("a/fft_nx12.ts"));
});

test("a config skips what is unchanged, and removes only its own stale files", async () => {
  workIn({
    "fftgen.config.json": config({ kept: fft(4), dropped: fft(5), edited: fft(6) }),
    "other.json": config({ theirs: fft(4) }),
    "fft/mine.ts": "export {};",
  });
  for (const line of ["", "other.json", "--op fft --shape 4 --name loose --out fft"])
    expect((await fftgen(`generate ${line}`)).code).toBe(0);
  copyFileSync("fft/dropped.ts", "fft/copy.ts");
  appendFileSync("fft/edited.ts", "// mine now\n");
  writeFileSync("fft/kept.ts", read("fft/kept.ts").replaceAll("\n", "\r\n"));
  utimesSync("fft/kept.ts", 1, 1);
  writeFileSync("fftgen.config.json", config({ kept: fft(4), constructor: fft(7) }));

  const before = readdirSync("fft");
  expect(await fftgen("generate --check")).toMatchObject({
    code: 1,
    err: expect.stringContaining("out of date fft/constructor.ts\nstale fft/dropped.ts"),
  });
  expect(readdirSync("fft")).toEqual(before);
  expect(await fftgen("generate")).toMatchObject({ code: 0, err: expect.stringContaining("kept fft/edited.ts") });
  expect(readdirSync("fft")).toEqual([
    "constructor.ts",
    "copy.ts",
    "edited.ts",
    "kept.ts",
    "loose.ts",
    "mine.ts",
    "theirs.ts",
  ]);
  expect(statSync("fft/kept.ts").mtimeMs).toBe(1000);
  expect((await fftgen("generate --check")).code).toBe(0);
  appendFileSync("fft/kept.ts", " ");
  expect((await fftgen("generate --check")).code).toBe(1);
});

test("a change of format leaves none of the old one's files", async () => {
  workIn({ "fftgen.config.json": config({ long: fft(256) }) });
  await fftgen("generate --format wgsl");
  expect(readdirSync("fft")).toEqual(expect.arrayContaining(["long.json", "long.shader1.wgsl", "long.table1.bin"]));
  expect((await fftgen("generate --format wgsl --check")).code).toBe(0);
  await fftgen("generate --format js");
  expect(readdirSync("fft")).toEqual(["long.d.ts", "long.js"]);
});

test("the function format writes WGSL for the least of its targets", async () => {
  workIn();
  await fftgen("generate --op fft --shape 4 --name four --format function --level invocation");
  expect(read("four.wgsl")).toContain("fn four(values: array<vec2f, 4>) -> array<vec2f, 4>");
  await fftgen("generate --op fft --shape 4096 --name wide --format function --target compat,desktop");
  expect(Number(read("wide.wgsl").match(/wide_WORKGROUP_SIZE = (\d+)/)?.[1])).toBeLessThanOrEqual(128);
  expect((await fftgen("generate --op fft --shape 4 --level invocation")).err).toContain("only to the function format");
});

test("nothing is written if one file is not ours or one descriptor is bad", async () => {
  workIn({
    "a.json": config({ good: fft(4), mine: fft(4) }),
    "b.json": config({ good: fft(4), bad: fft(0) }),
    "c.json": config({ link: fft(4) }),
    "fft/mine.ts": "precious",
  });
  symlinkSync("../elsewhere.ts", "fft/link.ts");
  expect(await fftgen("generate a.json")).toMatchObject({
    code: 2,
    err: expect.stringContaining("fftgen did not write it"),
  });
  expect(await fftgen("generate b.json")).toMatchObject({
    code: 2,
    err: expect.stringContaining('b.json, transform "bad": `shape[0]`'),
  });
  expect((await fftgen("generate c.json")).code).toBe(2);
  expect(readdirSync("fft")).toEqual(["link.ts", "mine.ts"]);
  expect([read("fft/mine.ts"), existsSync("elsewhere.ts")]).toEqual(["precious", false]);
});

test.each(["../up", "a/b", "a\\b", "a.d", "", "x\nalert(1)", "*/ x", "`x`", "nul", "n".repeat(65)])(
  "the name %j is refused",
  async (name) => {
    workIn();
    expect(await fftgen("generate --op fft --shape 4 --out in/here --name", name)).toMatchObject({
      code: 2,
      err: expect.stringContaining("The name"),
    });
    expect(readdirSync(".")).toEqual([]);
  },
);

test("configs load as TypeScript, and as JSON with a BOM, CRLF and comments", async () => {
  workIn({
    "a/fftgen.config.ts":
      'import { defineConfig } from "fftgen/config";\nimport { size } from "./size.ts";\nexport default defineConfig({ transforms: { x: { op: "fft", shape: [size] } } });',
    "a/size.ts": "export const size: number = 8;",
    "b/fftgen.config.json":
      '\uFEFF{\r\n  // One transform.\r\n  "version": 1, "transforms": { "x": { "op": "fft", "shape": [8], }, } /* end */\r\n}\r\n',
  });
  await fftgen("generate a/fftgen.config.ts");
  await fftgen("generate b/fftgen.config.json");
  expect(read("a/x.ts")).toBe(read("b/x.ts"));
});

test.each([
  ["c.json", '{ "transfroms": {} }', /Did you mean `transforms`/],
  ["c.json", config({ x: { op: "fft", shap: [4] } }), /Did you mean `shape`/],
  ["c.json", config({ x: fft(4), X: fft(4) }), /same file/],
  ["c.json", config([fft(4)]), /from names to descriptors/],
  ["c.json", config({}, { format: "rust" }), /`format` is "rust"/],
  ["c.json", config({}, { version: 2, novelty: 1 }), /version 2.*Update fftgen/],
  ["c.json", '{\n  "out": "a"\n  "transforms": {} }', /comma expected at line 3/],
  ["c.json", "[".repeat(100_000), /nested too deeply/],
  ["c.ts", "export default {", /Cannot load c.ts/],
  ["c.ts", "export const config = {};", /A config is an object/],
])("a bad config names its fault: %#", async (path, text, cause) => {
  workIn({ [path]: text });
  expect(await fftgen(`generate ${path}`)).toMatchObject({ code: 2, err: expect.stringMatching(cause) });
});

test("the config's JSON Schema holds the descriptor's", async () => {
  workIn();
  await fftgen("schema --out .");
  const [whole, part] = ["config", "descriptor"].map((name) => JSON.parse(read(`${name}.schema.json`)));
  expect(whole.properties.transforms.additionalProperties.properties).toEqual(part.properties);
  expect(part.required).toEqual(["op", "shape"]);
});

test("--watch outlives a broken config, and follows its repair", async () => {
  workIn({ "fftgen.config.json": "{" });
  const child = spawn(process.execPath, [...MAIN, "generate", "--watch", "--format", "js"]);
  onTestFinished(() => void child.kill());
  let printed = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (printed += text));
  const patience = { timeout: 120_000, interval: 200 };
  await vi.waitFor(() => expect(printed).toContain("not valid JSON"), patience);
  writeFileSync("fftgen.config.json", config({ later: fft(4) }));
  await vi.waitFor(() => expect(printed).toContain("wrote fft/later.js"), patience);
});
