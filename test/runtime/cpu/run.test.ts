import { describe, expect, test } from "vitest";
import { plan, planSync } from "../../../compiler/api/index.ts";
import { compile } from "../../../compiler/index.ts";
import { load, loadCpuSync } from "../../../runtime/index.ts";
import { error } from "../../support/errors.ts";
import { elementHook } from "../../support/hooks.ts";
import { expectedValues, noise, relativeError, tensor } from "../../support/numbers.ts";

const ROWS = { op: "fft", shape: [null, 16] } as const;
const REAL_ROWS = { op: "rfft", shape: [null, 16] } as const;

const spectraOf = (op: "fft" | "rfft", batch: number, x: Float32Array) =>
  expectedValues({ op, axes: [1] }, tensor([batch, 16], x)).complex;

const expectClose = (actual, expected) => expect(relativeError(actual, expected)).toBeLessThan(3e-7);

test("calls of several sizes take turns, with and without out", async () => {
  using fft = await plan("cpu", ROWS);
  for (const [seed, batch] of [1, 3, 1, 3, 2, 1].entries()) {
    const x = noise(32 * batch, seed);
    const out = new Float32Array(x.length).fill(Number.NaN);
    expect(fft.runSync(x, { out })).toBe(out);
    expectClose(out, spectraOf("fft", batch, x));
    expect(fft.runSync(x)).toEqual(out);
    expect(await fft.run(x, { batch })).toEqual(out);
  }
});

test("a large batch goes through in chunks, also where the output overtakes the input in one array", () => {
  using rfft = planSync(REAL_ROWS);
  const batch = 10_001;
  expect(rfft.sizes({ batch }).scratchBytes).toBeLessThan(2 ** 20);
  const x = noise(16 * batch);
  const expected = rfft.runSync(x);
  expectClose(expected, spectraOf("rfft", batch, x));
  const both = new Float32Array(expected.length);
  both.set(x);
  rfft.runSync(both.subarray(0, x.length), { out: both });
  expect(relativeError(both, expected)).toBe(0);
});

test("a call that resembles an accepted one is still checked", () => {
  using fft = planSync({ ...ROWS, output: { planar: true } });
  const [x, re, im] = [noise(32), new Float32Array(16), new Float32Array(16)];
  fft.runSync(x, { out: { re, im } });
  const refusals = [
    [new Float64Array(32), { out: { re, im } }, error("DATA", /pass a Float32Array/)],
    [noise(33), { out: { re, im } }, error("DATA", /has length 33/)],
    [x, { out: { re, im: re } }, error("DATA", /are one array/)],
    [x, { out: { re } }, error("DATA", /output.im is missing/)],
    [x, { out: { re, im }, batch: 2 }, error("DATA", /needs 64/)],
    [x, { out: { re, im }, norm: "ortho" }, error("BINDING", /remove "norm"/)],
    [x, null, error("BINDING", /pass such an object/)],
  ];
  for (const [input, options, refusal] of refusals) expect(() => fft.runSync(input, options)).toThrow(refusal);
  fft.destroy();
  expect(() => fft.runSync(x, { out: { re, im } })).toThrow(error("STATE", /destroyed/));
});

test("in place, rows that may lack their padding are looked at in every call", () => {
  using rfft = planSync({ ...REAL_ROWS, inPlace: true });
  const padded = noise(8 * 18).map((value, at) => (at % 18 < 16 ? value : 0));
  rfft.runSync(padded);
  expect(() => rfft.runSync(noise(9 * 16))).toThrow(error("DATA", /packed batch of 9/));
});

test("the result of a Uint8ClampedArray is one too", () => {
  using dct = planSync({ op: "dct", shape: [2], input: { type: "u8" }, output: { type: "u8" } });
  expect(dct.runSync(Uint8ClampedArray.of(200, 100))).toEqual(Uint8ClampedArray.of(255, 141));
  expect(dct.runSync(Uint8Array.of(2, 1))).toEqual(Uint8Array.of(6, 1));
});

