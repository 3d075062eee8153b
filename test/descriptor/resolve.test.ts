import { expect, test } from "vitest";
import { descriptorJsonSchema } from "../../compiler/descriptor/json-schema.ts";
import { resolve } from "../../compiler/descriptor/resolve.ts";
import type { Descriptor } from "../../compiler/descriptor/schema.ts";
import { type ReferenceTask, reference, zeros } from "../../compiler/reference/index.ts";
import { evaluate } from "../../runtime/size.ts";
import { Draws } from "../support/draws.ts";
import { randomCase } from "../support/random-case.ts";

const axesOf = (descriptor: object) => (resolve(descriptor).task as { axes: object[] }).axes;

test("axes default as in fftn", () => {
  expect(axesOf({ op: "fft", shape: [null, 4, 5] })).toEqual([
    { axis: 1, length: 4 },
    { axis: 2, length: 5 },
  ]);
  expect(axesOf({ op: "fft", shape: [3, 4, 5], s: [8] })).toEqual([{ axis: 2, length: 8 }]);
});

test.each([
  [{ op: "rfft", shape: [4, 1] }, [4, 1]],
  [{ op: "rfft", shape: [8, 6], axes: [1, 0] }, [5, 6]],
  [{ op: "irfft", shape: [3], s: [5] }, [5]],
  [{ op: "convolve", shape: [3, 20, 30], axes: [1, 2], kernelShape: [5, 7] }, [3, 24, 36]],
  [{ op: "convolve", shape: [2, 512], kernelShape: [2, 9000], mode: "stream" }, [2, 512]],
  [{ op: "stft", shape: [480000], frame: 400, hop: 160 }, [3001, 201]],
  [{ op: "stft", shape: [100, 2], axes: [0], frame: 16, center: false }, [22, 9, 2]],
  [{ op: "istft", shape: [2, 26, 9], axes: [-1], frame: 16 }, [2, 100]],
])("%j gives the shape %j", (descriptor, shape) => {
  expect(resolve(descriptor).output.shape).toEqual(shape);
});

test("output shapes agree with the reference's, and parameters admit their case", () => {
  for (let seed = 0; seed < 400; seed++) {
    const job = randomCase(Draws.seeded(seed), 300);
    const { input, output, task, parameters } = resolve(job.descriptor);
    const [inputShape, outputShape] = [input, output].map(({ shape }) => shape.map((size) => evaluate(size, job)));
    const kernel = task.kind === "convolution" && task.kernelShape ? zeros(task.kernelShape) : undefined;
    expect(outputShape, JSON.stringify(job)).toEqual(
      reference(job.descriptor as ReferenceTask, zeros(inputShape), { kernel }).shape,
    );
    for (const [name, [least, most]] of Object.entries(parameters)) {
      expect(job[name as "batch" | "length"]).toSatisfy((size: number) => size >= least && size <= most);
    }
  }
});

test("real transforms in place use FFTW's padded rows", () => {
  expect(resolve({ op: "rfft", shape: [4, 6], inPlace: true }).input.strides).toEqual([8, 1]);
  const inverse = resolve({ op: "irfft", shape: [4, 3], s: [4, 5], inPlace: true });
  expect([inverse.input.strides, inverse.output.strides]).toEqual([
    [3, 1],
    [6, 1],
  ]);
});

test("the scale counts length-1 axes, and may be beyond 2^31", () => {
  expect(resolve({ op: "idct", shape: [1, 4] }).scale).toBe(1 / 16);
  expect(resolve({ op: "idst", shape: [2, ...Array(29).fill(1)] }).scale).toBe(2 ** -31);
});

test("fixed output strides bound the null axes", () => {
  expect(resolve({ op: "fft", shape: [null, 8], output: { strides: [1, 3] } }).parameters).toEqual({ batch: [1, 3] });
  const frequencyMajor = { op: "stft", shape: [null], frame: 400, hop: 160, output: { strides: [1, 3000] } };
  expect(resolve(frequencyMajor).parameters).toEqual({ length: [201, 479999] });
});

test("a null time axis starts where the transform is defined", () => {
  expect(resolve({ op: "stft", shape: [null, null], frame: 16, frames: 10 }).parameters.length?.[0]).toBe(36);
  expect(resolve({ op: "istft", shape: [null, 9], frame: 16 }).parameters.length?.[0]).toBe(2);
  expect(resolve({ op: "istft", shape: [null, 9], frame: 16, s: [100] }).parameters.length?.[0]).toBe(24);
});

test("a short STFT window is centred in its frame", () => {
  expect(resolve({ op: "stft", shape: [32], frame: 5, window: [1, 2] }).task).toMatchObject({
    window: [0, 1, 2, 0, 0],
  });
});

test("the JSON Schema describes every field", () => {
  const { oneOf } = descriptorJsonSchema();
  expect(oneOf).toHaveLength(2);
  for (const { properties, additionalProperties } of oneOf) {
    expect(additionalProperties).toBe(false);
    for (const field of Object.values(properties)) expect(field).toHaveProperty("description");
  }
});

test("windows and a filterbank's rows may be typed arrays", () => {
  const descriptorsOf = (list: (...values: number[]) => number[] | Float32Array): Descriptor[] => [
    { op: "stft", shape: [32], frame: 2, window: list(1, 2), output: { value: "power", filterbank: [list(3, 4)] } },
    { op: "fft", shape: [2], input: { window: list(1, 2) } },
    { op: "fft", shape: [4, 2], input: { window: ["hann", list(1, 2)] } },
  ];
  const typed = descriptorsOf((...values) => Float32Array.from(values));
  expect(typed.map(resolve)).toEqual(descriptorsOf((...values) => values).map(resolve));
});
