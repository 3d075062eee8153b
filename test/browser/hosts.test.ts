/** One set of generated modules, in every host, on devices with WebGPU's default limits. */
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { testDevice } from "../support/device.ts";
import { denoOutput } from "../support/setup/deno.ts";
import { fftgen, ROOT } from "../tools/harness.ts";
import { launchChromium, launchFirefox, pageOf, serve } from "./browsers.ts";
import config from "./fftgen.config.json" with { type: "json" };

const NAMES = Object.keys(config.transforms);
const EXPECTED = {
  verdicts: Object.fromEntries(NAMES.map((name) => [name, "right"])),
  sums: [4, 8],
  compiled: [10, 0, -2, 2, -2, 0].map((value) => expect.closeTo(value, 5)),
  workgroupBytes: 16384,
};
const FILES = {
  "entry.js": `${NAMES.map((name) => `import * as ${name} from "./${name}.js";`).join("\n")}
    import { defaultDevice, trial } from ${JSON.stringify(join(ROOT, "test/browser/trial.js"))};
    export const run = async (device) => trial({ ${NAMES} }, device ?? (await defaultDevice()));`,
  "index.html": `<script type="module">import { run } from "./bundle.js"; globalThis.run = run;</script>`,
  "worker.js": `import { run } from "./bundle.js"; postMessage(await run().catch(String));`,
  "deno.js": `import { run } from "./bundle.js"; console.log(JSON.stringify(await run()));`,
};

const folder = mkdtempSync(join(tmpdir(), "fftgen-hosts-"));
let server: Awaited<ReturnType<typeof serve>>;

beforeAll(async () => {
  const { code, err } = await fftgen("generate", join(ROOT, "test/browser/fftgen.config.json"), "--out", folder);
  expect(code, err).toBe(0);
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(folder, name), text);
  symlinkSync(ROOT, join(folder, "fftgen"));
  // For the browser platform, any import of a Node module or of native code fails the build.
  await build({
    entryPoints: [join(folder, "entry.js")],
    outfile: join(folder, "bundle.js"),
    bundle: true,
    format: "esm",
    platform: "browser",
    target: "es2022",
    conditions: ["fftgen-source"],
    nodePaths: [folder],
  });
  server = await serve(folder);
});

afterAll(async () => {
  await server?.close();
  rmSync(folder, { recursive: true });
});

async function inPage(launch: typeof launchChromium, expression: string) {
  const browser = await launch();
  onTestFinished(() => browser.close());
  const page = await pageOf(browser);
  await page.goto(server.url);
  return page.evaluate(expression);
}

test("Node", async () => {
  const { run } = await import(join(folder, "bundle.js"));
  expect(await run(await testDevice("portable"))).toEqual(EXPECTED);
});

test("Deno", async () => {
  expect(JSON.parse(await denoOutput("run", "deno.js", folder))).toEqual(EXPECTED);
});

test("Firefox", async () => {
  expect(await inPage(launchFirefox, "run()")).toEqual(EXPECTED);
});

test("Chromium", async () => {
  expect(await inPage(launchChromium, "run()")).toEqual(EXPECTED);
});

test("a Web Worker in Chromium", async () => {
  const answer = `new Promise((resolve, onerror) =>
    Object.assign(new Worker("worker.js", { type: "module" }), { onerror, onmessage: ({ data }) => resolve(data) }))`;
  expect(await inPage(launchChromium, answer)).toEqual(EXPECTED);
});
