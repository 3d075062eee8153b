import { readdirSync, readFileSync } from "node:fs";
import { decode } from "fast-png";
import { expect, test } from "vitest";
import { type ReferenceTask, sizeOf, type Tensor } from "../../compiler/reference/index.ts";
import { transformFile } from "../../compiler/tools/run/transform-file.ts";
import { testDevice } from "../support/device.ts";
import { expectedValues, noise, relativeError, tensor } from "../support/numbers.ts";
import { fftgen, workIn } from "./harness.ts";
import { npy, readResult, wav } from "./samples.ts";

function expectResult(
  descr: string,
  tolerance: number,
  job: Omit<ReferenceTask, "shape">,
  input: Tensor,
  kernel?: Tensor,
) {
  const { real, complex, shape } = expectedValues(job, input, kernel);
  const result = readResult("out.npy");
  expect([result.descr, result.shape]).toEqual([descr, shape]);
  expect(relativeError(result.values, descr[1] === "c" ? complex : real)).toBeLessThan(tolerance);
}

const listOfNoise = (length: number, seed?: number) => [...noise(length, seed)];

const transposed = (values: number[], rows: number) =>
  values.map((_, at) => values[(at % rows) * (values.length / rows) + Math.floor(at / rows)]);

test("the shape, realness and precision come from the file", async () => {
  const [values, counts] = [listOfNoise(60), listOfNoise(60).map((value) => Math.round(100 * value))];
  workIn({
    "complex.npy": npy(">c8", [5, 6], values),
    "counts.npy": npy("<i2", [6, 10], transposed(counts, 6), { fortran: true }),
  });
  expect(await fftgen("run complex.npy --op ifft --out out.npy")).toMatchObject({
    code: 0,
    out: "wrote out.npy: complex64, shape [5, 6]",
  });
  expectResult("<c8", 3e-7, { op: "ifft" }, tensor([5, 6], values));
  await fftgen("run counts.npy --op fft --axes -1 --out out.npy");
  expectResult("<c16", 2e-14, { op: "fft", axes: [-1] }, tensor([6, 10], counts));
  await fftgen("run counts.npy --op irfft --axes -1 --s 19 --precision f16 --out out.npy");
  expectResult("<f4", 5e-4, { op: "irfft", axes: [-1], s: [19] }, tensor([6, 10], counts));
});

test.each(["same", "stream"])("a real signal meets a complex kernel in %s mode", async (mode) => {
  const [signal, kernel] = [listOfNoise(40), listOfNoise(10, 2)];
  workIn({ "signal.npy": npy("<f4", [40], signal), "kernel.npy": npy("<c8", [5], kernel) });
  await fftgen(`run signal.npy kernel.npy --op convolve --mode ${mode} --out out.npy`);
  expectResult("<c8", 1e-6, { op: "convolve", mode, complex: true }, tensor([40], signal), tensor([5], kernel));
});

test("an empty batch gives an empty result", async () => {
  workIn({ "none.npy": npy("<f8", [0, 8], []) });
  await fftgen("run none.npy --op rfft --axes -1 --out out.npy");
  expect(readResult("out.npy")).toEqual({ descr: "<c16", shape: [0, 5], values: [] });
});

test.each([
  ["rows", { op: "fft", axes: [2] }, [3, 7, 16], (values: number[]) => npy("<f4", [3, 7, 16], values)],
  [
    "rows in Fortran order",
    { op: "fft", axes: [1] },
    [23, 16],
    (values: number[]) => npy("<f4", [23, 16], transposed(values, 23), { fortran: true }),
  ],
  [
    "a recording's frames",
    { op: "stft", frame: 32, hop: 5 },
    [2, 101],
    (values: number[]) => wav("<f4", transposed(values, 2), { channels: 2 }),
  ],
])("a file larger than a slab goes through by %s", async (_, draft, shape, write) => {
  const values = listOfNoise(sizeOf(shape));
  workIn({ input: write(values) });
  const fractions: number[] = [];
  await transformFile({
    draft,
    input: "input",
    out: "out.npy",
    slabBytes: 400,
    openDevice: testDevice,
    progress: (done) => fractions.push(done),
  });
  expectResult("<c8", 1e-6, draft, tensor(shape, values));
  expect(fractions.length).toBeGreaterThan(10);
  expect(fractions.at(-1)).toBe(1);
});

test("a spectrogram shows a tone at its frequency", async () => {
  workIn({
    "tone.wav": wav(
      "<f4",
      Array.from({ length: 2000 }, (_, at) => Math.sin((2 * Math.PI * 1000 * at) / 8000)),
      { rate: 8000 },
    ),
  });
  expect((await fftgen("run tone.wav --op stft --frame 64 --plot tone.png")).code).toBe(0);
  const { data, width, channels } = decode(readFileSync("tone.png"));
  const [top, height] = [62, 536];
  const greens = Array.from({ length: height }, (_, row) => data[((top + row) * width + width / 2) * channels + 1]);
  const hertz = 4000 * (1 - greens.indexOf(Math.max(...greens)) / height);
  expect(Math.abs(hertz - 1000)).toBeLessThan(125);
});

test.each([
  ["complex.npy --op rfft --out out.npy", /is complex/],
  ["complex.npy --op fft --shape 3 --out out.npy", /holds \[2\]/],
  ["complex.npy --op convolve --out out.npy", /second file/],
  ["complex.npy complex.npy --op fft --out out.npy", /second file/],
  ['complex.npy --descriptor {"op":"fft","inPlace":true} --out out.npy', /GPU memory/],
  ["complex.npy --op fft --out ./complex.npy", /overwritten/],
  ["complex.npy --op fft --out out.npy --plot .", /not a regular file/],
  ["none.npy --op fft --out out.npy", /no elements along axis 0/],
])("run %s fails, and earlier output stays whole", async (line, cause) => {
  workIn({ "complex.npy": npy("<c8", [2], listOfNoise(4)), "none.npy": npy("<f4", [0], []), "out.npy": "earlier" });
  expect(await fftgen(`run ${line}`)).toMatchObject({ code: 2, err: expect.stringMatching(cause) });
  expect(readdirSync(".")).toEqual(["complex.npy", "none.npy", "out.npy"]);
  expect(readFileSync("out.npy", "utf8")).toBe("earlier");
});
