/** Inputs on which other GPU FFT libraries failed their users. Each check also sees that the input is not changed. */
import { expect, test } from "vitest";
import { expandSpectrum } from "../../compiler/api/arrays/spectrum.ts";
import { verify } from "../../compiler/api/verify/index.ts";
import type { Descriptor } from "../../compiler/descriptor/schema.ts";
import { submit } from "../../runtime/device/gpu.ts";
import { type CheckOptions, expectRight } from "../support/check.ts";
import { bufferOf, floatsOf } from "../support/gpu.ts";
import { noise, relativeError } from "../support/numbers.ts";
import { expectNoAllocationPerFrame, planned } from "../support/plans.ts";

test.each<[string, Descriptor, CheckOptions?]>([
  ["four dimensions of doubles", { op: "fft", shape: [8, 8, 8, 8], precision: "f64" }],
  [
    "planar doubles",
    { op: "fft", shape: [24, 32], precision: "f64", input: { planar: true }, output: { planar: true } },
  ],
  ["irfft keeps its input, 2x2", { op: "irfft", shape: [2, 2], s: [2, 2] }],
  ["irfft keeps its input, 512x512", { op: "irfft", shape: [512, 257], s: [512, 512] }],
  ["in place with a large prime factor", { op: "irfft", shape: [512, 256], s: [512, 510], inPlace: true }],
  ["no reading past the input", { op: "rfft", shape: [488, 16384], axes: [1] }, { sample: 3 }],
  [
    "length-1 axes with stride 0",
    {
      op: "fft",
      shape: [3, 1, 2, 2],
      axes: [-1, -2],
      input: { strides: [4, 0, 2, 1] },
      output: { strides: [4, 0, 2, 1] },
    },
  ],
  ["a transposed view", { op: "fft", shape: [1, 1400, 100], axes: [-1], input: { strides: [140000, 1, 1400] } }],
  ["batch axes on both sides", { op: "fft", shape: [7, 60, 11], axes: [1], inPlace: true }],
  [
    "an interleaved batch",
    {
      op: "fft",
      shape: [2, 16, 32, 64],
      axes: [1, 2, 3],
      precision: "f64",
      input: { strides: [1, 4096, 128, 2] },
      output: { strides: [1, 4096, 128, 2] },
    },
  ],
  [
    "padded rows with several passes",
    {
      op: "fft",
      shape: [2, 65536],
      axes: [1],
      precision: "f64",
      input: { strides: [65540, 1] },
      output: { strides: [65540, 1] },
    },
  ],
  ["an unaligned offset", { op: "rfft", shape: [35, 35, 35], precision: "f64" }, { inputOffset: 42_875 }],
  ["Bluestein above 65,536", { op: "fft", shape: [70_607] }],
  ["a scale factor beyond 2^31", { op: "idct", shape: [5, ...Array(30).fill(1)] }],
])("%s", (_, descriptor, options) => expectRight(descriptor, options));

test("32768 points in place, the user's kernel, then the inverse, all in one pass", async () => {
  const length = 32768;
  const [forward, inverse] = [
    await planned({ op: "fft", shape: [length], inPlace: true }),
    await planned({ op: "ifft", shape: [length], inPlace: true }),
  ];
  const { device } = forward;
  const signal = noise(2 * length);
  const buffer = bufferOf(device, signal);
  const code = `@group(0) @binding(0) var<storage, read_write> bins: array<vec2f>;
    @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
      bins[id.x] *= select(1.0, -1.0, id.x % 2u == 1u);
    }`;
  const rotate = device.createComputePipeline({
    layout: "auto",
    compute: { module: device.createShaderModule({ code }) },
  });
  const group = device.createBindGroup({
    layout: rotate.getBindGroupLayout(0),
    entries: [{ binding: 0, resource: { buffer } }],
  });
  const bounds = [forward.bind({ input: buffer }), inverse.bind({ input: buffer })];
  for (const bound of bounds) expect(await verify(bound)).toMatchObject({ passed: true });
  submit(device, (encoder) => {
    const pass = encoder.beginComputePass();
    bounds[0].encode(pass);
    pass.setPipeline(rotate);
    pass.setBindGroup(0, group);
    pass.dispatchWorkgroups(length / 64);
    bounds[1].encode(pass);
    pass.end();
  });
  const halfTurned = [...signal.subarray(length), ...signal.subarray(0, length)];
  expect(relativeError(await floatsOf(device, buffer), halfTurned)).toBeLessThan(5e-7);
});

test("the real FFT of 1..16 as 4x4, and its full spectrum", async () => {
  const rfft = await planned({ op: "rfft", shape: [4, 4] });
  expect(rfft.outputShape).toEqual([4, 3]);
  expect(() => rfft.bind({ input: bufferOf(rfft.device, noise(16)) })).toThrow(/output is missing/);
  const data = await rfft.run(Float32Array.from({ length: 16 }, (_, index) => index + 1));
  const full = new Float32Array(32);
  for (const [row, values] of [
    [136, 0, -8, 8, -8, 0, -8, -8],
    [-32, 32],
    [-32, 0],
    [-32, -32],
  ].entries())
    full.set(values, 8 * row);
  expect(relativeError(expandSpectrum({ data, shape: [4, 3], complex: true }).data, full)).toBeLessThan(3e-7);
});

test("a cosine in an ordinary array", async () => {
  const samples = Float32Array.from({ length: 64 }, (_, time) => Math.cos((2 * Math.PI * 10 * time) / 64));
  const fft = await planned({ op: "fft", shape: [64], input: { real: true } });
  const expected = new Float32Array(128).map((_, index) => (index === 2 * 10 || index === 2 * 54 ? 32 : 0));
  expect(relativeError(await fft.run(samples), expected)).toBeLessThan(3e-7);
  expect(() => fft.bind({ input: samples as never })).toThrow(/run\(\)/);
});

test("imaginary parts at DC and Nyquist do not leak", async () => {
  const irfft = await planned({ op: "irfft", shape: [4097], s: [8192] });
  const spectrum = noise(2 * 4097);
  const expected = await irfft.run(spectrum.with(1, 0).with(-1, 0));
  expect(relativeError(await irfft.run(spectrum.with(1, 100).with(-1, -100)), expected)).toBeLessThan(1e-7);
});

test("an odd real length comes back", async () => {
  const [rfft, irfft] = [await planned({ op: "rfft", shape: [5] }), await planned({ op: "irfft", shape: [3], s: [5] })];
  const signal = Float32Array.of(1, 2, 3, 4, 5);
  expect(relativeError(await irfft.run(await rfft.run(signal)), signal)).toBeLessThan(3e-7);
});

test("encode allocates nothing, over several passes", async () => {
  await expectNoAllocationPerFrame(await planned({ op: "fft", shape: [70_607] }));
});
