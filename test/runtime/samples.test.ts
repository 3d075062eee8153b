/** The typed arrays that hold integer samples. */
import { expect, test } from "vitest";
import { plan } from "../../compiler/api/index.ts";
import { compile } from "../../compiler/index.ts";
import { testDevice } from "../support/device.ts";
import { bufferOf } from "../support/gpu.ts";
import { planned } from "../support/plans.ts";
import { randomSamples } from "../support/samples.ts";

test("an image's RGBA bytes go in and come out as they are, and a layout without alpha leaves that alone", async () => {
  const [height, width] = [5, 7];
  const pixels = new Uint8ClampedArray(randomSamples("u8", 4 * width * height));
  const shiftRight = async (channels: number, out?: Uint8ClampedArray) => {
    const layout = { type: "u8", strides: [4 * width, 4, 1] } as const;
    const shapes = { shape: [height, width, channels], kernelShape: [1, 3, 1], axes: [0, 1] };
    const filter = await planned({ op: "convolve", mode: "same", ...shapes, input: layout, output: layout });
    await filter.setKernel(Float32Array.of(0, 0, 1));
    return filter.run(pixels, { out });
  };
  const shifted = pixels.map((_, at) => (at % (4 * width) < 4 ? 0 : pixels[at - 4]));
  expect(await shiftRight(4)).toEqual(shifted);
  expect(await shiftRight(3, pixels.slice())).toEqual(shifted.map((byte, at) => (at % 4 === 3 ? pixels[at] : byte)));
});

test("arrays may start and end inside a word, and the batch follows from their length", async () => {
  const layouts = { input: { type: "u8" }, output: { type: "u8", strides: [2, 1] } } as const;
  const identity = await planned({ op: "dct", shape: [null, 1], norm: "ortho", ...layouts });
  const around = new Uint8Array(8).fill(9);
  await identity.run(Buffer.from([0, 1, 128, 255]).subarray(1), { out: around.subarray(1, 6) });
  expect([...around]).toEqual([9, 1, 9, 128, 9, 255, 9, 9]);
  expect(identity.sizes({ batch: 3 })).toMatchObject({ inputBytes: 4, outputBytes: 8 });
  for (const wrong of [new Int8Array(3), new Float32Array(3)])
    await expect(identity.run(wrong)).rejects.toThrow(/input is \w+Array: pass a Uint8Array for u8/);
});

test("a number must fit its type, and a constant is copied even from a Buffer", async () => {
  const device = await testDevice();
  using scale = await plan(device, {
    op: "pipeline",
    precision: "f16",
    inputs: { gain: { shape: [], type: "i8" }, x: { shape: [3], type: "u8", constant: true } },
    source: "y = gain * x",
    outputs: { y: { type: "i16" } },
  });
  const x = Buffer.from([1, 2, 251]);
  await scale.setConstants({ x });
  x.fill(0);
  expect([...scale.constants.x.data]).toEqual([1, 2, 251]);
  expect((await scale.run({ gain: -127 })).y.data).toEqual(Int16Array.of(-127, -254, -31877));
  await expect(scale.run({ gain: 128 })).rejects.toThrow(/inputs.gain is 128: pass an integer that i8 can hold/);
  const bound = scale.bind({ inputs: { gain: 1 }, outputs: { y: bufferOf(device, new Int16Array(3)) } });
  expect(() => bound.set({ gain: 0.5 })).toThrow(/inputs.gain is 0.5/);
});

test.each([
  [{ input: { type: "u32" } }, /`input.type` is "u32", but must be one of u8, i8, u16, i16, i32/],
  [{ inPlace: true, input: { type: "i16" } }, /`inPlace` needs `input.type` and `output.type` to be the same/],
  [{ precision: "f64", output: { type: "i32", pairs: true } }, /`output.pairs` holds floats/],
  [{ input: { type: "u8", texture: { format: "rgba8unorm" } } }, /`input.type` describes a buffer/],
])("%j is refused", (fields, message) => {
  expect(() => compile({ op: "fft", shape: [4], ...fields })).toThrow(message);
});
