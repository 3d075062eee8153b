/** The runtime's optional parts, on programs from the compiler. */
import { expect, test, vi } from "vitest";
import { type Descriptor, HookError, plan, StateError } from "../../compiler/api/index.ts";
import { compile } from "../../compiler/index.ts";
import { extensionsOf } from "../../compiler/program/extensions.ts";
import { testDevice } from "../support/device.ts";
import { bufferOf, floatsOf, play, poison } from "../support/gpu.ts";
import { expectClose, expected, noise } from "./support.ts";

const device = await testDevice("portable");

test.each<[Descriptor, string[]]>([
  [{ op: "fft", shape: [1024] }, []],
  [{ op: "fft", shape: [1009], precision: "f64" }, ["doubles", "primes"]],
  [{ op: "stft", shape: [null], frame: 16 }, ["windows"]],
  [{ op: "convolve", shape: [16], kernelShape: [3] }, ["convolution", "passes"]],
  [{ op: "fft", shape: [4, 4], output: { texture: { format: "rgba32float" } } }, ["textures"]],
])("%j needs the extensions %j", (descriptor, names) => {
  expect(extensionsOf(compile(descriptor, { target: "portable" }))).toEqual(names);
});

test("a NaN size is not taken for the null batch of a cached program", async () => {
  using _ = await plan(device, { op: "fft", shape: [null, 4] });
  await expect(plan(device, { op: "fft", shape: [Number.NaN, 4] })).rejects.toThrow(/shape/);
});

test("planar data goes in and out as { re, im }", async () => {
  using fft = await plan(device, { op: "fft", shape: [null, 2], input: { planar: true }, output: { planar: true } });
  const [re, im] = [Float32Array.of(1, 2, 3, 5), Float32Array.of(7, 1, 0, 2)];
  expect(await fft.run({ re, im })).toEqual({ re: Float32Array.of(3, -1, 8, -2), im: Float32Array.of(8, 6, 2, -2) });
  await expect(fft.run({ re, im: im.subarray(2) })).rejects.toThrow(/input.im has length 2/);
  await expect(fft.run(re as never)).rejects.toThrow(/input.re is missing/);
});

test("an odd count of f16 values goes in and out", async () => {
  using dct = await plan(device, { op: "dct", shape: [null, 1], precision: "f16" });
  const [one, two, four, eight] = [0x3c00, 0x4000, 0x4400, 0x4800];
  expect(await dct.run(Uint16Array.of(one, two, four))).toEqual(Uint16Array.of(two, four, eight));
  expect(dct.outputBytes).toBe(4);
});

test("a real transform in place takes padded rows, at an even offset", async () => {
  using rfft = await plan(device, { op: "rfft", shape: [null, 4], inPlace: true });
  const rows = [1, 2, 3, 4, 99, 99, 1, 0, 0, 0, 99, 99];
  const spectra = [10, 0, -2, 2, -2, 0, 1, 0, 1, 0, 1, 0];
  expectClose(await rfft.run(Float32Array.from(rows), { batch: 2 }), spectra);
  const input = bufferOf(device, Float32Array.of(5, 6, ...rows));
  play(device, rfft.bind({ input, batch: 2, inputOffset: 2 }));
  expectClose(await floatsOf(device, input), [5, 6, ...spectra]);
  expect(() => rfft.bind({ input, batch: 2, inputOffset: 1 })).toThrow(/must be even/);
});

test("a free length comes from the array, unless the batch is free too", async () => {
  using stft = await plan(device, { op: "stft", shape: [null, null], frame: 8 });
  const signal = noise([2, 21]);
  const wanted = expected({ op: "stft", frame: 8 }, signal, true).data;
  expectClose(await stft.run(signal.data, { batch: 2 }), wanted);
  expectClose(await stft.run(signal.data, { length: 21 }), wanted);
  await expect(stft.run(signal.data)).rejects.toThrow(/batch is missing/);
  expect(stft.outputShape).toEqual([null, null, 5]);
});

