import { expect, test } from "vitest";
import { plan, timePlan, verify } from "../../compiler/api/index.ts";
import { judge } from "../../compiler/api/verify/judge.ts";
import { takeSample } from "../../compiler/api/verify/sample.ts";
import { entryGraphOf } from "../../compiler/pipeline/entry-graph.ts";
import { preparePipelines } from "../../compiler/pipeline/python/prepare.ts";
import { resolvePipeline } from "../../compiler/pipeline/resolve.ts";
import { evaluateGraph } from "../../compiler/reference/graph/index.ts";
import { sizeOf } from "../../compiler/reference/index.ts";
import { gather } from "../../compiler/reference/tensor.ts";
import { allExtensions, load } from "../../runtime/index.ts";
import { testDevice } from "../support/device.ts";
import { bufferOf, floatsOf } from "../support/gpu.ts";
import { noise, relativeError, tensor } from "../support/numbers.ts";

const descriptorOf = (inputs: object, source: string, fields = {}) => ({
  op: "pipeline",
  inputs,
  source,
  outputs: { y: {} },
  ...fields,
});
const planOf = async (...parts) => plan(await testDevice(), descriptorOf(...parts));
const ROWS = { x: { shape: [null, 32] } };

/** The verdict on a sample whose first output's values are changed. */
async function doctored(pipeline, change: (values: Float64Array) => void) {
  const sample = await takeSample(pipeline);
  change(sample.sampled[0].runs[0].output0.re);
  return judge(sample);
}

test("layouts, constants, numbers and several outputs pass at the stated bound", async () => {
  using pipeline = await planOf(
    {
      x: { shape: [null, 16], complex: true, planar: true, strides: [20, 1], offset: 3 },
      taper: { shape: [16], constant: true },
      gain: { shape: [] },
    },
    "y = fft(x * taper) * gain\npeak = argmax(abs(y), axis=1)",
    { outputs: { y: { strides: [33, 2] }, peak: {} } },
  );
  const verdict = await verify(pipeline, { inputOffsets: { x: 5 }, outputOffsets: { peak: 1 } });
  expect(verdict).toMatchObject({ passed: true, output: "y", tolerance: 2e-6, faults: [] });
  expect(verdict.error).toBeGreaterThan(0);
  await expect(verify(pipeline, { inputOffsets: { z: 1 } })).rejects.toThrow(/`inputOffsets.z` is not/);
  expect(await timePlan(pipeline, { batch: 3 })).toMatchObject({ batch: 3, outputShape: [3, 16] });
  expect(pipeline.constants).toBeUndefined();
});

test.each([
  ["f64", 1e-13],
  ["f16", 5e-4],
])("%s has its own bound", async (precision, tolerance) => {
  using pipeline = await planOf(ROWS, "y = abs(rfft(x))", { precision });
  expect(await verify(pipeline)).toMatchObject({ passed: true, tolerance });
});

test("a small error, a wrong peak and an unwritten output each fail", async () => {
  using spectrum = await planOf(ROWS, "y = abs(rfft(x))");
  const scaled = await doctored(spectrum, (values) => values.set(values.map((value) => value * 1.00002)));
  expect(scaled).toMatchObject({ passed: false, tolerance: 2e-6 });

  using peak = await planOf(ROWS, "y = argmax(abs(rfft(x)), axis=1)");
  const moved = await doctored(peak, (values) => values[2]++);
  expect(moved).toMatchObject({ passed: false, measure: "mismatches", worst: { at: [2] } });
  const idle = { ...peak.program, variants: [{ ...peak.variant, sequence: [] }] };
  using lazy = await load(peak.device, idle, allExtensions);
  expect(await verify(lazy)).toMatchObject({ passed: false, error: 1 });
});

test("either of two tied peaks is right, and nothing between them", async () => {
  using mirrored = await planOf(ROWS, "y = argmax(abs(fft(x))[:, 1::2], axis=1)");
  expect((await verify(mirrored)).passed).toBe(true);
  const other = await doctored(mirrored, (values) => values.set(values.map((bin) => 15 - bin)));
  expect(other.passed).toBe(true);
  expect((await doctored(mirrored, (values) => values.fill(7))).passed).toBe(false);
});

test("the tolerance grows with cancellation, and only so far", async () => {
  using pipeline = await planOf(ROWS, "y = irfft(rfft(x + 1000)) - 1000");
  const verdict = await verify(pipeline);
  expect(verdict.passed).toBe(true);
  expect(verdict.error).toBeGreaterThan(2e-6);
  expect(verdict.tolerance).toBeLessThan(100 * verdict.error);
});

