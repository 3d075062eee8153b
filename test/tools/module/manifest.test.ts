import { readFileSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { sizeOf } from "../../../compiler/reference/index.ts";
import { testDevice } from "../../support/device.ts";
import { expectedValues, noise, relativeError, tensor } from "../../support/numbers.ts";
import { fftgen, workIn } from "../harness.ts";
import { runManifest } from "../manifest-host.ts";

test.each([
  [
    "a null batch at an offset",
    { op: "fft", shape: [null, 60], axes: [1], input: { offset: 37 } },
    [7, 60],
    { batch: 7 },
    3e-7,
  ],
  ["two passes in place", { op: "fft", shape: [32768], inPlace: true }, [32768], {}, 3e-7],
  ["a prime", { op: "fft", shape: [67] }, [67], {}, 5e-7],
  ["doubles", { op: "fft", shape: [3], precision: "f64", input: { window: "hamming" } }, [3], {}, 2e-14],
  [
    "a convolution",
    { op: "convolve", shape: [3, 50], axes: [1], kernelShape: [1, 9], complex: true },
    [3, 50],
    {},
    1e-6,
  ],
  ["a null time axis", { op: "stft", shape: [null], frame: 16 }, [99], { length: 99 }, 1e-6],
])("a host with only the files computes %s", async (_, descriptor, shape, parameters, tolerance) => {
  workIn();
  expect((await fftgen("generate --format wgsl --name t --descriptor", JSON.stringify(descriptor))).err).toBe("");
  const Floats = descriptor.precision === "f64" ? Float64Array : Float32Array;
  const [input, kernel] = [noise(sizeOf(shape) * (descriptor.op === "stft" ? 1 : 2)), noise(18, 2)];
  const skipped = Array(2 * (descriptor.input?.offset ?? 0)).fill(Number.NaN);
  const data = { input: new Floats([...skipped, ...input]), kernel: new Floats(kernel) };
  const output = new Floats(await runManifest(await testDevice("portable"), "t.json", data, parameters));
  expect(
    relativeError(output, expectedValues(descriptor, tensor(shape, input), tensor([1, 9], kernel)).complex),
  ).toBeLessThan(tolerance);
});

test("the bindings of a batch whose entries each outgrow one still reach its end", async () => {
  workIn();
  await fftgen("generate --format wgsl --name t --op fft --shape 4,4096,4096 --axes 1,2 --target portable");
  const [{ dispatches, limits }] = JSON.parse(readFileSync("t.json", "utf8")).variants;
  const last = dispatches[0].bindings.findLast(({ buffer }) => buffer === "input");
  expect(last.offset + last.size).toBe(4 * 2 ** 27);
  expect(limits.maxStorageBufferBindingSize).toBeGreaterThanOrEqual(last.size);
});

test("a large filterbank lies in a file, and not in the manifest's text", async () => {
  const [bands, bins] = [40, 257];
  const weights = [...noise(bands * bins)];
  const filterbank = Array.from({ length: bands }, (_, band) => weights.slice(band * bins, (band + 1) * bins));
  workIn({ "d.json": JSON.stringify({ op: "rfft", shape: [512], output: { value: "power", filterbank } }) });
  const line = "generate --format wgsl --name t --target portable --descriptor d.json";
  await fftgen(line);
  expect(statSync("t.json").size).toBeLessThan(10_000);
  const { file, shape } = JSON.parse(readFileSync("t.json", "utf8")).descriptor.output.filterbank;
  expect(shape).toEqual([bands, bins]);
  expect([...new Float64Array(Uint8Array.from(readFileSync(file)).buffer)]).toEqual(weights);
  expect(await fftgen(`${line} --check`)).toMatchObject({ code: 0 });
});

test("a host with only the files transforms integer samples, and a module has their types", async () => {
  workIn();
  const flags = "--name t --op dct --shape 3,1 --axes 1 --input-type u8 --input-offset 2 --output-type i16";
  await fftgen(`generate --format wgsl ${flags}`);
  expect(JSON.parse(readFileSync("t.json", "utf8")).ports.input.type).toBe("u8");
  const output = await runManifest(
    await testDevice("portable"),
    "t.json",
    { input: Uint8Array.of(9, 9, 1, 128, 255, 9, 9, 9) },
    {},
  );
  expect([...new Int16Array(output, 0, 3)]).toEqual([2, 256, 510]);

  workIn();
  await fftgen(`generate ${flags}`);
  expect(readFileSync("t.ts", "utf8")).toMatch(/type ByteArray,.*Input = ByteArray;.*Output = Int16Array;/s);
});
