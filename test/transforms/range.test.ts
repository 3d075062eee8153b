/** f32 is as accurate near the ends of its range as near 1. */
import { expect, test } from "vitest";
import { resolve } from "../../compiler/descriptor/resolve.ts";
import type { Descriptor } from "../../compiler/descriptor/schema.ts";
import { type ReferenceTask, reference, sizeOf } from "../../compiler/reference/index.ts";
import type { ConvolutionPlan, Plan } from "../../runtime/plan.ts";
import { noise, relativeError, tensor } from "../support/numbers.ts";
import { planned } from "../support/plans.ts";

type Signal = (count: number) => Float32Array;

const noiseOf =
  (amplitude: number, seed = 1): Signal =>
  (count) =>
    noise(count, seed).map((x) => x * amplitude);
const constantOf =
  (amplitude: number): Signal =>
  (count) =>
    new Float32Array(count).fill(amplitude);
const impulseOf =
  (amplitude: number, at = 2): Signal =>
  (count) =>
    new Float32Array(count).fill(amplitude, at, at + 1);

/** A GPU may read a subnormal sample of a signal as zero. */
const withoutSubnormals =
  (signal: Signal): Signal =>
  (count) =>
    signal(count).map((x) => (Math.abs(x) < 2 ** -126 ? 0 : x));

/** Plans once, and gives a function that measures the relative error on a signal and a kernel. */
async function errorMeter(descriptor: Descriptor) {
  const { input, output, task } = resolve(descriptor);
  const transform = (await planned(descriptor)) as Plan<Float32Array, Float32Array>;
  const valuesOf = (shape: number[], signal: Signal) => signal(sizeOf(shape) * (input.complex ? 2 : 1));
  return async (signal: Signal, taps?: Signal) => {
    const shape = input.shape as number[];
    const kernelShape = (task.kind === "convolution" && task.kernelShape) || [];
    const [values, kernel] = [valuesOf(shape, signal), taps && valuesOf(kernelShape, taps)];
    if (kernel) await (transform as ConvolutionPlan).setKernel(kernel);
    if (descriptor.mode === "stream") await (transform as ConvolutionPlan).reset();
    const { re, im } = reference(descriptor as ReferenceTask, tensor(shape, values), {
      kernel: kernel && tensor(kernelShape, kernel),
    });
    const expected = output.complex ? [...re].flatMap((part, at) => [part, im[at]]) : re;
    return relativeError(await transform.run(values), expected);
  };
}

test.each<Descriptor>([
  { op: "fft", shape: [1019] },
  { op: "ifft", shape: [257] },
  { op: "fft", shape: [20_011], norm: "ortho" },
  { op: "rfft", shape: [167], norm: "forward" },
  { op: "irfft", shape: [68], s: [134] },
  { op: "dct", shape: [83] },
  { op: "stft", shape: [200], frame: 83 },
  { op: "istft", shape: [6, 42], frame: 83 },
])("%j is accurate from 1e-30 to 1e30", async (descriptor) => {
  const errorOn = await errorMeter(descriptor);
  for (const signal of [noiseOf(1e-30), impulseOf(1e-30), noiseOf(1e30), impulseOf(1e30, 0)])
    expect(await errorOn(signal)).toBeLessThan(1e-6);
});

test("an impulse of 1e-35 survives a prime length, and a constant of 1e30 does not overflow it", async () => {
  const errorOn = await errorMeter({ op: "fft", shape: [1019] });
  for (const signal of [impulseOf(1e-35), impulseOf(1e-35, 0), constantOf(1e30)])
    expect(await errorOn(signal)).toBeLessThan(6e-7);
});

test("the inverse at a prime length takes the spectrum of a constant of 1e30", async () => {
  const errorOn = await errorMeter({ op: "ifft", shape: [65_537] });
  expect(await errorOn(impulseOf(65_537e30, 0))).toBeLessThan(1e-6);
});

test.each<Descriptor>([
  { op: "convolve", shape: [100], kernelShape: [7] },
  { op: "correlate", shape: [256], kernelShape: [256], mode: "circular", complex: true },
  { op: "convolve", shape: [32], kernelShape: [70], mode: "stream" },
])("%j takes a tiny or a huge operand on either side", async (descriptor) => {
  const errorOn = await errorMeter(descriptor);
  for (const [a, b] of [
    [1e30, 1e-30],
    [1e30, 1],
    [1e-30, 1],
    [1e-15, 1e-15],
  ]) {
    expect(await errorOn(noiseOf(a), noiseOf(b, 2)), `${a} with ${b}`).toBeLessThan(1e-6);
    expect(await errorOn(noiseOf(b), noiseOf(a, 2)), `${b} with ${a}`).toBeLessThan(1e-6);
  }
  expect(await errorOn(noiseOf(1e30), noiseOf(1e-36, 2))).toBeLessThan(1e-6);
  expect(await errorOn(constantOf(1e30), constantOf(1))).toBeLessThan(1e-6);
});

test("a signal of 1e-36 is convolved with a kernel of 1e30", async () => {
  const errorOn = await errorMeter({ op: "convolve", shape: [100], kernelShape: [7] });
  expect(await errorOn(withoutSubnormals(noiseOf(1e-36)), noiseOf(1e30, 2))).toBeLessThan(1e-6);
});

test("a long convolution of a constant of 1e30 does not overflow before it is normalised", async () => {
  const errorOn = await errorMeter({ op: "convolve", shape: [32_768], kernelShape: [32_768], mode: "circular" });
  expect(await errorOn(constantOf(1e30), constantOf(1))).toBeLessThan(1e-6);
});

test("istft takes a tiny window with a tiny signal", async () => {
  const errorOn = await errorMeter({ op: "istft", shape: [6, 5], frame: 8, window: Array(8).fill(1e-9) });
  expect(await errorOn(noiseOf(1e-30))).toBeLessThan(1e-6);
});
