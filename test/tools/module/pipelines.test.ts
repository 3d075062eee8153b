import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { importFile } from "../../../compiler/tools/files/text/import-file.ts";
import * as runtime from "../../../runtime/index.ts";
import { testDevice } from "../../support/device.ts";
import { noise, relativeError } from "../../support/numbers.ts";
import { fftgen, workIn } from "../harness.ts";
import { runManifest } from "../manifest-host.ts";

const [BATCH, SIZE] = [3, 16];

/** Its comment would end a template literal, or a comment, if it were not kept as text. */
const SOURCE = `# \` \${1} */ \\n
y = gain * irfft(rfft(x) * rfft(taps))
peak = argmax(y, axis=1)
`;

const filter = {
  op: "pipeline",
  inputs: { x: { shape: [null, SIZE] }, gain: { shape: [] }, taps: { shape: [SIZE], constant: true } },
  source: "./filter.py",
  outputs: { y: {}, peak: {} },
};

const [x, taps, gain] = [Float32Array.from(noise(BATCH * SIZE)), Float32Array.from(noise(SIZE, 2)), 0.5];
const y = Float64Array.from(x, (_, i) =>
  taps.reduce((sum, tap, lag) => sum + gain * tap * x[i - (i % SIZE) + ((i - lag + SIZE) % SIZE)], 0),
);
const peak = Int32Array.from({ length: BATCH }, (_, row) => {
  const values = y.subarray(row * SIZE, (row + 1) * SIZE);
  return values.indexOf(Math.max(...values));
});

const inProject = () => workIn({ "fft/c.json": JSON.stringify({ transforms: { filter } }), "fft/filter.py": SOURCE });

test.each(["ts", "js"])("a config's pipeline, with its source in a file, becomes a %s module", async (format) => {
  inProject();
  const line = `generate fft/c.json --format ${format}`;
  expect(await fftgen(line)).toMatchObject({ code: 0, err: "" });
  const { create, program } = await importFile(`fft/filter.${format}`, { "fftgen/runtime": runtime });
  expect(program.descriptor.source).toBe(SOURCE);
  using plan = await create(await testDevice());
  await plan.setConstants({ taps });
  const results = await plan.run({ x, gain });
  expect(relativeError(results.y.data, y)).toBeLessThan(1e-6);
  expect(results.peak).toEqual({ data: peak, shape: [BATCH], complex: false });

  expect(await fftgen(`${line} --check`)).toMatchObject({ code: 0 });
  writeFileSync("fft/filter.py", SOURCE.replace("argmax", "argmin"));
  expect(await fftgen(`${line} --check`)).toMatchObject({ code: 1 });
});

test("a mistake in a source names the transform, the line and the column, and nothing is written", async () => {
  inProject();
  writeFileSync("fft/filter.py", SOURCE.replace("argmax", "argmux"));
  expect(await fftgen("generate fft/c.json")).toMatchObject({
    code: 2,
    err: expect.stringMatching(/transform "filter".*line 3, column 8/is),
  });
  expect(readdirSync("fft").sort()).toEqual(["c.json", "filter.py"]);
});

test("the function format refuses a pipeline", async () => {
  inProject();
  expect(await fftgen("generate fft/c.json --format function")).toMatchObject({
    code: 2,
    err: expect.stringMatching(/only a single transform/),
  });
});

test("a host with only the files computes a pipeline", async () => {
  inProject();
  await fftgen("generate fft/c.json --format wgsl --target portable");
  const { ports } = JSON.parse(readFileSync("fft/filter.json", "utf8"));
  const idOf = Object.fromEntries(Object.entries(ports).map(([id, { name }]) => [name, id]));
  const data = { [idOf.x]: x, [idOf.taps]: taps, [idOf.gain]: Float32Array.of(gain) };
  const device = await testDevice("portable");
  const output = (name) => runManifest(device, "fft/filter.json", data, { batch: BATCH }, idOf[name]);
  expect(relativeError(new Float32Array(await output("y")), y)).toBeLessThan(1e-6);
  expect(new Int32Array(await output("peak"))).toEqual(peak);
});

test("a long loop is a few shaders, in a module and in a manifest", async () => {
  const steps = 101;
  const source = `for step in range(${steps}):\n    z = fft2(z, norm="ortho")`;
  const inputs = { z: { shape: [128, 128], complex: true } };
  workIn({ "d.json": JSON.stringify({ op: "pipeline", inputs, source, outputs: { z: {} } }) });
  const line = "generate --descriptor d.json --target compat";
  expect(await fftgen(line)).toMatchObject({ code: 0, out: "wrote pipeline.ts" });
  expect(readFileSync("pipeline.ts", "utf8").match(/fn main/g).length).toBeLessThan(12);

  await fftgen(`${line} --format wgsl --name loop`);
  await fftgen("generate --op fft --shape 128,128 --norm ortho --target compat --format wgsl --name once");
  expect(readdirSync(".").filter((name) => name.startsWith("loop.shader")).length).toBeLessThan(12);
  // Four unitary transforms give the input back.
  const z = Float32Array.from(noise(2 * 128 * 128));
  const device = await testDevice("portable");
  const [{ name: id }] = JSON.parse(readFileSync("loop.json", "utf8")).variants[0].buffers;
  const looped = await runManifest(device, "loop.json", { [id]: z }, {}, "output0");
  const once = await runManifest(device, "once.json", { input: z });
  expect(relativeError(new Float32Array(looped), new Float32Array(once))).toBeLessThan(steps * 3e-7);
});
