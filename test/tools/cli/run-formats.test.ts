import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { decode } from "fast-png";
import { expect, onTestFinished, test, vi } from "vitest";
import { transformFile } from "../../../compiler/tools/run/transform-file.ts";
import { testDevice } from "../../support/device.ts";
import { hasScipy } from "../../support/python/python.ts";
import { flac, png, python } from "../compressed-samples.ts";
import { fftgen, MAIN, workIn } from "../harness.ts";
import { npy, wav } from "../samples.ts";

const tones = (length: number, amplitudes: Record<number, number>, wave = Math.cos) =>
  Array.from({ length }, (_, at) =>
    Object.entries(amplitudes).reduce((sum, [bin, size]) => sum + size * wave((2 * Math.PI * +bin * at) / length), 0),
  );

/** The header, and then rows of numbers that are rounded. */
function tableOf(text: string) {
  const [header, ...rows] = text.trimEnd().split("\n");
  return [header, ...rows.map((row) => row.split(/[,\t]/).map((cell) => Math.round(1000 * Number(cell)) / 1000 + 0))];
}

test.runIf(hasScipy())("NumPy and SciPy read what a pipeline writes from inputs of several formats", async () => {
  const stereo = [
    [8192, -16384, 0],
    [0, 4096, 16384],
  ];
  workIn({ "x.flac": flac(stereo), "gains.csv": "Day;Gain\nMo;2\nTu;0,5\nWe;-4\n" });
  const outs = "--out y=y.wav --out y=all.npz --out peak=./all.npz --out y=y.csv --out z=all.npz --out peak=peak.tsv";
  const source = "y = x * g\npeak = argmax(y, axis=1)\nz = y[0] * 1j";
  expect(await fftgen(`run x=x.flac g=gains.csv:gain ${outs} --source`, source)).toMatchObject({
    code: 0,
    out: expect.stringContaining("wrote y.wav: shape [2, 3]\nwrote all.npz: float64, shape [2, 3]"),
  });
  const shown = python(`from scipy.io import wavfile
rate, y = wavfile.read('y.wav')
all = np.load('all.npz')
print(rate, y.dtype, y.T.tolist(), all['y'].tolist(), all['peak'].tolist(), all['z'].imag.tolist())
print((np.loadtxt('y.csv', delimiter=',', skiprows=1) == y).all())`);
  const y = "[[0.5, -0.25, -0.0], [0.0, 0.0625, -2.0]]";
  expect(shown.replaceAll("-0.0]", "0.0]")).toBe(
    `8000 float32 ${y} ${y} [0, 1] [0.5, -0.25, 0.0]\nTrue`.replaceAll("-0.0]", "0.0]"),
  );
  expect(readFileSync("peak.tsv", "utf8")).toBe("peak\n0\n1\n");
});

test("one table takes all the results, and a matrix has a header only if it is complex", async () => {
  workIn({ "m.npy": npy("<f4", [2, 2], [0.1, 2, -3, 4]) });
  await fftgen("run m=m.npy --out both.csv --source", "m[0], m[1] * 1j + 1");
  expect(readFileSync("both.csv", "utf8")).toBe("result0,result1_re,result1_im\n0.100000001,1,-3\n2,1,4\n");
  await fftgen("run m=m.npy --out real.tsv --out complex.csv --source", "floor(m), floor(m) * 1j + 1");
  expect(readFileSync("real.tsv", "utf8")).toBe("0\t2\n-3\t4\n");
  expect(readFileSync("complex.csv", "utf8")).toBe(
    "result1_0_re,result1_0_im,result1_1_re,result1_1_im\n1,0,1,2\n1,-3,1,4\n",
  );
});

test("a spectrum's table has its frequencies, and a column's name stays text", async () => {
  workIn({ "log.csv": '"=SUM(A1)","a;@b,\n+c"\n1,1\n1,0\n1,-1\n1,0\n' });
  await fftgen(
    "run log.csv --column 1,2 --op rfft --output-value magnitude --precision f32 --sample-rate 100 --out o.csv",
  );
  expect(tableOf(readFileSync("o.csv", "utf8"))).toEqual([
    "frequency_hz,result__SUM_A1_,result_a_b_c",
    [0, 4, 0],
    [25, 0, 2],
    [50, 0, 0],
  ]);
});

test.each([8, 16])(
  "one matrix filters each colour of an image of %i bits, and what is clamped is told",
  async (depth) => {
    const white = 2 ** depth - 1;
    const row = [10, 20, 30, white, 0, 6];
    workIn({ "in.png": png([1, 2], [row], { colourType: 2, depth }), "k.csv": "1.0,0.5\n-1.0,0\n" });
    const { err } = await fftgen("run in.png k.csv --op convolve --precision f32 --out o.png");
    expect(err).toBe(`fftgen: o.png: 6 of 18 values were NaN or outside 0 to ${white}, and were clamped.`);
    const { data, ...image } = decode(readFileSync("o.png"));
    expect(image).toMatchObject({ width: 3, height: 2, channels: 3, depth });
    expect([...data].with(6, 0)).toEqual([10, 20, 30, white, 10, 21, 0, 0, 3, ...Array(9).fill(0)]);
    expect(Math.abs(data[6] - white / 2)).toBe(0.5);
  },
);

