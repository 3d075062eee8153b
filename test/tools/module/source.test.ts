import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import ts from "typescript";
import { expect, test } from "vitest";
import { compile } from "../../../compiler/index.ts";
import { importFile } from "../../../compiler/tools/files/text/import-file.ts";
import { moduleText } from "../../../compiler/tools/module/source/module.ts";
import * as runtime from "../../../runtime/index.ts";
import { testDevice } from "../../support/device.ts";
import { noise } from "../../support/numbers.ts";
import { fftgen, linkPackage, ROOT, workIn } from "../harness.ts";
import { npy } from "../samples.ts";

const programIn = (text: string) =>
  new Function("unpackNumbers", `${text.replace(/^import .*|^export /gm, "")}; return program;`)(runtime.unpackNumbers);

test.each([
  { op: "fft", shape: [null, 1024] },
  { op: "rfft", shape: [3, 1000], axes: [1] },
  { op: "dct", shape: [67], precision: "f64" },
] as const)("a module holds the shaders of $op as plain WGSL", (descriptor) => {
  const program = compile(descriptor, { target: "portable" });
  const text = moduleText(program, "js");
  for (const { code } of program.variants[0].dispatches) expect(text).toContain(code);
  expect(programIn(text)).toEqual(program);
});

test.each(["ts", "js"])("a %s module imports only the runtime, and transforms", async (format) => {
  workIn();
  await fftgen(`generate --op fft --shape null,4 --input-real --name four --format ${format}`);
  const { importedFiles } = ts.preProcessFile(readFileSync(`four.${format}`, "utf8"));
  expect(importedFiles.map(({ fileName }) => fileName)).toEqual(["fftgen/runtime"]);
  const { create, program } = await importFile(`four.${format}`, { "fftgen/runtime": runtime });
  expect(program).toEqual(compile({ op: "fft", shape: [null, 4], input: { real: true } }));
  const misused = create(await testDevice(), { norm: "ortho" });
  await expect(misused).rejects.toThrow(/norm/);
  using plan = await create(await testDevice());
  expect([...(await plan.run(Float32Array.of(1, 2, 3, 4)))].map((value) => value + 0)).toEqual([
    10, 0, -2, 2, -2, 0, -2, -2,
  ]);
});

test("the module of a stream keeps its history", async () => {
  workIn();
  await fftgen("generate --op stft --shape 1 --frame 2 --window boxcar --no-center --stream --name live");
  const { create } = await importFile("live.ts", { "fftgen/runtime": runtime });
  using plan = await create(await testDevice());
  await plan.run(Float32Array.of(5));
  expect([plan.latency, ...(await plan.run(Float32Array.of(2)))]).toEqual([1, 7, 0, 3, 0]);
});

test("a module stores a large filterbank once, and still verifies", async () => {
  const [bands, bins] = [200, 257];
  workIn({
    "bank.npy": npy(
      "<f8",
      [bands, bins],
      [...noise(bands * bins)].map((weight) => Math.abs(weight) / 3),
    ),
  });
  const line = "generate --op rfft --shape null,512 --output-value power --output-filterbank bank.npy --name bank";
  await fftgen(line);
  const base64Bytes = (bands * bins * 4 * 4) / 3;
  expect(statSync("bank.ts").size).toBeLessThan(base64Bytes + 100_000);
  expect((await fftgen(line)).out).toBe("1 file is up to date");
  expect(await fftgen("verify bank.ts --target compat")).toMatchObject({ code: 0 });
});

test.each(["f32", "f64"])("packed weights come back exactly as %s holds them", (precision) => {
  const base = compile({ op: "fft", shape: [2], precision }, { target: "portable" });
  const weight = fc.oneof(
    fc.constantFrom(0, 1),
    fc.double({ min: -1e15, max: 1e15, noNaN: true }).map((value) => value + 0),
  );
  const runs = fc.array(fc.tuple(fc.array(weight, { minLength: 1 }), fc.integer({ min: 1, max: 20 })), {
    minLength: 1,
  });
  const list = runs.map((pieces) => pieces.flatMap(([piece, repeats]) => Array(repeats).fill(piece).flat()));
  const programOf = (filterbank, window) => ({
    ...base,
    descriptor: { input: { window: ["hann", window] }, output: { filterbank } },
    variants: [
      {
        ...base.variants[0],
        buffers: [{ kind: "table", formulas: [{ kind: "values", values: [...filterbank.flat(), 0] }] }],
      },
    ],
  });
  const window = [...noise(5000)];
  const exact = fc.property(fc.array(list, { minLength: 1, maxLength: 4 }), (rows) => {
    const held = rows.map((row) => row.map((value) => (precision === "f64" ? value : Math.fround(value) + 0)));
    const stored = programIn(moduleText(programOf(rows, window), "js"));
    expect(JSON.stringify(stored)).toBe(JSON.stringify(programOf(held, window)));
  });
  fc.assert(exact, { seed: 1, numRuns: 40 });
});

