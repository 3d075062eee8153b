import { linkSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { decode } from "fast-png";
import { expect, test, vi } from "vitest";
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
  for (const device of ["cpu", "gpu"]) {
    const { code } = await fftgen(
      `run counts.npy --op irfft --axes -1 --s 19 --precision f16 --out out.npy --device ${device}`,
    );
    expect(code).toBe(0);
    expectResult("<f4", 5e-4, { op: "irfft", axes: [-1], s: [19] }, tensor([6, 10], counts));
  }
});

test.each(["same", "stream"])("a real signal meets a complex kernel in %s mode", async (mode) => {
  const [signal, kernel] = [listOfNoise(40), listOfNoise(10, 2)];
  workIn({ "signal.npy": npy("<f4", [40], signal), "kernel.npy": npy("<c8", [5], kernel) });
  await fftgen(`run signal.npy kernel.npy --op convolve --mode ${mode} --out out.npy`);
  expectResult("<c8", 1e-6, { op: "convolve", mode, complex: true }, tensor([40], signal), tensor([5], kernel));
});

test("a small job opens no adapter, but one with a hook does, or says why it cannot run", async () => {
  const values = listOfNoise(16);
  workIn({ input: npy("<f4", [16], values) });
  const openDevice = vi.fn(testDevice);
  const request = { input: "input", out: "out.npy", openDevice };
  await transformFile({ ...request, fields: { op: "dct" } });
  expectResult("<f4", 3e-7, { op: "dct" }, tensor([16], values));
  expect(openDevice).not.toHaveBeenCalled();

  const fields = { op: "dct", load: "fn load(value: f32, at: array<u32, 1>) -> f32 { return 2 * value; }" };
  await transformFile({ ...request, fields });
  expectResult(
    "<f4",
    1e-6,
    { op: "dct" },
    tensor(
      [16],
      values.map((value) => 2 * value),
    ),
  );
  await expect(transformFile({ ...request, fields, device: "cpu" })).rejects.toThrow(/hook is WGSL/);
  openDevice.mockRejectedValue(new Error("No adapter."));
  await expect(transformFile({ ...request, fields })).rejects.toThrow(/hook is WGSL.*No adapter/);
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
    "a stream's frames",
    { op: "stft", frame: 32, hop: 5, stream: true },
    [100],
    (values: number[]) => wav("<f4", values),
  ],
  [
    "a recording's frames",
    { op: "stft", frame: 32, hop: 5 },
    [2, 101],
    (values: number[]) => wav("<f4", transposed(values, 2), { channels: 2 }),
  ],
])("a file larger than a block goes through by %s", async (_, fields, shape, write) => {
  const values = listOfNoise(sizeOf(shape));
  workIn({ input: write(values) });
  const fractions: number[] = [];
  await transformFile({
    fields,
    input: "input",
    out: "out.npy",
    blockBytes: 400,
    openDevice: testDevice,
    progress: (done) => fractions.push(done),
  });
  expectResult("<c8", 1e-6, fields, tensor(shape, values));
  expect(fractions.length).toBeGreaterThan(10);
  expect(fractions.at(-1)).toBe(1);
});

test.each([
  ["reflect", "cpu"],
  ["constant", "gpu"],
] as const)("a long complex recording is framed in blocks, with pad %s, on the %s", async (pad, device) => {
  const values = listOfNoise(2 * 101);
  workIn({ input: npy("<c8", [101], values) });
  const fields = { op: "stft", frame: 16, hop: 5, pad };
  await transformFile({ fields, input: "input", out: "out.npy", blockBytes: 400, device, openDevice: testDevice });
  expectResult("<c8", 1e-6, { ...fields, complex: true }, tensor([101], values));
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
  ["complex.npy --op fft --device cpu --target portable --out out.npy", /--target is for a GPU/],
  ["complex.npy --op fft --out out.dat", /extension names no format/],
  ["complex.npy --op fft --plot out.npy", /--plot writes PNG/],
  ["complex.npy --op fft --out out.png", /the result is complex/],
  ["complex.npy complex.npy --op convolve --no-complex --out out.npy", /`complex` is false/],
  ["none.npy --op fft --out out.npy", /no elements along axis 0/],
])("run %s fails, and earlier output stays whole", async (line, cause) => {
  workIn({ "complex.npy": npy("<c8", [2], listOfNoise(4)), "none.npy": npy("<f4", [0], []), "out.npy": "earlier" });
  expect(await fftgen(`run ${line}`)).toMatchObject({ code: 2, err: expect.stringMatching(cause) });
  expect(readdirSync(".")).toEqual(["complex.npy", "none.npy", "out.npy"]);
  expect(readFileSync("out.npy", "utf8")).toBe("earlier");
});

test.each(["w.npy", "soft.npy", "hard.npy", "descriptor.csv"])(
  "--out %s is refused, as the command reads that file",
  async (out) => {
    const files = {
      "x.npy": npy("<f4", [2], [1, 2]),
      "w.npy": npy("<f4", [2], [3, 4]),
      "descriptor.csv": Buffer.from('{ "op": "fft" }'),
    };
    workIn(files);
    symlinkSync("w.npy", "soft.npy");
    linkSync("w.npy", "hard.npy");
    expect(await fftgen(`run x.npy --descriptor descriptor.csv --input-window w.npy --out ${out}`)).toMatchObject({
      code: 2,
      err: expect.stringContaining("this command reads it"),
    });
    for (const [name, bytes] of Object.entries(files)) expect(readFileSync(name)).toEqual(bytes);
  },
);

