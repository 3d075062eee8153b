/** The recipes that need a browser, in Chromium. */
import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { afterAll, beforeAll, expect, test } from "vitest";
import { launchChromium, pageOf, serve } from "../browser/browsers.ts";
import { noise, relativeError } from "../support/numbers.ts";
import { fftgen, ROOT } from "../tools/harness.ts";
import { definition, extractRecipes } from "./recipes.ts";

const ONNX_RUNTIME = join(ROOT, "node_modules/onnxruntime-web");
const ONNX_BINARY = "ort-wasm-simd-threaded.asyncify.wasm";

const folder = extractRecipes();
let [server, browser, page] = [];

beforeAll(async () => {
  copyFileSync(new URL("page.js", import.meta.url), join(folder, "page.js"));
  const { code, err } = await fftgen("generate", join(folder, "fftgen.config.json"));
  expect(code, err).toBe(0);
  await build({
    entryPoints: ["page.js", "denoiser.js", "reverb.js"],
    absWorkingDir: folder,
    outdir: "site",
    bundle: true,
    format: "esm",
    target: "es2022",
    conditions: ["fftgen-source"],
  });
  copyFileSync(join(ONNX_RUNTIME, "dist", ONNX_BINARY), join(folder, "site", ONNX_BINARY));
  writeFileSync(join(folder, "site/index.html"), '<script type="module" src="page.js"></script>');
  [server, browser] = await Promise.all([serve(join(folder, "site")), launchChromium()]);
  page = await pageOf(browser);
  await page.goto(server.url);
});

afterAll(() => Promise.all([browser?.close(), server?.close()]));

const inPage = (name, ...values) => page.evaluate((name, values) => globalThis.trials[name](...values), name, values);

/** A model with an encoder's input, which gives each band's sum over time. */
async function summingModel() {
  const { onnx } = (await import(join(ONNX_RUNTIME, "lib/onnxjs/ort-schema/protobuf/onnx.js"))).default;
  const floats = (name, sizes) => ({
    name,
    type: { tensorType: { elemType: 1, shape: { dim: sizes.map((dimValue) => ({ dimValue })) } } },
  });
  const attribute = [{ name: "axes", type: "INTS", ints: [2] }];
  const graph = {
    name: "sums",
    node: [{ opType: "ReduceSum", input: ["input_features"], output: ["sums"], attribute }],
    input: [floats("input_features", [1, 80, 3000])],
    output: [floats("sums", [1, 80, 1])],
  };
  const model = onnx.ModelProto.fromObject({ irVersion: 8, opsetImport: [{ version: 11 }], graph });
  return [...onnx.ModelProto.encode(model).finish()];
}

test("Whisper's log-mel reaches a model in onnxruntime-web", async () => {
  const { audio, features } = await definition("whisper(80)", ["audio", "features"]);
  const spoken = audio.data.subarray(0, audio.data.findLastIndex(Boolean) + 1);
  const sums = await inPage("encode", await summingModel(), [...spoken]);
  const bands = Array.from({ length: 80 }, (_, band) => features.data.subarray(3000 * band, 3000 * (band + 1)));
  const expected = bands.map((levels) => levels.reduce((sum, level) => sum + level));
  expect(relativeError(sums, expected)).toBeLessThan(1e-4);
});

test("bloom in three.js", async () => {
  const [height, width] = [24, 32];
  const glare = { data: noise(7 * 9).map((value) => Math.abs(value) / 20), shape: [7, 9] };
  const { plain, bloomed } = await inPage("bloom", width, height, [...glare.data], glare.shape);
  const frame = { data: Float32Array.from(plain), shape: [height, width, 4] };
  const expected = (await definition("bloom(frame, glare)", ["bloomed"], { frame, glare })).bloomed.data;
  expect(relativeError(plain, expected)).toBeGreaterThan(0.2);
  // The result is stored in half precision.
  expect(relativeError(bloomed, expected)).toBeLessThan(1e-3);
});

test("the denoiser in an AudioWorklet", async () => {
  const { noisy, clean } = await definition("denoiser()", ["noisy", "clean"]);
  const heard = await inPage("denoise", [...noisy.data]);
  expect(relativeError(heard.slice(384), clean.data.subarray(0, -384))).toBeLessThan(1e-5);
  const hiss = (sound) => Math.hypot(...sound.slice(144_000, 149_000));
  expect(hiss(heard)).toBeLessThan(hiss(noisy.data) / 3);
});

test("the reverb in an AudioWorklet", async () => {
  const response = noise(144_000).map((value, sample) => value * Math.exp(-sample / 50_000));
  const { ours, webAudio } = await inPage("reverberate", [...noise(3000, 2)], [...response]);
  expect(relativeError(ours, webAudio)).toBeLessThan(2e-6);
});