test("any text survives in a module as text, and is stored once", () => {
  const base = compile({ op: "fft", shape: [2] }, { target: "portable" });
  const piece = fc.oneof(
    fc.constantFrom(
      "`",
      "${",
      "}",
      "\\",
      "\n",
      "\r\n",
      "\r",
      "*/",
      "/*",
      "//",
      "'",
      '"',
      "  ",
      "\u2028",
      "\ud800",
      "\0",
    ),
    fc.string({ unit: "binary", maxLength: 3 }),
  );
  const survives = fc.property(fc.array(piece), (pieces) => {
    const code = `UNIQUE\n${pieces.join("")}`;
    const variant = {
      ...base.variants[0],
      dispatches: [{ ...base.variants[0].dispatches[0], code, label: pieces.join("") }],
    };
    const program = {
      ...base,
      descriptor: { ...base.descriptor, load: code, ["__proto__"]: { source: `\n${pieces.join("")}` } },
      variants: [variant, variant],
    };
    const text = Buffer.from(moduleText(program, "js")).toString();
    expect(text.match(/UNIQUE/g)).toHaveLength(1);
    expect(programIn(text)).toEqual(program);
  });
  fc.assert(survives, { seed: 1, numRuns: 200 });
});

test("modules pass tsc --strict, and their types refuse the wrong data", async () => {
  const load =
    "@group(1) @binding(0) var<uniform> gain: f32;\nfn load(value: Complex, at: array<u32, 1>) -> Complex { return value * gain; }";
  const transforms = {
    double: { op: "rfft", shape: [null, 8], precision: "f64" },
    planar: { op: "fft", shape: [4], precision: "f16", input: { planar: true } },
    blur: { op: "convolve", shape: [8], kernelShape: [3] },
    live: { op: "stft", shape: [4], frame: 8, stream: true },
    packed: { op: "rfft", shape: [8192], input: { window: Array(8192).fill(0.5) } },
    hooked: { op: "fft", shape: [4], load },
    peaks: {
      op: "pipeline",
      inputs: { x: { shape: [null, 8] }, gain: { shape: [] }, Plané: { shape: [5], constant: true } },
      source: "z = gain * rfft(x) * Plané  # */\npeak = argmax(abs(z), axis=1)",
      outputs: { z: { planar: true }, peak: {} },
    },
  };
  const withCpu = {
    target: ["compat", "cpu"],
    gpu: "generic",
    transforms: { blurs: transforms.blur, finds: transforms.peaks },
  };
  workIn({
    "fftgen.config.json": JSON.stringify({ transforms }),
    "cpu.json": JSON.stringify(withCpu),
    "package.json": '{ "type": "module" }',
  });
  linkPackage();
  const { program: stored } = await importFile(join(ROOT, "test/stored/format-1/stream.js"), {
    "fftgen/runtime": runtime,
  });
  const uses = (folder: string) => `
    import type { PipelinePlan, Program } from "fftgen/runtime";
    import { plan, planSync } from "fftgen";
    ${Object.keys({ ...transforms, ...withCpu.transforms })
      .map((name) => `import * as ${name} from "./${folder}/${name}.js";`)
      .join("\n")}
    export async function useCpu(gpu: GPUDevice, either: GPUDevice | "cpu", x: Float32Array) {
      (await blurs.create("cpu")).setKernelSync(x);
      (await blurs.create(gpu)).bind;
      const blurred: Float32Array = await (await blurs.create(either)).run(x);
      // @ts-expect-error
      blurs.createSync().runSync(new Float64Array(8));
      // @ts-expect-error
      double.create("cpu");
      const peak: Int32Array = finds.createSync().runSync({ x, gain: 2 }).peak.data;
      const gain: Float32Array = finds.createSync().views({ batch: 1 }).inputs.gain;
      const bins: Float64Array = planSync({ op: "rfft", shape: [8], precision: "f64" }).views().output;
      const im: Float32Array = (await plan("cpu", { op: "rfft", shape: [8], output: { planar: true } })).runSync(x).im;
      const loose: Float32Array = await (await plan(either, { op: "dct", shape: [8] })).run(x);
      // @ts-expect-error
      (await plan("cpu", { op: "fft", shape: [8] })).bind;
      return [blurred, peak, gain, bins, im, loose];
    }
    export async function use(device: GPUDevice, buffer: GPUBuffer) {
      const spectrum = await double.create(device);
      const result: Float64Array = await spectrum.run(new Float64Array(8));
      const shape: readonly [null, 5] = spectrum.outputShape;
      // @ts-expect-error
      spectrum.run(new Float32Array(8));
      // @ts-expect-error
      spectrum.setKernel(result);
      (await blur.create(device)).setKernel(new Float32Array(3));
      (await planar.create(device)).bind({ input: { re: buffer, im: buffer }, output: buffer });
      // @ts-expect-error
      (await planar.create(device)).run(new Uint16Array(8));
      (await hooked.create(device)).bind({ input: buffer, output: buffer, resources: { gain: buffer } });
      // @ts-expect-error
      (await hooked.create(device)).bind({ input: buffer, output: buffer, resources: { loss: buffer } });
      await packed.create(device, {});
      const latency: number = (await live.create(device)).latency;

      const finder = await peaks.create(device);
      const x = new Float32Array(8);
      await finder.setConstants({ Plané: buffer });
      const { z, peak } = await finder.run({ x, gain: 2 });
      const found: [Int32Array, Float32Array, [number, 5]] = [peak.data, z.data.im, z.shape];
      await finder.run({ x: { data: x, shape: [1, 8] }, gain: x }, { out: { peak } });
      // @ts-expect-error
      finder.run({ x });
      // @ts-expect-error
      finder.run({ x: 1, gain: 1 });
      // @ts-expect-error
      finder.run({ x: peak, gain: 1 });
      const outputs = { z: { re: buffer, im: buffer }, peak: buffer };
      const bound = finder.bind({ inputs: { x: buffer, gain: 1 }, outputs, batch: finder.sizes().inputs.x.bytes });
      bound.set({ gain: 2 });
      // @ts-expect-error
      bound.set({ x: 2 });
      // @ts-expect-error
      finder.bind({ inputs: { x: buffer, gain: 1 }, outputs: { peak: buffer } });
      const loose: PipelinePlan = finder;
      const firstRelease: Program = ${JSON.stringify(stored)};
      return [shape, latency, found, loose, firstRelease];
    }`;
  for (const format of ["ts", "js"]) {
    expect((await fftgen(`generate --format ${format} --out ${format}`)).err).toBe("");
    expect((await fftgen(`generate cpu.json --format ${format} --out ${format}`)).err).toBe("");
    writeFileSync(`use-${format}.ts`, uses(format));
  }
  const options = {
    strict: true,
    noUnusedLocals: true,
    verbatimModuleSyntax: true,
    noEmit: true,
    allowImportingTsExtensions: true,
    skipDefaultLibCheck: true,
    module: ts.ModuleKind.NodeNext,
    customConditions: ["fftgen-source"],
    types: [],
  };
  const program = ts.createProgram(["use-ts.ts", "use-js.ts"], options);
  const ours = program
    .getSourceFiles()
    .filter(({ fileName }) => /(^|\/)(use-|ts\/|js\/)/.test(fileName) && !fileName.includes("node_modules"));
  expect(ours).toHaveLength(20);
  const faults = ours.flatMap((file) => [
    ...program.getSyntacticDiagnostics(file),
    ...program.getSemanticDiagnostics(file),
  ]);
  expect(
    faults.map(({ file, messageText }) => `${file?.fileName}: ${ts.flattenDiagnosticMessageText(messageText, "\n")}`),
  ).toEqual([]);
});