test.each([
  [1, 2],
  [2, 1],
])("a recording of %i channels through a response of %i is stereo", async (...channels) => {
  const [signal, response] = [listOfNoise(20 * channels[0]), listOfNoise(3 * channels[1], 2)];
  const recording = (values, channels) => wav("<f4", transposed(values, channels), { channels });
  workIn({ "dry.wav": recording(signal, channels[0]), "hall.wav": recording(response, channels[1]) });
  expect((await fftgen("run dry.wav hall.wav --op convolve --out out.npy")).err).toBe("");
  const stereo = (values, length) => tensor([2, length], [...values, ...values].slice(0, 2 * length));
  expectResult("<f4", 1e-6, { op: "convolve", axes: [1] }, stereo(signal, 20), stereo(response, 3));
});

test.each([
  ["convolve", "full", 1, 2, "<f4"],
  ["correlate", "same", 2, 1, "<c8"],
  ["convolve", "valid", 2, 2, "<f4"],
  ["convolve", "stream", 1, 1, "<f4"],
])("a long recording goes through %s in %s mode by segments", async (op, mode, channels, kernels, descr) => {
  const parts = descr === "<c8" ? 2 : 1;
  const [signal, kernel] = [listOfNoise(53 * channels), listOfNoise(6 * kernels * parts, 2)];
  workIn({
    "x.wav": wav("<f4", transposed(signal, channels), { channels }),
    "k.npy": npy(descr, [kernels, 6], kernel),
  });
  const fractions: number[] = [];
  const request = { fields: { op, mode }, input: "x.wav", kernel: "k.npy", out: "out.npy", blockBytes: 44 * parts };
  const device = mode === "same" ? "gpu" : "cpu";
  await transformFile({ ...request, device, openDevice: testDevice, progress: (done) => fractions.push(done) });
  const lines = Math.max(channels, kernels);
  const widened = (values, rows, length) =>
    tensor(
      [lines, length],
      Array(lines / rows)
        .fill(values)
        .flat(),
    );
  const job = { op, mode, axes: [1], complex: parts === 2 };
  expectResult(descr, 1e-6, job, widened(signal, channels, 53), widened(kernel, kernels, 6));
  expect([fractions.length >= 10 * lines, fractions.at(-1)]).toEqual([true, 1]);
});

const scaled = (values: number[], factor: number) => values.map((value) => Math.fround(value * factor));

test("each row is right from the bottom of f32's range to the top, across blocks", async () => {
  const rows = [1e-37, 1, 1e36].map((factor) => scaled(listOfNoise(67), factor));
  workIn({ input: npy("<f4", [3, 67], rows.flat()) });
  await transformFile({
    fields: { op: "fft", axes: [1] },
    input: "input",
    out: "out.npy",
    blockBytes: 1100,
    openDevice: testDevice,
  });
  const { values } = readResult("out.npy");
  for (const [index, row] of rows.entries()) {
    const expected = expectedValues({ op: "fft" }, tensor([67], row)).complex;
    expect(relativeError(values.slice(134 * index, 134 * (index + 1)), expected)).toBeLessThan(1e-6);
  }
});

test("a huge signal meets a tiny kernel", async () => {
  const [signal, kernel] = [scaled(listOfNoise(40), 1e38), scaled(listOfNoise(5, 2), 1e-37)];
  workIn({ "signal.npy": npy("<f4", [40], signal), "kernel.npy": npy("<f4", [5], kernel) });
  await fftgen("run signal.npy kernel.npy --op convolve --out out.npy");
  expectResult("<f4", 1e-6, { op: "convolve" }, tensor([40], signal), tensor([5], kernel));
});

test("the quiet frames of an STFT are right beside very loud ones", async () => {
  const frames = [1e36, 1e-36].map((factor) => scaled(listOfNoise(8), factor));
  workIn({ "x.npy": npy("<f4", [16], frames.flat()) });
  await fftgen("run x.npy --op stft --frame 8 --hop 8 --no-center --out out.npy");
  const { descr, values } = readResult("out.npy");
  const expected = expectedValues({ op: "stft", frame: 8, hop: 8, center: false }, tensor([8], frames[1])).complex;
  expect(descr).toBe("<c8");
  expect(relativeError(values.slice(10), expected)).toBeLessThan(1e-6);
});

test.each([
  [Number.NaN, 2],
  [Number.POSITIVE_INFINITY, 8],
])("a plot of data with one %d shows the other rows, of %i, and says what is missing", async (bad, rows) => {
  workIn({ "x.npy": npy("<f4", [rows, 16], listOfNoise(16 * rows).with(3, bad)) });
  expect(await fftgen("run x.npy --op rfft --axes 1 --plot x.png")).toMatchObject({
    code: 0,
    err: expect.stringContaining(`9 of ${9 * rows} values to plot are NaN or infinite`),
  });
  const { data, width, channels } = decode(readFileSync("x.png"));
  const column = Array.from({ length: 536 }, (_, row) => ((62 + row) * width + width / 2) * channels);
  const isColoured = (at: number) => Math.abs(data[at] - data[at + 2]) > 30;
  expect(column.some(isColoured)).toBe(true);
  expect(isColoured(column[530])).toBe(false);
});