describe("a stream", () => {
  const DELAY = { op: "convolve", shape: [4], kernelShape: [6], mode: "stream" } as const;
  const rounded = (block: Float32Array) => [...block].map((value) => Math.round(value) + 0);

  test("needs its kernel, keeps its history, and forgets it", () => {
    using delay = planSync(DELAY);
    const block = Float32Array.of(1, 2, 3, 4);
    expect(() => delay.runSync(block)).toThrow(error("STATE", /no kernel yet/));
    delay.setKernelSync(Float32Array.of(0, 0, 0, 0, 0, 1));
    expect([delay.runSync(block), delay.runSync(block)].flatMap(rounded)).toEqual([0, 0, 0, 0, 0, 1, 2, 3]);
    delay.resetSync();
    expect(rounded(delay.runSync(block))).toEqual([0, 0, 0, 0]);
    expect(() => delay.setKernelSync(new Float32Array(5))).toThrow(error("DATA", /kernel has length 5/));
    expect(() => delay.runSync(block)).toThrow(error("STATE", /kernel failed/));
  });

  test("fails the blocks that were asked for behind a refused one, and no later ones", async () => {
    using delay = planSync(DELAY);
    await delay.setKernel(Float32Array.of(1, 0, 0, 0, 0, 0));
    const outcomes = await Promise.allSettled([delay.run(new Float32Array(3)), delay.run(new Float32Array(4))]);
    expect(outcomes.map(({ reason }) => reason.code)).toEqual(["DATA", "STATE"]);
    expect(rounded(await delay.run(Float32Array.of(1, 2, 3, 4)))).toEqual([1, 2, 3, 4]);
  });

  test("of an STFT takes only whole hops", () => {
    using live = planSync({ op: "stft", shape: [null], frame: 8, hop: 4, center: false, stream: true });
    expect(live.latency).toBe(1);
    expect(() => live.runSync(new Float32Array(6))).toThrow(error("BINDING", /whole hops/));
  });
});

test("a pipeline takes numbers, constants and earlier results, and keeps its state", () => {
  using smooth = planSync({
    op: "pipeline",
    source: "total = total + gain * x * weights\ny = total",
    inputs: {
      x: { shape: [2] },
      gain: { shape: [] },
      weights: { shape: [2], constant: true },
      total: { shape: [2], state: true },
    },
    outputs: { y: {} },
  });
  const [x, y] = [Float32Array.of(1, 2), new Float32Array(2)];
  smooth.setConstantsSync({ weights: Float32Array.of(1, 10) });
  for (const gain of [1, 2]) expect(smooth.runSync({ x, gain }, { out: { y } }).y.data).toBe(y);
  expect([...y]).toEqual([3, 60]);
  const first = smooth.runSync({ x: { data: x, shape: [2] }, gain: 1 });
  expect(first).toEqual({ y: { data: Float32Array.of(4, 80), shape: [2], complex: false } });
  expect(() => smooth.runSync({ x: { data: x, shape: [3] }, gain: 1 })).toThrow(error("DATA", /has the shape \[3\]/));
  smooth.resetSync();
  expect([...smooth.runSync({ x: first.y, gain: 0.5 }).y.data]).toEqual([2, 400]);

  const { inputs, outputs, run } = smooth.views();
  inputs.x.set([1, 1]);
  inputs.gain[0] = 1;
  run();
  expect([...outputs.y.data]).toEqual([3, 410]);
});

test("what only a GPU has is refused, with a pointer to pipelines", async () => {
  const hooked = { op: "fft", shape: [8], load: elementHook("load", 1, true) } as const;
  await expect(plan("cpu", hooked)).rejects.toThrow(error("UNSUPPORTED", /load hook is WGSL.*pipeline/));
  const image = { op: "rfft", shape: [8, 8], input: { texture: { format: "r32float" } } } as const;
  expect(() => planSync(image)).toThrow(error("UNSUPPORTED", /input is a texture.*pipeline/));
  await expect(plan("cpu", ROWS, { arithmetic: "split" })).rejects.toThrow(error("PRECISION", /native/));
});

test("a program says which device it lacks", async () => {
  const [forGpu, forCpu] = (["compat", "cpu"] as const).map((target) => compile(ROWS, { target }));
  expect(() => loadCpuSync(forGpu)).toThrow(error("UNSUPPORTED", /add cpu to its targets/));
  await expect(load({} as GPUDevice, forCpu)).rejects.toThrow(error("UNSUPPORTED", /only for the CPU/));
});
