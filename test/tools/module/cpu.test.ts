/** `--target cpu`, and its module in a realm as bare as an AudioWorklet's. */
import { writeFileSync } from "node:fs";
import { createContext, runInContext } from "node:vm";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { importFile } from "../../../compiler/tools/files/text/import-file.ts";
import plugin from "../../../compiler/tools/plugin/index.ts";
import * as runtime from "../../../runtime/index.ts";
import { testDevice } from "../../support/device.ts";
import { error } from "../../support/errors.ts";
import { noise, relativeError } from "../../support/numbers.ts";
import { fftgen, linkPackage, workIn } from "../harness.ts";
import { npy } from "../samples.ts";

async function bundleOf(contents: string, plugins = []): Promise<string> {
  writeFileSync("entry.js", contents);
  const options = { bundle: true, write: false, globalName: "bundled", conditions: ["fftgen-source"] };
  return (await build({ entryPoints: ["entry.js"], absWorkingDir: process.cwd(), plugins, ...options })).outputFiles[0]
    .text;
}

const importModule = (path: string) => importFile(path, { "fftgen/runtime": runtime });

test("a module with the CPU gives the same results there and on a GPU, and one without it says what to do", async () => {
  workIn();
  await fftgen("generate --op rfft --shape null,8 --target cpu --gpu generic --name both");
  await fftgen("generate --op rfft --shape null,8 --target compat --gpu generic --name gpu");
  const { create, createSync } = await importModule("both.ts");
  const x = noise(24);
  using onGpu = await create(await testDevice());
  const expected = await onGpu.run(x);
  expect(relativeError(await (await create("cpu")).run(x), expected)).toBeLessThan(3e-7);
  expect(relativeError(createSync().runSync(x), expected)).toBeLessThan(3e-7);
  await expect((await importModule("gpu.ts")).create("cpu")).rejects.toThrow(/--target cpu/);
  expect((await fftgen("generate --op fft --shape 8 --target cpu --format wgsl")).err).toMatch(/only for GPUs/);

  linkPackage();
  expect(await bundleOf('export { create } from "./gpu.ts"')).not.toContain("WebAssembly");
  expect(await bundleOf('export { createSync } from "./both.ts"')).not.toMatch(/@compute|createBindGroup/);
});

test("a module needs nothing but JavaScript and WebAssembly, and names a policy that forbids that", async () => {
  workIn();
  linkPackage();
  // So many weights are stored in binary.
  const window = [...noise(4200)];
  writeFileSync("window.npy", npy("<f8", [window.length], window));
  const line = "generate --op rfft --shape 4200 --input-window window.npy --target compat --target cpu --gpu generic";
  expect(await fftgen(`${line} --format js --name windowed`)).toMatchObject({ code: 0 });
  const bundle = await bundleOf('export * from "./windowed.js"');
  const evaluate = (code: string, options?: object) => runInContext(`${bundle}; ${code}`, createContext({}, options));

  const sum = evaluate("bundled.createSync().runSync(new Float32Array(4200).fill(1))[0]");
  expect(sum).toBeCloseTo(
    window.reduce((total, weight) => total + weight),
    3,
  );
  const mayNotWait = "WebAssembly.Module = WebAssembly.Instance = function () { throw new RangeError() };";
  expect(() => evaluate(`${mayNotWait} bundled.createSync()`)).toThrow(error("LIMIT", /await it/));
  const awaited = `${mayNotWait} bundled.create("cpu").then((plan) => plan.runSync(new Float32Array(4200).fill(1))[0])`;
  expect(await evaluate(awaited)).toBe(sum);
  const forbidding = { codeGeneration: { wasm: false } };
  const refusal = error("UNSUPPORTED", /wasm-unsafe-eval/);
  expect(() => evaluate("bundled.createSync()", forbidding)).toThrow(refusal);
  await expect(evaluate('bundled.create("cpu")', forbidding)).rejects.toThrow(refusal);
  expect(() => evaluate("delete globalThis.WebAssembly; bundled.createSync()")).toThrow(
    error("UNSUPPORTED", /turned off/),
  );
});

test("the plugin compiles for the CPU alone where the call says so, and for both where its options do", async () => {
  workIn();
  linkPackage();
  const imports = 'import { plan, planSync } from "fftgen"; const SUM = { op: "dct", shape: [2] };';
  const sumBy = (bundle: string) => runInContext(`${bundle}; bundled.sum("cpu")`, createContext({}));
  const calls = [
    ["planSync(SUM)", {}, false],
    ['await plan("cpu", SUM)', {}, false],
    ['await plan(device, SUM, { target: "compat" })', { target: "cpu", gpu: "generic" }, true],
  ] as const;
  for (const [call, options, hasShaders] of calls) {
    const source = `${imports} export const sum = async (device) => (${call}).runSync(Float32Array.of(1, 2))[0];`;
    const bundle = await bundleOf(source, [plugin.esbuild(options)]);
    expect(await sumBy(bundle)).toBeCloseTo(6);
    expect([bundle.includes("@compute"), bundle.includes("Bluestein")]).toEqual([hasShaders, false]);
  }
  const drawing = 'plan(device, { op: "dct", shape: [2], output: { texture: { format: "r32float" } } })';
  const options = { target: "cpu", gpu: "generic" };
  const onlyForGpu = await bundleOf(`${imports} export const draw = (device) => ${drawing};`, [
    plugin.esbuild(options),
  ]);
  expect([onlyForGpu.includes("textureStore"), onlyForGpu.includes("WebAssembly")]).toEqual([true, false]);
});
