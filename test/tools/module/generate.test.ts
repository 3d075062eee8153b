import { spawn } from "node:child_process";
import {
  appendFileSync,
  copyFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { withHeader } from "../../../compiler/tools/module/header.ts";
import { fftgen, MAIN, ROOT, workIn } from "../harness.ts";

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

test("two configs of one name share a folder, and leave each other's files alone", async () => {
  const shared = (transforms) => config(transforms, { out: "../fft" });
  workIn({ "a/fftgen.config.json": shared({ one: fft(4) }), "b/fftgen.config.json": shared({ two: fft(4) }) });
  for (const folder of "aba")
    expect(await fftgen(`generate ${folder}/fftgen.config.json`)).toMatchObject({ code: 0, err: "" });
  expect(readdirSync("fft")).toEqual(["one.ts", "two.ts"]);

  const before = read("fft/one.ts");
  writeFileSync("b/fftgen.config.json", shared({ one: fft(8) }));
  for (const line of ["b/fftgen.config.json", "--op fft --shape 8 --name one --out fft"]) {
    expect(await fftgen(`generate ${line}`)).toMatchObject({
      code: 2,
      err: expect.stringContaining("belongs to the config a/fftgen.config.json"),
    });
  }
  expect([readdirSync("fft"), read("fft/one.ts")]).toEqual([["one.ts", "two.ts"], before]);

  renameSync("a", "moved");
  expect(await fftgen("generate moved/fftgen.config.json")).toMatchObject({ code: 0, out: "wrote fft/one.ts" });
});

test("a file of the first release, which names no folder for its config, is replaced but never taken for stale", async () => {
  workIn({ "b/fftgen.config.json": config({ prime: fft(4) }, { out: "..", format: "js" }) });
  for (const name of ["prime.js", "stream.js"]) copyFileSync(`${ROOT}/test/stored/format-1/${name}`, name);
  expect(await fftgen("generate b/fftgen.config.json")).toMatchObject({
    code: 0,
    out: expect.stringContaining("wrote prime.js"),
    err: expect.stringContaining("kept stream.js"),
  });
  expect(existsSync("stream.js")).toBe(true);
});

test.each([
  ["ts", "x.ts"],
  ["wgsl", "x.shader1.wgsl"],
  ["wgsl", "x.table1.bin"],
])("an edited file is replaced only with --force: %s, %s", async (format, name) => {
  workIn();
  const line = `generate --op fft --shape 256 --name x --target portable --format ${format}`;
  await fftgen(line);
  const generated = read(name);
  appendFileSync(name, "// mine\n");
  expect(await fftgen(line)).toMatchObject({ code: 2, err: expect.stringMatching(/was edited.*--force/s) });
  expect(read(name)).toBe(`${generated}// mine\n`);
  expect((await fftgen(`${line} --force`)).code).toBe(0);
  expect(read(name)).toBe(generated);
});

test("not even --force replaces a file that the command reads, or that fftgen did not write", async () => {
  workIn({ "mine.ts": "precious", "config.schema.json": '{ "title": "mine" }' });
  await fftgen("generate --op fft --shape 4 --name x --format wgsl");
  const hook = `${read("x.shader1.wgsl").split("\n")[0]}\nfn load(value: Complex, at: array<u32, 1>) -> Complex { return value; }`;
  writeFileSync("x.shader1.wgsl", hook);
  for (const [line, cause] of [
    ["generate --op fft --shape 4 --name x --format wgsl --load x.shader1.wgsl --force", "this command reads it"],
    ["generate --op fft --shape 4 --name mine --force", "did not write it"],
    ["schema --out .", "did not write it"],
  ])
    expect(await fftgen(line)).toMatchObject({ code: 2, err: expect.stringContaining(cause) });
  expect(["x.shader1.wgsl", "mine.ts", "config.schema.json"].map(read)).toEqual([
    hook,
    "precious",
    '{ "title": "mine" }',
  ]);
});

test("a generated file is known as ours however large it is", async () => {
  workIn({ "x.ts": withHeader("x.ts", " ".repeat(2 ** 26)) });
  expect(await fftgen("generate --op fft --shape 4 --name x")).toMatchObject({ code: 0, out: "wrote x.ts" });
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
      err: expect.stringMatching(/The name|`--name` is empty/),
    });
    expect(readdirSync(".")).toEqual([]);
  },
);

