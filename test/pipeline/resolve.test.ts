import { beforeAll, expect, test } from "vitest";
import { preparePipelines } from "../../compiler/pipeline/python/prepare.ts";
import { resolvePipeline } from "../../compiler/pipeline/resolve.ts";
import { DescriptorError, LimitError } from "../../runtime/errors.ts";

beforeAll(preparePipelines);

const resolved = (inputs: object, source: string, y = {}, precision = "f32") =>
  resolvePipeline({ op: "pipeline", inputs, source, outputs: { y }, precision });
const real = (...shape: (number | null)[]) => ({ x: { shape } });

test("arrays get ids by role, and outputs their shapes and types from the source", () => {
  const { arrays, entries } = resolvePipeline({
    op: "pipeline",
    inputs: {
      x: { shape: [null, 8], strides: [10, 1], offset: 2 },
      taper: { shape: [8], constant: true },
      gain: { shape: [] },
      total: { shape: [5], state: true },
    },
    source: `
      z = rfft(x * taper) * gain
      total += sum(abs(z), axis=0)
      peak = argmax(abs(z), axis=1)
      loud = abs(z) > 1`,
    outputs: { z: { planar: true }, peak: {}, loud: {} },
  });
  expect(arrays).toMatchObject({
    input0: { name: "x", shape: ["batch", 8], strides: [10, 1], offset: 2 },
    input1: { name: "gain", shape: [] },
    constant0: { name: "taper" },
    state0: { name: "total" },
    output0: { name: "z", shape: ["batch", 5], complex: true, planar: true },
    output1: { name: "peak", shape: ["batch"], integer: true },
    output2: { name: "loud", integer: true },
  });
  expect(entries.shape).toEqual([]);
});

test.each([
  [real(null), "y = stft(x, frame=16)", ["length"]],
  [real(null, 2), "y = stft(x, frame=16, axis=0)", ["length"]],
  [real(null), "y = sliding_window_view(x, 4)", ["length"]],
  [{ x: { shape: [null, 9], complex: true } }, "y = istft(x, frame=16)", ["length"]],
  [real(null, null), "y = stft(x, frame=16)", ["length", "batch"]],
  [real(null, 64), "y = stft(x, frame=16)", ["batch"]],
  [real(null, 64), "y = x.reshape(-1, 8)", ["batch"]],
  [real(null), "y = argmax(x)", ["batch"]],
])("a leading null is the time axis only where it is framed: %j, %s", (inputs, source, names) => {
  expect(Object.keys(resolved(inputs, source).parameters)).toEqual(names);
});

test("null sizes are held to what the source and the layouts need", () => {
  expect(resolved(real(null), "y = stft(x, frame=16)").parameters.length[0]).toBe(9);
  expect(resolved(real(null, 8), "y = x[3]").parameters.batch[0]).toBe(4);
  expect(resolved(real(2, null), "y = x", { strides: [100, 1] }).parameters.length).toEqual([1, 100]);
  expect(resolved(real(null, 4), "y = x", { strides: [1, 7] }).parameters.batch).toEqual([1, 7]);
});

test("32-bit indices bound a batch that is summed over, and a time axis whose frames overlap", () => {
  expect(resolved(real(null, 1024), "y = sum(x, axis=1)").parameters.batch[1]).toBeGreaterThan(2 ** 29);
  expect(resolved(real(null, 1024), "y = x - mean(x, axis=0)").parameters.batch[1]).toBeLessThan(2 ** 21);
  const framed = resolved(real(null), "y = sum(abs(stft(x, frame=1024, hop=1)), axis=0)");
  expect(framed.parameters.length[1]).toBeLessThan(2 ** 21);
});

test.each([
  [{ x: { shape: [8], constant: true, state: true } }, "y = x", {}, /`inputs.x` is both/],
  [{ x: { shape: [null, 8], constant: true } }, "y = x", {}, /`constant` needs a fixed shape/],
  [{ x: { shape: [null], state: true } }, "y = x", {}, /`state` needs a fixed shape/],
  [{ x: { shape: [8], state: true, offset: 1 } }, "y = x", {}, /`inputs.x.offset` does not apply to state/],
  [real(2, null, null, null), "y = x", {}, /only a leading batch and two other axes/],
  [{ x: { shape: [8], planar: true } }, "y = x", {}, /`inputs.x.planar` splits complex data/],
  [{ x: { shape: [], texture: { format: "r32float" } } }, "y = x", {}, /is one number/],
  [real(4, 8), "y = x", { strides: [1] }, /`outputs.y.strides` .*2 axes/],
  [real(4, 8), "y = x", { strides: [7, 1] }, /`outputs.y.strides` .*overlap/],
  [real(4, 8), "y = x", { pairs: true }, /`outputs.y.pairs` needs `precision` "f64"/],
  [real(4, 8), "y = fft(x)", { texture: { format: "r32float" } }, /or store its `abs`/],
  [real(4, 8), "y = x > 0", { texture: { format: "r32float" } }, /of integers. Multiply it by 1.0/],
])("a layout's mistake is named: %#", (inputs, source, y, message) => {
  expect(() => resolved(inputs, source, y)).toThrow(DescriptorError);
  expect(() => resolved(inputs, source, y)).toThrow(message);
});

test("an entry beyond 32-bit indices is past a limit", () => {
  expect(() => resolved(real(2, 2 ** 16, 2 ** 16), "y = sum(x, axis=(1, 2))")).toThrow(LimitError);
});
