import { describe, expect, test, vi } from "vitest";
import { convolve, correlate, evaluate, plan } from "../../compiler/api/index.ts";
import type { Descriptor } from "../../compiler/descriptor/schema.ts";
import { compile } from "../../compiler/index.ts";
import { sizeOf } from "../../compiler/reference/index.ts";
import { expectRight } from "../support/check.ts";
import { testDevice } from "../support/device.ts";
import { ownDevice } from "../support/gpu.ts";
import { noise, relativeError } from "../support/numbers.ts";
import { planned } from "../support/plans.ts";
import { hasScipy, python } from "../support/python/python.ts";

const array = (shape: number[], seed: number) => ({ data: noise(sizeOf(shape), seed), shape });

/** `source` leaves its result in y. SciPy computes in doubles. */
async function expectAsInScipy(actual: ArrayLike<number>, source: string, x, k) {
  const { arrays, error } = await python(`x, k = x * np.float64(1), k * np.float64(1)\n${source}`, { x, k }, ["y"]);
  expect(error).toBeUndefined();
  expect(actual.length).toBe(arrays.y.data.length);
  expect(relativeError(actual, arrays.y.data), `${source} of ${x.shape}`).toBeLessThan(1e-6);
}

const modeOf = (border: string) => (border === "zero" ? "constant" : border);

/** For an even kernel, `scipy.ndimage.convolve` has its centre one tap later than "same" mode has. */
const inNdimage = (op: string, border: string) =>
  `y = scipy.ndimage.${op}(x, k, mode="${modeOf(border)}",
    origin=[${op === "convolve" ? "n % 2 - 1" : 0} for n in k.shape])`;

// SciPy's N-D "reflect" departs from its own definition four signal lengths before the start, so no case reaches there.
describe.runIf(hasScipy())("against SciPy", () => {
  test.each(["zero", "mirror", "nearest"] as const)(
    "one plan filters recordings of any length with the border %s",
    async (border) => {
      const k = array([100], 2);
      const filter = await planned({ op: "convolve", shape: [null], kernelShape: k.shape, mode: "same", border });
      await filter.setKernel(k.data);
      for (const length of [1, 2, 3, 17, 99, 100, 413, 414, 9001]) {
        const x = array([length], length);
        await expectAsInScipy(
          await filter.run(x.data),
          `y = scipy.ndimage.convolve1d(x, k, mode="${modeOf(border)}", origin=-1)`,
          x,
          k,
        );
      }
    },
  );

  test.each([
    ["reflect", [9, 12]],
    ["mirror", [3, 6]],
    ["wrap", [4, 3]],
  ] as const)("one plan filters images of any size with the border %s", async (border, kernelShape) => {
    const k = array([...kernelShape], 3);
    const filter = await planned({ op: "correlate", shape: [null, null], kernelShape: k.shape, mode: "same", border });
    await filter.setKernel(k.data);
    for (const [height, width] of [
      [1, 1],
      [2, 70],
      [65, 3],
      [48, 42],
      [131, 77],
    ]) {
      const x = array([height, width], height);
      await expectAsInScipy(await filter.run(x.data, { width }), inNdimage("correlate", border), x, k);
    }
  });

  test.each([
    ["convolve", "reflect", [23, 31], [4, 5]],
    ["correlate", "mirror", [5, 4], [11, 8]],
    ["convolve", "wrap", [12, 10], [6, 3]],
    ["correlate", "nearest", [1, 9], [3, 14]],
  ] as const)("the one-line %s with the border %s", async (op, border, shape, kernelShape) => {
    const [x, k] = [array([...shape], 1), array([...kernelShape], 2)];
    const { data } = await { convolve, correlate }[op](x, k, { mode: "same", border, device: await testDevice() });
    await expectAsInScipy(data, inNdimage(op, border), x, k);
  });

  test("a full convolution with a border is that of convolve2d", async () => {
    const [x, k] = [array([7, 9], 1), array([4, 3], 2)];
    const { data } = await convolve(x, k, { border: "reflect", device: await testDevice() });
    await expectAsInScipy(data, `y = scipy.signal.convolve2d(x, k, boundary="symm")`, x, k);
  });

  test.each([
    [
      "y = abs(scipy.ndimage.convolve(x, k, origin=(1, -2)))",
      [null, null],
      [6, 15],
      [
        [2, 3],
        [70, 45],
      ],
    ],
    [
      "y = scipy.ndimage.correlate1d(x, k, mode='mirror')",
      [null, null],
      [3],
      [
        [3, 1],
        [2, 500],
      ],
    ],
    ["y = scipy.signal.fftconvolve(k, 2 * x, 'valid')", [null], [90], [[90], [3000]]],
    ["y = np.correlate(k, x, 'same')", [null], [4], [[5], [300]]],
  ])("a pipeline with null sizes: %s", async (source, shape, kernelShape, sizes) => {
    const k = array(kernelShape, 2);
    const inputs = { x: { shape }, k: { shape: kernelShape, constant: true } };
    const filter = await plan(await testDevice(), { op: "pipeline", inputs, source, outputs: { y: {} } });
    await filter.setConstants({ k });
    for (const size of sizes) {
      const x = array(size, 1);
      await expectAsInScipy((await filter.run({ x })).y.data, source, x, k);
    }
    filter.destroy();
  });

  test("a pipeline's convolve takes a border, which repeats even a single row", async () => {
    const [x, k] = [array([1, 20], 1), array([3, 5], 2)];
    const { data } = await evaluate(
      "convolve(x, k, 'same', border='nearest')",
      { x, k },
      { device: await testDevice() },
    );
    await expectAsInScipy(data, inNdimage("convolve", "nearest"), x, k);
  });
});