test("configs load as TypeScript, and as JSON with a BOM, CRLF, comments or UTF-16", async () => {
  workIn({
    "a/fftgen.config.ts":
      'import { defineConfig } from "fftgen/config";\nimport { size } from "./size.ts";\nexport default defineConfig({ transforms: { x: { op: "fft", shape: [size] } } });',
    "c/C.TS": Buffer.from(
      '\uFEFFexport default { transforms: { x: { op: "fft", shape: [8 as number] } } };',
      "utf16le",
    ),
    "d/C.JSON": Buffer.from(`\uFEFF${config({ x: fft(8) }, { out: "." })}`, "utf16le"),
    "a/size.ts": "export const size: number = 8;",
    "b/fftgen.config.json":
      '\uFEFF{\r\n  // One transform.\r\n  "version": 1, "transforms": { "x": { "op": "fft", "shape": [8], }, } /* end */\r\n}\r\n',
  });
  await fftgen("generate a/fftgen.config.ts");
  await fftgen("generate b/fftgen.config.json");
  await fftgen("generate c/C.TS");
  await fftgen("generate d/C.JSON");
  const bodies = [..."abcd"].map((folder) => read(`${folder}/x.ts`).replace(/.*/, ""));
  expect(new Set(bodies).size).toBe(1);
});

test.each([
  ["c.json", '{ "transfroms": {} }', /Did you mean `transforms`/],
  ["c.json", config({ x: { op: "fft", shap: [4] } }), /Did you mean `shape`/],
  ["c.json", config({ x: fft(4), X: fft(4) }), /same file/],
  ["c.json", config([fft(4)]), /from names to descriptors/],
  ["c.json", config({}, { format: "rust" }), /`format` is "rust"/],
  ["c.json", config({}, { version: 2, novelty: 1 }), /version 2.*Update fftgen/],
  ["c.json", '{\n  "out": "a"\n  "transforms": {} }', /comma expected at line 3/],
  ["c.json", '{ "transforms": { "__proto__": {} } }', /transform "__proto__".*`op` is missing/],
  ["c.json", config({}, { out: "" }), /`out` is empty/],
  ["c.json", "{}", /`transforms` is missing/],
  ["c.json", "[".repeat(100_000), /nested too deeply/],
  ["c.ts", "export default {", /Cannot load c.ts/],
  ["c.ts", "export const config = {};", /A config is an object/],
])("a bad config names its fault: %#", async (path, text, cause) => {
  workIn({ [path]: text });
  expect(await fftgen(`generate ${path}`)).toMatchObject({ code: 2, err: expect.stringMatching(cause) });
});

test("of a key that a config repeats, the last counts, with a warning that names it", async () => {
  const transform = (size) => `"x": { "op": "fft", "shape": [${size}] }`;
  workIn({ "c.json": `{ "target": "compat", "transforms": { ${transform(2)},\n${transform(4)} } }` });
  expect(await fftgen("generate c.json")).toMatchObject({
    code: 0,
    err: expect.stringMatching(/warning: c.json repeats the key "x" at line 2/),
  });
  expect(readFileSync("x.ts", "utf8")).toContain("OutputShape = readonly [4]");
});

test("the config's JSON Schema holds the descriptor's", async () => {
  workIn();
  await fftgen("schema --out .");
  const [whole, part] = ["config", "descriptor"].map((name) => JSON.parse(read(`${name}.schema.json`)));
  expect(whole.properties.transforms.additionalProperties.oneOf).toEqual(part.oneOf);
  expect(part.oneOf.map(({ required }) => required)).toEqual([
    ["op", "shape"],
    ["op", "inputs", "source", "outputs"],
  ]);
});

test("--watch outlives a broken config, and follows its repair", async () => {
  workIn({ "fftgen.config.json": "{" });
  const child = spawn(process.execPath, [...MAIN, "generate", "--watch", "--format", "js"], { detached: true });
  // Its whole group: a round that is just starting would hang once its folder is removed.
  onTestFinished(() => void process.kill(-child.pid, "SIGKILL"));
  let printed = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (printed += text));
  const patience = { timeout: 120_000, interval: 200 };
  await vi.waitFor(() => expect(printed).toContain("not valid JSON"), patience);
  writeFileSync("fftgen.config.json", config({ later: fft(4) }));
  await vi.waitFor(() => expect(printed).toContain("wrote fft/later.js"), patience);
});
