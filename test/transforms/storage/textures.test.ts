import { expect, test } from "vitest";
import { verify } from "../../../compiler/api/verify/index.ts";
import type { Value } from "../../../compiler/reference/index.ts";
import { UNIFORM } from "../../../runtime/device/gpu.ts";
import { expectRight } from "../../support/check.ts";
import { testDevice } from "../../support/device.ts";
import { bufferOf } from "../../support/gpu.ts";
import { noise } from "../../support/numbers.ts";
import { planned, textureOf } from "../../support/plans.ts";

test.each([
  ["r32float", "r"],
  ["rg32float", "gr"],
  ["rgba16float", "ba"],
  ["rgba32float", "a"],
  ["rgba8unorm", "gb"],
] as const)("%s, channels %s, in and out", async (format, channels) => {
  const [op, texture] = [channels.length === 2 ? "fft" : "dct", { format, channels }] as const;
  await expectRight({ op, shape: [3, 6, 20], axes: [1, 2], input: { texture } });
  await expectRight({ op, shape: [null, 6, 20], output: { texture } }, { batch: 2 });
});

test("a view of a live texture can be verified", async () => {
  const rfft = await planned({ op: "rfft", shape: [8, 16], input: { texture: { format: "r32float" } } });
  const input = textureOf(rfft.device, "r32float", [16, 8], noise(128)).createView({ dimension: "2d-array" });
  const output = bufferOf(rfft.device, new Uint8Array(rfft.outputBytes));
  expect(await verify(rfft.bind({ input, output }))).toMatchObject({ passed: true, compared: 72 });
});

test("an ocean: twelve centred spectra, evolved by a hook and written to textures, in two dispatches", async () => {
  const load = `@group(1) @binding(0) var<storage> waves: array<vec2f>;
    @group(1) @binding(1) var<uniform> time: f32;
    fn load(unused: Complex, at: array<u32, 3>) -> Complex {
      // A rational point of the unit circle, as WGSL's sin and cos are too coarse to compare.
      let t = time * f32(at[1] + at[2]) / 512.0;
      let turn = Complex(1.0 - t * t, 2.0 * t) / (1.0 + t * t);
      return complex_mul(waves[(at[0] * 256u + at[1]) * 256u + at[2]], turn);
    }`;
  const [waves, time, device] = [noise(2 * 12 * 256 * 256), 1.5, await testDevice()];
  const twin = (_: Value, [layer, row, column]: readonly number[]): Value => {
    const [index, angle] = [2 * ((layer * 256 + row) * 256 + column), 2 * Math.atan((time * (row + column)) / 512)];
    const [re, im, cos, sin] = [waves[index], waves[index + 1], Math.cos(angle), Math.sin(angle)];
    return [re * cos - im * sin, re * sin + im * cos];
  };
  const resources = { waves: bufferOf(device, waves), time: bufferOf(device, Float32Array.of(time), UNIFORM) };
  const layouts = { input: { generated: true, shift: true }, output: { texture: { format: "rg32float" } } } as const;
  const ocean = { op: "ifft", shape: [12, 256, 256], axes: [1, 2], norm: "forward", load, ...layouts } as const;
  expect(await expectRight(ocean, { resources, hooks: { load: twin } })).toMatchObject({ dispatches: 2 });
});

test("phase correlation of two rgba8unorm images recovers their shift", async () => {
  const [height, width, down, right] = [48, 80, 7, 61];
  const product = `fn product(a: Complex, b: Complex, at: array<u32, 2>) -> Complex {
    let cross = complex_mul(a, b);
    return cross / max(length(cross), 1e-20);
  }`;
  const input = { texture: { format: "rgba8unorm", channels: "g" } } as const;
  const shape = [height, width];
  const correlate = await planned({ op: "correlate", shape, kernelShape: shape, mode: "circular", input, product });
  const { device } = correlate;
  const still = Uint8Array.from(noise(4 * height * width), (value) => 128 + 127 * value);
  const moved = still.map((_, byte) => {
    const [row, column] = [Math.floor(byte / 4 / width), (byte >> 2) % width];
    return still[4 * (((row + height - down) % height) * width + ((column + width - right) % width)) + (byte % 4)];
  });
  // A transform over one axis of length 1 is a copy: here, from the first image into the kernel's buffer.
  const copy = await planned({ op: "dct", shape: [1, ...shape], axes: [0], norm: "ortho", input });
  await correlate.setKernel(await copy.run(textureOf(device, "rgba8unorm", [width, height], still)));
  const peaks = await correlate.run(textureOf(device, "rgba8unorm", [width, height], moved));
  expect([...peaks.keys()].filter((index) => Math.abs(peaks[index]) > 1e-4)).toEqual([down * width + right]);
  expect(peaks[down * width + right]).toBeCloseTo(1, 4);
});