test("peaks are local maxima, strongest first, in Hz where the rate is known", async () => {
  const signal = tones(32, { 4: 1, 5: 0.75, 10: 2, 16: 0.125 });
  workIn({ "x.wav": wav("<f4", signal), "x.npy": npy("<f4", [32], signal) });
  const expected = [
    [10, 32],
    [4, 16],
    [16, 4],
  ];
  expect(tableOf((await fftgen("run x.wav --peaks 3")).out)).toEqual([
    "frequency_hz\tbin\tmagnitude",
    ...expected.map(([bin, magnitude]) => [250 * bin, bin, magnitude]),
  ]);
  const { out, err } = await fftgen("run x.npy --op fft --output-shift --output-value db --peaks 3 --out o.npy");
  expect([tableOf(out), err]).toEqual([["bin\tmagnitude", ...expected], "wrote o.npy: float32, shape [32]"]);
});

test("a radio's peaks lie on both sides of its center", async () => {
  const [i, q] = [Math.cos, Math.sin].map((wave) => tones(16, { [-3]: 1, 2: 0.5 }, wave));
  workIn({
    "a.sigmf-data": new Uint8Array(Float32Array.from(i.flatMap((value, at) => [value, q[at]])).buffer),
    "a.sigmf-meta": JSON.stringify({
      global: { "core:datatype": "cf32_le", "core:sample_rate": 16e3 },
      captures: [{ "core:frequency": 1e8 }],
    }),
  });
  expect(tableOf((await fftgen("run a.sigmf-meta --peaks 2")).out).slice(1)).toEqual([
    [99_997_000, -3, 16],
    [100_002_000, 2, 8],
  ]);
});

test("an STFT's peaks are those of its mean power, across blocks", async () => {
  workIn({ "x.wav": wav("<f4", [...tones(64, { 8: 1 }), ...tones(64, { 20: 2 })]) });
  const fields = { op: "stft", frame: 16, hop: 16, center: false, window: Array(16).fill(1) };
  const { peaks } = await transformFile({ fields, input: "x.wav", peaks: 2, blockBytes: 200, openDevice: testDevice });
  expect(peaks).toEqual([
    { bin: 5, hertz: 2500, magnitude: expect.closeTo(16 * Math.SQRT1_2, 4) },
    { bin: 2, hertz: 1000, magnitude: expect.closeTo(8 * Math.SQRT1_2, 4) },
  ]);
});

test("bare samples go from standard input to standard output, and nothing else does", () => {
  workIn();
  const words = "run x=- --raw i16 --channels 2 --source x*2 --out - --out-format csv".split(" ");
  const input = Int16Array.of(8192, -4096, 0, 16384);
  const { status, stdout } = spawnSync(process.execPath, [...MAIN, ...words], { input, encoding: "utf8" });
  expect([status, stdout, readdirSync(".")]).toEqual([0, "result_1,result_2\n0.5,-0.25\n0,1\n", []]);
});

test.each([
  ["x.npy --op dct --out old.wav", /Add --sample-rate/],
  ["x.npy --op dct --out old.wav --sample-rate 0.5", /whole number/],
  ["cube.npy --op dct --out old.wav --sample-rate 8", /a recording has the shape/],
  ["x.npy --op dct --out old.png", /an image has the shape.*--plot/],
  ["cube.npy --op dct --out old.csv", /a table holds one matrix/],
  ["x.npy --op dct --out old", /extension names no format/],
  ["x.npy --op dct --out folder.csv", /not a regular file/],
  ["x.npy --op dct --out old.csv --out-format csv", /--out-format applies to `--out -`/],
  ["x.npy --op dct --out old.csv --peaks 1", /needs the strength of a spectrum/],
  ["cube.npy --peaks 1", /Name the axis in --axes/],
  ["x.npy --peaks 1 --out -", /both write standard output/],
  ["nan.npy --peaks 1 --out old.csv", /found NaN or infinity/],
  ["old.csv --op dct --out old.csv", /this command reads it/],
  ["cut.flac --op dct --out old.wav", /damaged or truncated/],
  ["x=x.npy --source x,x --out old.wav --out old.wav", /holds one array, not both result0 and result1/],
  ["x=x.npy --source x,x --out - --out -", /.npy holds one array/],
  ["x=x.npy --source x --peaks 1", /Pipe its result on/],
])("run %s is refused, and leaves every file as it was", async (words, cause) => {
  const files = {
    "x.npy": npy("<f4", [2], [1, 2]),
    "nan.npy": npy("<f4", [2], [1, Number.NaN]),
    "cube.npy": npy("<f4", [2, 2, 2], Array(8).fill(1)),
    "cut.flac": flac([[1, 2, 3, 4]]).subarray(0, -1),
    ...Object.fromEntries(["old.wav", "old.png", "old.csv"].map((name) => [name, Buffer.from("1\n2\n")])),
  };
  // The temporary files would show in this folder too.
  vi.stubEnv("TMPDIR", workIn(files));
  onTestFinished(() => vi.unstubAllEnvs());
  mkdirSync("folder.csv");
  expect(await fftgen(`run ${words}`)).toMatchObject({ code: 2, out: "", err: expect.stringMatching(cause) });
  expect(readdirSync(".")).toEqual([...Object.keys(files), "folder.csv"].sort());
  for (const [name, bytes] of Object.entries(files)) expect(readFileSync(name)).toEqual(bytes);
});
