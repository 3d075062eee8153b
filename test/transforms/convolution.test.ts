import { expect, test } from "vitest";
import type { Descriptor } from "../../compiler/descriptor/schema.ts";
import { insistOn } from "../support/algorithm.ts";
import { expectRight } from "../support/check.ts";
import { bufferOf, floatsOf, play, poison } from "../support/gpu.ts";
import { elementHook } from "../support/hooks.ts";
import { noise, relativeError } from "../support/numbers.ts";
import { planned } from "../support/plans.ts";

function directConvolution(signal: Float32Array, kernel: Float32Array) {
  const sums = new Float64Array(signal.length + kernel.length - 1);
  for (const [time, sample] of signal.entries())
    for (const [lag, tap] of kernel.entries()) sums[time + lag] += sample * tap;
  return sums;
}

test.each(["full", "same", "valid", "circular"] as const)("mode %s", async (mode) => {
  await expectRight({ op: "convolve", shape: [3, 50], axes: [1], kernelShape: [8], mode });
  await expectRight({ op: "correlate", shape: [2, 9, 14], axes: [1, 2], kernelShape: [2, 4, 5], mode, complex: true });
});

test.each<[string, Descriptor]>([
  ["a long signal and a short kernel", { op: "convolve", shape: [200_000], kernelShape: [101] }],
  ["a kernel longer than the signal", { op: "correlate", shape: [10], kernelShape: [33], mode: "same" }],
  [
    "doubles along an axis of length 1",
    { op: "correlate", shape: [2, 1], axes: [1], kernelShape: [1], complex: true, precision: "f64" },
  ],
  ["a circle of prime length", { op: "convolve", shape: [251], kernelShape: [251], mode: "circular" }],
])("%s", (_, descriptor) => expectRight(descriptor));

test.each([
  [
    "an odd number of blocks",
    { op: "convolve", shape: [70, 45], kernelShape: [4, 5], border: "reflect", mode: "same" },
  ],
  ["integer samples", { op: "correlate", shape: [333], kernelShape: [6], input: { type: "i16" } }],
  ["a null length, in f64", { op: "convolve", shape: [null], kernelShape: [9], precision: "f64" }, { length: 5001 }],
])("real blocks share complex transforms in pairs, with %s", (_, descriptor, sizes = {}) =>
  expectRight(descriptor, { ...sizes, target: "desktop", tuning: insistOn(/in pairs/, 1, descriptor, "desktop") }),
);

test("the kernel is replaced from an array, from a buffer, and by a recorded command", async () => {
  const convolve = await planned({ op: "convolve", shape: [40], kernelShape: [7] });
  const { device } = convolve;
  const signal = noise(40);
  const kernels = [2, 3, 4].map((seed) => noise(7, seed));
  await convolve.setKernel(kernels[0]);
  expect(relativeError(await convolve.run(signal), directConvolution(signal, kernels[0]))).toBeLessThan(1e-6);
  await convolve.setKernel(bufferOf(device, kernels[1]));
  expect(relativeError(await convolve.run(signal), directConvolution(signal, kernels[1]))).toBeLessThan(1e-6);
  const output = bufferOf(device, poison(46));
  play(
    device,
    convolve.bindKernel({ kernel: bufferOf(device, kernels[2]) }),
    convolve.bind({ input: bufferOf(device, signal), output }),
  );
  expect(relativeError(await floatsOf(device, output), directConvolution(signal, kernels[2]))).toBeLessThan(1e-6);
});

test("a stream equals one convolution, and starts afresh after reset", async () => {
  const [block, blocks] = [48, 12];
  const stream = await planned({ op: "convolve", shape: [block], kernelShape: [200], mode: "stream" });
  const kernel = noise(200, 9);
  await stream.setKernel(kernel);
  for (const seed of [1, 2]) {
    const signal = noise(block * blocks, seed);
    const pieces = Array.from({ length: blocks }, (_, index) =>
      stream.run(signal.subarray(index * block, (index + 1) * block)),
    );
    const heard = (await Promise.all(pieces)).flatMap((piece) => [...piece]);
    expect(relativeError(heard, directConvolution(signal, kernel).subarray(0, signal.length))).toBeLessThan(1e-6);
    await stream.reset();
  }
});

test("one signal goes through each of several kernels", async () => {
  const convolve = await planned({ op: "convolve", shape: [1, 100], axes: [1], kernelShape: [7, 3], mode: "same" });
  const [signal, kernels] = [noise(100), noise(21, 2)];
  await convolve.setKernel(kernels);
  const rows = Array.from({ length: 7 }, (_, row) => directConvolution(signal, kernels.subarray(3 * row, 3 * row + 3)));
  const expected = rows.flatMap((row) => [...row.subarray(1, 101)]);
  expect(relativeError(await convolve.run(signal), expected)).toBeLessThan(1e-6);
});

test.each<[string, Descriptor]>([
  ["a stream", { op: "convolve", shape: [1, 16], kernelShape: [2, 40], mode: "stream" }],
  ["a null batch", { op: "correlate", shape: [null, 1, 20], axes: [2], kernelShape: [3, 5], complex: true }],
  ["an inner axis, in place", { op: "convolve", shape: [2, 30, 1], axes: [1], kernelShape: [2, 4, 3], inPlace: true }],
  [
    "a texture and a load hook, which see position 0",
    {
      op: "convolve",
      shape: [1, 24],
      axes: [1],
      kernelShape: [3, 4],
      input: { texture: { format: "r32float" } },
      load: elementHook("load", 2, false),
    },
  ],
])("a signal is broadcast with %s", (_, descriptor) => expectRight(descriptor));

test("valid mode takes a kernel that is longer than the signal", async () => {
  const correlate = await planned({ op: "correlate", shape: [2], kernelShape: [4], mode: "valid" });
  await correlate.setKernel(Float32Array.of(1, 2, 3, 4));
  // From scipy.signal.correlate.
  expect(relativeError(await correlate.run(Float32Array.of(1, 10)), [43, 32, 21])).toBeLessThan(1e-6);
  await expectRight({ op: "convolve", shape: [4, 5], kernelShape: [9, 14], mode: "valid", complex: true });
});