test("a kernel must be set first, and can come from an array, a buffer or a recorded command", async () => {
  using filter = await plan(device, { op: "convolve", shape: [3], kernelShape: [2] });
  const signal = Float32Array.of(1, 2, 3);
  const output = bufferOf(device, poison(4));
  const bound = filter.bind({ input: bufferOf(device, signal), output });
  await expect(filter.setKernel(signal)).rejects.toThrow(/kernel has length 3/);
  await expect(filter.run(signal)).rejects.toThrow(StateError);
  expect(() => play(device, bound)).toThrow(/setKernel/);

  await filter.setKernel(Float32Array.of(1, 1));
  expectClose(await filter.run(signal), [1, 3, 5, 3]);
  const kernel = bufferOf(device, Float32Array.of(2, 0, -1));
  await filter.setKernel(kernel);
  expectClose(await filter.run(signal), [2, 4, 6, 0]);

  const update = filter.bindKernel({ kernel, kernelOffset: 1 });
  const created = vi.spyOn(device, "createBuffer");
  play(device, update, bound);
  expect(created).not.toHaveBeenCalled();
  created.mockRestore();
  expectClose(await floatsOf(device, output), [0, -1, -2, -3]);
});

test("a stream's blocks and resets keep their order without being awaited", async () => {
  using reverb = await plan(device, { op: "convolve", shape: [8], kernelShape: [20], mode: "stream" });
  const [signal, kernel] = [noise([40]), noise([20], false, 2)];
  const playAll = () => Promise.all([0, 8, 16, 24, 32].map((at) => reverb.run(signal.data.subarray(at, at + 8))));
  const [, first, , second] = await Promise.all([reverb.setKernel(kernel.data), playAll(), reverb.reset(), playAll()]);
  const wanted = expected({ op: "convolve" }, signal, false, kernel).data.subarray(0, 40);
  for (const blocks of [first, second])
    expectClose(
      blocks.flatMap((block) => [...block]),
      wanted,
    );
});

test("textures and their views stand at either port, and are checked", async () => {
  const texture = { format: "rg32float" } as const;
  using forward = await plan(device, { op: "fft", shape: [2, 4], output: { texture } });
  using inverse = await plan(device, { op: "ifft", shape: [2, 4], input: { texture } });
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.STORAGE_BINDING;
  const create = (change = {}) => device.createTexture({ ...texture, size: [4, 2], usage, ...change });
  const [out, { data }] = [create(), noise([2, 4], true)];
  expect(await forward.run(data, { out })).toBe(out);
  expectClose(await inverse.run(out), data);
  const output = bufferOf(device, poison(16));
  play(device, inverse.bind({ input: out.createView({ dimension: "2d-array" }), output }));
  expectClose(await floatsOf(device, output), data);

  await expect(forward.run(data)).rejects.toThrow(/output is missing/);
  await expect(inverse.run(create({ size: [2, 4] }))).rejects.toThrow(/too small/);
  await expect(inverse.run(create({ format: "rgba8unorm" }))).rejects.toThrow(/format rgba8unorm/);
  await expect(inverse.run(create({ usage: GPUTextureUsage.COPY_DST }))).rejects.toThrow(/TEXTURE_BINDING/);
  expect(() => inverse.bind({ input: out, inputOffset: 1, output })).toThrow(/no offset/);
});

test("a hook's resources go by name, and may change between runs", async () => {
  const load = `
    @group(1) @binding(3) var<uniform> level: vec2f;
    fn load(value: Complex, at: array<u32, 1>) -> Complex { return level; }`;
  using fft = await plan(device, { op: "fft", shape: [2], input: { generated: true }, load });
  const uniform = (...values: number[]) => bufferOf(device, Float32Array.from(values), GPUBufferUsage.UNIFORM);
  expectClose(await fft.run(undefined, { resources: { level: uniform(1, 2) } }), [2, 4, 0, 0]);
  expectClose(await fft.run(undefined, { resources: { level: { buffer: uniform(3, 4) } } }), [6, 8, 0, 0]);

  const output = bufferOf(device, poison(4));
  expect(() => fft.bind({ output })).toThrow(/resources.level is missing/);
  expect(() => fft.bind({ output, resources: { lever: uniform(1, 2) } })).toThrow(/level.*remove "lever"/);
  expect(() => fft.bind({ output, resources: { level: bufferOf(device, poison(2)) } })).toThrow(/UNIFORM/);
  await expect(async () => fft.bind({ output, resources: { level: uniform(1) } }).ready).rejects.toThrow(/too small/);
});

test("a type error in a hook is reported at the hook's own line", async () => {
  const store = "fn store(value: Complex, at: array<u32, 1>) -> Complex {\n  let gain = 2u;\n  return value * gain;\n}";
  const planning = plan(device, { op: "fft", shape: [4], store });
  await expect(planning).rejects.toThrow(HookError);
  await expect(planning).rejects.toThrow(/store.*line 3/);
});