test.each<[string, Descriptor]>([
  ["RGBA pixels", { op: "convolve", shape: [null, null, 4], kernelShape: [3, 3, 1], mode: "same", border: "nearest" }],
  ["a batch of images, in full", { op: "correlate", shape: [null, null, null], kernelShape: [10, 9], complex: true }],
  ["a fixed width", { op: "convolve", shape: [null, 20], kernelShape: [12, 9], mode: "valid" }],
  ["a circle, in place", { op: "convolve", shape: [null, null], kernelShape: [3], mode: "circular", inPlace: true }],
])("null sizes with %s", (_, descriptor) => expectRight(descriptor, { target: "portable" }));

test("the one-line convolve compiles once for recordings of any length", async () => {
  const device = await testDevice();
  const compiles = vi.spyOn(device, "createShaderModule");
  await convolve(noise(50), noise(5), { device });
  expect(compiles).toHaveBeenCalled();
  compiles.mockClear();
  expect((await convolve(noise(777), noise(5), { device })).shape).toEqual([781]);
  expect(compiles).not.toHaveBeenCalled();
  compiles.mockRestore();
});

test("the one-line convolve fixes the size of a recording whose blocks might outgrow a binding", async () => {
  const device = await ownDevice({ maxBufferSize: 2 ** 16 });
  const compiles = vi.spyOn(device, "createShaderModule");
  const signal = noise(6000);
  const { data } = await convolve(signal, Float32Array.of(0, 1, 0), { mode: "same", device });
  expect(relativeError(data, signal)).toBeLessThan(1e-6);
  expect(compiles.mock.calls[0][0].code).toContain("convolve of 6000");
});

test("null axes have their names and ranges", () => {
  const parametersOf = (shape, kernelShape, fields = {}) =>
    compile({ op: "convolve", shape, kernelShape, ...fields }, { target: "portable" }).parameters;
  expect(Object.keys(parametersOf([null, 64], [1, 3]))).toEqual(["batch"]);
  expect(Object.keys(parametersOf([null, 64], [3, 3]))).toEqual(["length"]);
  expect(parametersOf([null, null], [3, 5], { mode: "valid" })).toEqual({ height: [3, 46341], width: [5, 46340] });
  expect(parametersOf([null, null], [3, 3], { mode: "same", output: { strides: [4096, 1] } })).toEqual({
    height: [1, 524287],
    width: [1, 4096],
  });
});

test.each<[Partial<Descriptor>, RegExp]>([
  [{ mode: "valid", border: "reflect" }, /only in "full" or "same" mode/],
  [{ shape: [null, null, null], kernelShape: [3, 3, 3] }, /at most 2 may be/],
  [{ shape: [null], mode: "stream" }, /blocks have one length/],
  [{ shape: [null], mode: "circular", output: { shift: true } }, /needs to know its middle/],
  [{ shape: [null], product: "fn product() {}" }, /spectrum of the whole axis/],
])("%j is refused", (fields, message) => {
  expect(() => compile({ op: "convolve", shape: [9], kernelShape: [3], ...fields })).toThrow(message);
});
