/** Installs the package outside the checkout, as users do, and uses each of its entry points there. */
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { outputOf } from "../support/program.ts";
import { denoOutput } from "../support/setup/deno.ts";
import { ROOT } from "../tools/harness.ts";

const TRANSFORM = `
  import { create } from "./fft/spectrum.js";
  const fft = await create(device);
  const spectrum = await fft.run(Float32Array.from({ length: 64 }, (_, n) => Math.cos((2 * Math.PI * 10 * n) / 64)));
  console.log([...spectrum].flatMap((value, index) => (Math.abs(value) > 1e-3 ? [index / 2, Math.round(value)] : [])).join());`;
const FILES = {
  "package.json": '{ "type": "module" }',
  "node.js": `import { requestDevice } from "fftgen/node"; const device = await requestDevice(); ${TRANSFORM}`,
  "deno.js": `import { defaultDevice } from "fftgen"; const device = await defaultDevice(); ${TRANSFORM}`,
  "entries.js": `
    import { rfft } from "fftgen";
    import { compile } from "fftgen/compiler";
    import { defineConfig } from "fftgen/config";
    import { fftgen } from "fftgen/plugin";
    import { createRequire } from "node:module";
    const { data } = await rfft(Float64Array.of(1, 2, 3, 4));
    const schema = createRequire(import.meta.url)("fftgen/descriptor.schema.json");
    console.log(data[0], compile({ op: "fft", shape: [8] }).format, typeof defineConfig, typeof fftgen.vite, schema.type);`,
  "types.ts": `
    import { plan } from "fftgen";
    import { requestDevice } from "fftgen/node";
    import { create } from "./fft/spectrum.js";
    const device = await requestDevice();
    export const singles: Float32Array = await (await create(device)).run(new Float32Array(64));
    const doubles = await plan(device, { op: "fft", shape: [8], precision: "f64" });
    // @ts-expect-error
    await doubles.run(singles);
    const gate = await plan(device, {
      op: "pipeline",
      inputs: { x: { shape: [null, 8] }, gain: { shape: [] }, w: { shape: [5], constant: true }, z: { shape: [], state: true } },
      source: "y = rfft(x) * gain * w",
      outputs: { y: { planar: true } },
    });
    await gate.setConstants({ w: singles });
    export const parts: Float32Array = (await gate.run({ x: singles, gain: 2 })).y.data.re;
    // @ts-expect-error
    await gate.run({ x: 1, gain: 2 });
    // @ts-expect-error
    await gate.run({ x: singles });
    // @ts-expect-error
    await gate.setConstants({ w: new Float64Array(5) });`,
};

/** Each gives what follows `npm install`. A git URL sees only what is committed. */
const SOURCES = {
  "npm pack": async (folder: string) => {
    await outputOf("npm", ["pack", "--pack-destination", folder], { cwd: ROOT });
    return `./${readdirSync(folder).find((name) => name.endsWith(".tgz"))}`;
  },
  "a git URL": async () => `git+${pathToFileURL(ROOT)}`,
};

describe.concurrent.for(Object.keys(SOURCES))("installed from %s", (source) => {
  const cwd = mkdtempSync(join(tmpdir(), "fftgen-user-"));
  const run = (line: string) => outputOf(line.split(" ")[0], line.split(" ").slice(1), { cwd });

  beforeAll(async () => {
    for (const [name, text] of Object.entries(FILES)) writeFileSync(join(cwd, name), text);
    await outputOf("npm", ["install", "--prefer-offline", "--no-audit", await SOURCES[source](cwd)], { cwd });
    await run("npx --no fftgen generate --op rfft --shape null,64 --name spectrum --format js --out fft");
  });
  afterAll(() => rmSync(cwd, { recursive: true }));

  test("a generated module runs in Node", async () => {
    expect(await run("node node.js")).toBe("10,32\n");
  });

  test("a generated module runs in Deno", async () => {
    expect(await denoOutput("run", "deno.js", cwd)).toBe("10,32\n");
  });

  test("every entry point imports", async () => {
    expect(await run("node entries.js")).toBe("10 2 function function object\n");
  });

  test("the types hold under --strict", async () => {
    const flags = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "--target", "es2022"];
    const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
    expect(await outputOf("node", [tsc, ...flags, "types.ts"], { cwd })).toBe("");
  });
});
