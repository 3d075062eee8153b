import { existsSync, readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { runOnFiles } from "../../../compiler/tools/run/pipeline-files.ts";
import { testDevice } from "../../support/device.ts";
import { fftgen, workIn } from "../harness.ts";
import { npy, readResult, wav } from "../samples.ts";

const ROWS = npy("<f4", [2, 3], [1, 5, 2, 7, 0, 3]);
const SOURCE = "import numpy as np\r\n\r\ny = x * gain\r\npeak = np.argmax(y, axis=1)\r\n";
const utf16 = (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le");
const DECLARED = { op: "pipeline", inputs: { x: { shape: [null, 3] }, gain: { shape: [] } }, outputs: { y: {} } };

test("run gives the last expression, or variables by name, with the files' shapes and precision", async () => {
  workIn({ "rows.npy": ROWS, "job.py": utf16(SOURCE), "tone.wav": wav("<i2", [8192, -16384]) });
  expect(await fftgen("run x=rows.npy gain=-0.5 --source job.py --out y=y.npy --out peak=peak.npy")).toMatchObject({
    code: 0,
    out: "wrote y.npy: float32, shape [2, 3]\nwrote peak.npy: int32, shape [2]",
  });
  expect(readResult("y.npy").values).toEqual([-0.5, -2.5, -1, -3.5, -0, -1.5]);
  expect(readResult("peak.npy")).toEqual({ descr: "<i4", shape: [2], values: [0, 1] });
  await fftgen("run x=tone.wav n=2 --device gpu --out z.npy --out sum.npy --source", "rfft(x, n), sum(x)");
  expect(readResult("z.npy")).toEqual({ descr: "<c16", shape: [2], values: [-0.25, 0, 0.75, 0] });
  expect(readResult("sum.npy")).toEqual({ descr: "<f8", shape: [], values: [-0.25] });
  await fftgen("run x=rows.npy --precision f16 --out half.npy --source x[0]/2");
  expect(readResult("half.npy")).toEqual({ descr: "<f4", shape: [3], values: [0.5, 2.5, 1] });
});

test.each([
  ["x * w", 3, [1, 20, 3, 40, 5, 60]],
  ["x / len(x) * 3", 1, [1, 2, 3, 4, 5, 6]],
  ["x - x[0]", 1, [0, 0, 2, 2, 4, 4]],
  ["x[::-1]", 1, [5, 6, 3, 4, 1, 2]],
])("a large file goes in blocks only where its rows are independent: %s", async (source, blocks, values) => {
  workIn({ "x.npy": npy("<f4", [3, 2], [1, 3, 5, 2, 4, 6], { fortran: true }), "w.npy": npy("<f4", [2], [1, 10]) });
  const [paths, outs, progress] = [{ x: "x.npy", w: "w.npy" }, [{ path: "y.npy" }], vi.fn()];
  const fields = { op: "pipeline", source };
  await runOnFiles({ fields, paths, numbers: {}, outs, blockBytes: 8, openDevice: testDevice, progress });
  expect(readResult("y.npy").values).toEqual(values.map((value) => expect.closeTo(value, 5)));
  expect(progress).toHaveBeenCalledTimes(blocks);
});

test.each([
  ["x=rows.npy --source bad.py --out o.npy", /bad.py line 2, column 5: /],
  ["x=rows.npy gain=1 --source job.py --out x=./rows.npy", /reads it as rows.npy/],
  ["x=rows.npy gain=1 --source job.py --out y=job.py", /extension names no format/],
  ["x=rows.npy --source x --out clean.wav", /no one sample rate/],
  ["x=image.png --source x --out o.npy", /image.png is truncated/],
  ["rows.npy --source x --out o.npy", /by its name in the source/],
  ["x=rows.npy x=1 --source x --out o.npy", /x is given twice/],
  ["x=empty.npy --source x --out o.npy", /no empty array/],
  ["x=rows.npy --out o.npy", /Add --source/],
  ["x=rows.npy --source x", /Say where the result goes/],
  ["x=rows.npy --source x,x --out o.npy", /names 1 of the pipeline's 2 results/],
  ["x=rows.npy --source x --out o.npy --out x=p.npy", /some outputs but not all/],
  ["x=rows.npy gain=1 --source job.py --out peek=o.npy", /`peek`.*`peak`/],
  ["x=rows.npy --source x --axes 0 --out o.npy", /`axes` does not apply to a pipeline/],
  ["x=rows.npy --source x --plot o.png", /--plot does not apply/],
  ["x=rows.npy --descriptor declared.json --out o.npy", /`inputs.gain` is not given/],
  ["x=rows.npy gain=rows.npy --descriptor declared.json --out o.npy", /`inputs.gain.shape` is \[\], but rows.npy/],
])("run %s is refused, and writes nothing", async (words, message) => {
  workIn({
    "rows.npy": ROWS,
    "empty.npy": npy("<f4", [0, 3], []),
    "image.png": Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    "job.py": SOURCE,
    "bad.py": "y = x\nz = sort(y)",
    "declared.json": JSON.stringify({ ...DECLARED, source: "job.py" }),
  });
  expect(await fftgen(`run ${words}`)).toMatchObject({ code: 2, err: expect.stringMatching(message) });
  expect([existsSync("o.npy"), readFileSync("rows.npy").equals(ROWS)]).toEqual([false, true]);
});

test("a pipeline comes from flags, a descriptor file or a config alike", async () => {
  const descriptor = { ...DECLARED, source: "job.py" };
  workIn({
    "rows.npy": ROWS,
    "fft/job.py": SOURCE,
    "fft/job.json": JSON.stringify(descriptor),
    "fft/config.json": JSON.stringify({ transforms: { job: descriptor, other: { op: "fft", shape: [4] } } }),
  });
  const flags = "--source fft/job.py --inputs x=null,3 --inputs gain=[] --outputs y";
  const ways = [flags, "--descriptor fft/job.json", "--config fft/config.json --name job"];
  const explained = [];
  for (const way of ways) explained.push(await fftgen(`explain ${way}`));
  expect(explained[0]).toMatchObject({ code: 0, out: expect.stringContaining("Line 3: y = x * gain") });
  expect(explained).toEqual(Array(3).fill(explained[0]));
  expect((await fftgen("explain --config fft/config.json")).err).toMatch(/with --name. It has job, other/);
  expect(await fftgen(`run x=rows.npy gain=2 ${ways[2]} --out y.npy`)).toMatchObject({ code: 0 });
  expect(readResult("y.npy").values).toEqual([2, 10, 4, 14, 0, 6]);
  expect((await fftgen(`generate ${flags} --format js`)).out).toContain("wrote job.js");
  expect(await fftgen("verify job.js")).toMatchObject({ code: 0, out: expect.stringMatching(/passed.* of y/) });
});

test("bench and tune take a pipeline, and a loop's pass is tuned once", async () => {
  workIn({ "loop.py": "for step in range(4):\n    x = ifft(fft(x) * k, axis=0)\nx" });
  const flags = "--source loop.py --inputs x=128,128,complex,k=128x128,constant --target portable --json";
  const { dispatches } = JSON.parse((await fftgen(`bench ${flags}`)).out);
  const tuned = await fftgen(`tune ${flags} --seconds 1 --no-progress`);
  expect(tuned).toMatchObject({ code: 0 });
  const { passes, sequence, verdict } = JSON.parse(tuned.out);
  expect(verdict).toMatchObject({ passed: true, output: "result" });
  expect(passes.length).toBeLessThan(Math.min(sequence.length, dispatches));
  expect(JSON.parse((await fftgen(`explain ${flags} --tuning fftgen.tuning.json`)).out).tuned).toBe(true);
});