test("a value that rounding may put on either side of a jump does not hide an error elsewhere", async () => {
  using pipeline = await planOf(ROWS, "y = angle(ifft(fft(x)) + 1j * (arange(32) > 3))");
  expect((await verify(pipeline)).passed).toBe(true);
  expect((await doctored(pipeline, (values) => values.fill(values[9] + 1e-2, 9, 10))).passed).toBe(false);
});

test.each([
  "y = sum(x - mean(x))",
  "y = mean(x - mean(x, axis=1, keepdims=True), axis=1)",
  "y = sqrt(ifft(fft(x)).imag)",
  "y = irfft(rfft(x)) == x",
  "y = (3 * x + 1e4) % 0.7",
])("a result that rounding decides is no failure: %s", async (source) => {
  using pipeline = await planOf(ROWS, source);
  expect(await verify(pipeline, { batch: 200 })).toMatchObject({
    passed: true,
    tolerance: expect.toSatisfy(Number.isFinite),
  });
});

test("random inputs suit roots and quotients, and a result with nothing finite fails", async () => {
  using pipeline = await planOf({ ...ROWS, w: { shape: [32] } }, "y = rfft(sqrt(x) / w)");
  expect(await verify(pipeline)).toMatchObject({ passed: true, tolerance: 2e-6 });
  using hopeless = await planOf(ROWS, "y = log(-1 - x * x)");
  expect((await verify(hopeless)).faults).toEqual([expect.stringMatching(/Every value of `y` is NaN/)]);
});

test("a binding is checked with its own constants and numbers, and keeps its state", async () => {
  using pipeline = await planOf(
    { x: { shape: [4] }, rate: { shape: [] }, w: { shape: [4], constant: true }, y: { shape: [4], state: true } },
    "y = y * rate + x * w",
  );
  const [x, y] = [Float32Array.of(1, 2, 3, 4), new Float32Array(4)].map((data) => bufferOf(pipeline.device, data));
  const bound = pipeline.bind({ inputs: { x, rate: 0.5 }, outputs: { y } });
  await expect(verify(bound)).rejects.toThrow(/call setConstants first/);
  await pipeline.setConstants({ w: Float32Array.of(2, 2, 2, 2) });
  const { sampled } = await takeSample(bound);
  expect(sampled[0].runs.slice(0, 3).map(({ output0 }) => output0.re[0])).toEqual([2, 3, 3.5]);
  expect((await verify(bound)).passed).toBe(true);
  expect(await floatsOf(pipeline.device, y)).toEqual(new Float32Array(4));
  expect((await pipeline.run({ x: Float32Array.of(1, 1, 1, 1), rate: 1 })).y.data).toEqual(Float32Array.of(2, 2, 2, 2));
});

test("a few entries of a batch are compared, unless the source mixes them", async () => {
  using apart = await planOf({ x: { shape: [32, 50] }, w: { shape: [17] } }, "y = abs(rfft(x.T)) * w");
  expect(await verify(apart, { sample: 3 })).toMatchObject({ passed: true, compared: 3 * 17 });
  using mixed = await planOf({ x: { shape: [50, 8] } }, "y = abs(fft2(x))");
  expect(await verify(mixed, { sample: 3 })).toMatchObject({ passed: true, compared: 400 });
});

test.each([
  "y = istft(stft(x, frame=4), frame=4)",
  "y = x - mean(x, axis=0) + roll(x, 1, axis=0)",
  "y = x.reshape(24, 4).sum(axis=1)",
  "y = (x.transpose(2, 0, 1).reshape(8, 12) * 2).T",
  "y = concatenate([x[::-1], zeros((3, 4, 2))], axis=2) * arange(3)[:, None, None]",
  "y = fftconvolve(x, x[:1, :2], axes=(1, 2))",
])("one entry's graph gives that entry of the whole: %s", async (source) => {
  await preparePipelines();
  const graph = resolvePipeline(descriptorOf({ x: { shape: [3, 4, 8] } }, source)).graphAsWritten;
  const x = tensor([3, 4, 8], noise(96));
  const whole = evaluateGraph(graph, { x }).outputs.y;
  const { graph: part, inputAxes } = entryGraphOf(graph, 2);
  const given = inputAxes.has("x") ? gather(x, inputAxes.get("x"), 1, () => 2) : x;
  const size = sizeOf(whole.shape.slice(1));
  const { re } = evaluateGraph(part, { x: given }).outputs.y;
  expect(relativeError(re, whole.re.subarray(2 * size, 3 * size))).toBeLessThan(1e-14);
});
