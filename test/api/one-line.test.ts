import { expect, test, vi } from "vitest";
import * as sp from "../../compiler/api/index.ts";
import { ownDevice, trackBuffers } from "../support/gpu.ts";
import { expectClose, expected, expectSame, noise } from "./support.ts";

test("a cosine in an ordinary array has 32 in bins 10 and 54", async () => {
  const samples = Array.from({ length: 64 }, (_, j) => Math.cos((2 * Math.PI * 10 * j) / 64));
  const data = Array.from({ length: 128 }, (_, index) => (index === 20 || index === 108 ? 32 : 0));
  expectSame(await sp.fft(samples), { data, shape: [64], complex: true });
});

test("nested rows give the half spectrum of 1..16, which expands", async () => {
  const half = await sp.rfft2([0, 4, 8, 12].map((start) => [1, 2, 3, 4].map((value) => start + value)));
  expect(half.shape).toEqual([4, 3]);
  expectClose(sp.expandSpectrum(half).data.subarray(0, 8), [136, 0, -8, 8, -8, 0, -8, -8]);
});

const real = noise([3, 4, 5]);
const complex = noise([3, 4, 5], true);

test.each([
  ["fft", sp.fft, complex, {}, { op: "fft", axes: [2] }, true],
  ["ifft", sp.ifft, real, { n: 6, axis: 0, norm: "ortho" }, { op: "ifft", axes: [0], s: [6], norm: "ortho" }, true],
  ["fft2", sp.fft2, complex, {}, { op: "fft", axes: [1, 2] }, true],
  ["ifftn", sp.ifftn, complex, { s: [-1, 3] }, { op: "ifft", axes: [1, 2], s: [4, 3] }, true],
  ["rfftn", sp.rfftn, real, {}, { op: "rfft" }, true],
  ["irfft", sp.irfft, complex, {}, { op: "irfft", axes: [2], s: [8] }, false],
  ["irfftn", sp.irfftn, real, { axes: [2, 0] }, { op: "irfft", axes: [2, 0], s: [5, 4] }, false],
  ["dct", sp.dct, real, {}, { op: "dct", axes: [2] }, false],
  ["idstn", sp.idstn, real, { type: 3, axes: [1] }, { op: "idst", axes: [1], type: 3 }, false],
] as const)("%s has SciPy's defaults", async (_, transform, input, options, job, givesComplex) => {
  expectSame(await transform(input, options), expected(job, input, givesComplex));
});

test.each(["cpu", "gpu"] as const)("a Float64Array means f64, and a result goes back in, on the %s", async (device) => {
  const signal = Float64Array.from(noise([12]).data, (value) => value / 3);
  const { data } = await sp.irfft(await sp.rfft(signal, { device }), { device });
  expect(data).toBeInstanceOf(Float64Array);
  expectClose(data, signal, 4e-14);
});

test("axis 0 is an axis, not an absent one", async () => {
  const { data } = await sp.fftn(
    [
      [1, 2],
      [3, 4],
    ],
    { axes: 0 },
  );
  expectClose(data, [4, 0, 6, 0, -2, 0, -2, 0]);
});

test("plain numbers and integers keep their digits", async () => {
  const times = [0, 1, 2, 3].map((step) => 1700000000 + step);
  for (const signal of [times, Int32Array.from(times)]) {
    expectClose((await sp.rfft(signal)).data.subarray(2), [-2, 2, -2, 0], 1e-5);
  }
  const samples = Int16Array.of(30001, 29999);
  expect([...(await sp.convolve(samples, samples)).data].map(Math.round)).toEqual([900060001, 1799999998, 899940001]);
});

const DEVICES = ["cpu", "gpu"] as const;

test.each(DEVICES)("the input may change as soon as the call returns, on the %s", async (device) => {
  const data = complex.data.slice();
  const result = sp.fft({ ...complex, data }, { device });
  data.fill(0);
  expectSame(await result, expected({ op: "fft", axes: [2] }, complex, true));
});

test("large inputs stay apart, in calls that overlap or follow a larger one", async () => {
  async function expectDoubled(length, seed) {
    const x = Float32Array.from(noise([length], false, seed).data);
    const doubled = x.map((value) => 2 * value);
    const result = sp.evaluate("2 * x", { x }, { device: "gpu" });
    x.fill(0);
    expect(Buffer.from((await result).data.buffer).equals(Buffer.from(doubled.buffer))).toBe(true);
  }
  await expectDoubled(400_000, 1);
  await Promise.all([2, 3, 4].map((seed) => expectDoubled(300_000, seed)));
  await expectDoubled(400_000, 5);
});

test.each(DEVICES)("overlapping convolutions on one plan each keep their own kernel, on the %s", async (device) => {
  const signal = noise([20]);
  const kernels = [2, 3, 4, 5, 6].map((seed) => noise([4], false, seed));
  const results = await Promise.all(kernels.map((kernel) => sp.convolve(signal, kernel, { device })));
  for (const [call, kernel] of kernels.entries()) {
    expectSame(results[call], expected({ op: "convolve" }, signal, false, kernel));
  }
});

