import { expect, test, vi } from "vitest";
import { defaultDevice, type Evaluated, evaluate } from "../../compiler/api/index.ts";
import { DataError, DescriptorError } from "../../runtime/errors.ts";
import { expectClose, expected, expectSame, noise } from "./support.ts";

test("the last expression's value comes back, in the precision of the arrays", async () => {
  const x = noise([3, 16]);
  const result = await evaluate("rfft(x) * gain", { x, gain: 1 });
  expect(result.data).toBeInstanceOf(Float32Array);
  expectSame(result, expected({ op: "rfft", axes: [1] }, x, true));
  expect(await evaluate("x + y", { x: [[1], [2]], y: Float32Array.of(10, 20) })).toEqual({
    data: Float64Array.of(11, 21, 12, 22),
    shape: [2, 2],
    complex: false,
  });
  expect((await evaluate("x * 2", { x: [1] }, { precision: "f32" })).data).toEqual(Float32Array.of(2));
});

test("a tuple gives a list, with integers as such", async () => {
  const x = Float32Array.of(1, 5, 2);
  const [peak, loud] = await evaluate<Evaluated[]>("argmax(x), x > 1.5", { x });
  expect([peak.data, peak.shape, loud.data]).toEqual([Int32Array.of(1), [], Int32Array.of(0, 1, 1)]);
  expect(await evaluate("(x,)", { x })).toMatchObject([{ data: x }]);
});

test.each([
  "(x + x)",
  "y = x; y + x  # twice",
  "\uFEFF\r\n    result = x\r\n    (result\r\n      + x)\r\n",
  "\n    y = x * 1\n    y += x\n    # done",
])("the result is found however the source ends: %j", async (source) => {
  expect((await evaluate(source, { x: Float32Array.of(1, 2) })).data).toEqual(Float32Array.of(2, 4));
});

test("changing a number compiles nothing, unless the source needs it as a length", async () => {
  const call = (gain: number, n: number) =>
    evaluate("x[:n] * gain", { x: Float32Array.of(1, 2, 3), gain, n }, { device: "gpu" });
  await call(1, 2);
  const compiling = vi.spyOn(await defaultDevice(), "createShaderModule");
  expect((await call(-0.5, 2)).data).toEqual(Float32Array.of(-0.5, -1));
  expect(compiling).not.toHaveBeenCalled();
  expect((await call(2, 3)).data).toEqual(Float32Array.of(2, 4, 6));
  compiling.mockRestore();
});

test("a number works as an axis, a loop's count and a condition", async () => {
  const source = `
    for step in range(steps):
        x = x * 2
    if flipped:
        x = -x
    sum(x, axis=axis)`;
  const x = { data: Float32Array.of(1, 2, 3, 4), shape: [2, 2] };
  expect((await evaluate(source, { x, steps: 2, flipped: 1, axis: -1 })).data).toEqual(Float32Array.of(-12, -28));
});

test("a long tone's phase keeps every digit of its frequency in f32", async () => {
  const [n, f] = [50_000, 0.123456789];
  const { data } = await evaluate("x * cos(2 * pi * f * arange(len(x)))", { x: new Float32Array(n).fill(1), f });
  expectClose(
    data,
    Array.from({ length: n }, (_, index) => Math.cos(2 * Math.PI * f * index)),
  );
});

test("the arrays may change as soon as the call returns", async () => {
  const x = Float32Array.of(1, 2);
  const pending = evaluate("(x + x)", { x });
  x.fill(0);
  expect((await pending).data).toEqual(Float32Array.of(2, 4));
});

test("a mistake in the source has its place in the text as given", async () => {
  const failing = evaluate("y = rfft(x, n)\nsort(y)", { x: [1, 2], n: 4 });
  await expect(failing).rejects.toMatchObject({ code: "DESCRIPTOR", line: 2, column: 1 });
});

test.each([
  [[undefined], DescriptorError, /`source`/],
  [["x", [1, 2]], DescriptorError, /`values` must be an object/],
  [["x", { "a b": 1 }], DescriptorError, /no Python identifier/],
  [["x", { x: "1" }], DataError, /`x` is/],
  [["x", { x: [] }], DataError, /no empty array/],
  [["x", { x: [1] }, { axis: 0 }], DescriptorError, /`axis` is not an option of evaluate/],
])("a bad call is refused: %j", async (call, kind, message) => {
  await expect(evaluate(...call)).rejects.toThrow(kind);
  await expect(evaluate(...call)).rejects.toThrow(message);
});