test("a complex kernel makes a correlation complex", async () => {
  const [signal, kernel] = [noise([5, 6]), noise([2, 3], true)];
  const job = { op: "correlate", mode: "same", complex: true } as const;
  expectSame(await sp.correlate(signal, kernel, { mode: "same" }), expected(job, signal, true, kernel));
});

test("istft undoes stft of a complex signal, with padded frames", async () => {
  const signal = noise([2, 41], true);
  const framing = { frame: 12, fftLength: 16, pad: "constant" } as const;
  const spectrum = await sp.stft(signal, framing);
  expectSame(spectrum, expected({ op: "stft", complex: true, ...framing }, signal, true));
  expectSame(await sp.istft(spectrum, { ...framing, complex: true, length: 41 }), signal);
});

test.each([1e-13, 1e21, 1e36])("the level of a band is right for a signal of size %d", async (size) => {
  const signal = noise([64]);
  signal.data = signal.data.map((value) => value * size);
  const output = { value: "db", filterbank: [Array(9).fill(0.5)] } as const;
  expectSame(
    await sp.stft(signal, { frame: 16, ...output }),
    expected({ op: "stft", frame: 16, output }, signal, false),
  );
});

test.each(DEVICES)("istft undoes stft, on the %s", async (device) => {
  const signal = noise([2, 101]);
  const spectrum = await sp.stft(signal, { frame: 16, device });
  expectSame(spectrum, expected({ op: "stft", frame: 16 }, signal, true));
  expectSame(await sp.istft(spectrum, { length: 101, device }), signal);
  expect((await sp.istft(spectrum)).shape).toEqual([2, 100]);
});

test.each<[() => Promise<unknown>, RegExp]>([
  [() => sp.rfft(complex), /takes real data/],
  [() => sp.fft(real, { axes: [0] } as never), /`axes` is not an option of fft.*`axis`/],
  [() => sp.fft(real, 8 as never), /`options` is 8, but fft takes an object/],
  [() => sp.fft(real, { axis: 3 }), /`axis` names axis 3, but the input has 3 axes/],
  [() => sp.fft([]), /empty along axis 0.*`n`/],
  [() => sp.fft([], { n: 2, device: {} as never }), /device/i],
  [() => sp.fft(real, { device: "CPU" as never }), /`device` is "CPU".*cpu, gpu/],
  [() => sp.fft({ data: [], shape: [2 ** 30, 0] }, { n: 1000 }), /does not fit in memory/],
  [() => sp.stft([1, 2, 3], { frame: 16 }), /^`frame` 16 needs at least 9 samples, not 3. Pad the signal/],
  [() => sp.stft(real, { frame: 4, value: "power", filterbank: [[1]] }), /^`filterbank\[0\]` has 1 weights/],
  [() => sp.istft(noise([1, 3], true)), /^`length` is required/],
  [() => sp.istft(noise([5, 3], true), { frame: 8 }), /^The input's shape has 3 bins/],
  [() => sp.convolve(real, noise([2, 4, 5]), { axes: 1 }), /^The kernel's shape is 2 on batch axis 0/],
  [() => sp.convolve(real, [1, 2]), /same number of axes/],
  [() => sp.fft(real, { n: 0 }), /`n` is 0.*at least 1/],
  [() => sp.fft2([1, 2]), /1 axis/],
  [() => sp.irfft([1]), /1 bin/],
  [() => sp.convolve([1, 2], [1], { mode: "stream" as never }), /plan\(\)/],
])("bad call %# rejects with its cause", (call, message) => expect(call()).rejects.toThrow(message));

test("plans are kept across batch sizes, and only the latest sixteen", async () => {
  const device = await ownDevice();
  const buffers = trackBuffers(device);
  const compile = vi.spyOn(device, "createComputePipelineAsync");
  await sp.fft(noise([2, 2]), { device });
  const first = [...buffers.live].filter(({ usage }) => usage & GPUBufferUsage.STORAGE);
  compile.mockClear();
  await sp.fft(noise([1, 2]), { device });
  expect(compile).not.toHaveBeenCalled();
  expect(first.every((buffer) => buffers.live.has(buffer))).toBe(true);
  for (let size = 3; size <= 18; size++) await sp.fft(noise([size]), { n: 2, device });
  expect(first.some((buffer) => buffers.live.has(buffer))).toBe(false);
});

test("a lost default device is replaced, between calls or during one", async () => {
  const wanted = expected({ op: "fft", axes: [2] }, complex, true);
  const first = await sp.defaultDevice();
  first.destroy();
  expectSame(await sp.fft(complex, { device: "gpu" }), wanted);

  const second = await sp.defaultDevice();
  expect(second).not.toBe(first);
  vi.spyOn(second.queue, "submit").mockImplementation(() => second.destroy());
  expectSame(await sp.fft(complex, { device: "gpu" }), wanted);
  expect(await sp.defaultDevice()).not.toBe(second);
});
