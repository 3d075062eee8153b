import { expect, test } from "vitest";
import { restoreScale, scaleIntoRange } from "../../compiler/api/arrays/f32-range.ts";
import { resolve } from "../../compiler/descriptor/resolve.ts";
import { createRangeScan } from "../../compiler/wasm/range-scan.ts";
import { noise } from "./support.ts";

const LEVELS = [1e-37, 1, 1e37];
const shape = [4, 3];
const columns = () => ({ ...noise(shape), data: noise(shape).data.map((value, at) => value * LEVELS[at % 3]) });
const problemWith = (fields = {}) => resolve({ op: "dct", shape, axes: [0], ...fields });

test("interleaved entries get their own scales, which come off exactly, a piece at a time", () => {
  const array = columns();
  const scaling = scaleIntoRange(problemWith(), array);
  expect([...array.data].filter((value) => Math.abs(value) < 1e-30 || Math.abs(value) > 1e30)).toEqual([]);
  for (let first = 0; first < array.data.length; first += 5) {
    restoreScale(problemWith(), { ...array, data: array.data.subarray(first, first + 5) }, [scaling], first);
  }
  expect(array).toEqual(columns());
});

test("a level in decibels is restored by a sum, and silence stays at the floor", () => {
  const problem = problemWith({ output: { value: "db" } });
  const input = columns();
  const scaling = scaleIntoRange(problem, input);
  const levelsOf = ({ data }) => data.map((value) => Math.max(-300, 20 * Math.log10(Math.abs(value)))).fill(-300, 11);
  const data = levelsOf(input);
  restoreScale(problem, { ...input, data }, [scaling]);
  expect([...data]).toEqual([...levelsOf(columns())].map((level) => expect.closeTo(level, 3)));
});

test("data in range is left alone, and so is any that a hook will see", () => {
  expect(scaleIntoRange(problemWith(), noise(shape))).toBeUndefined();
  const load = "fn load(value: f32, at: vec2u) -> f32 { return value + 1; }";
  expect(scaleIntoRange(problemWith({ load }), columns())).toBeUndefined();
});

test("the scan in WebAssembly finds one number out of range, wherever it lies", () => {
  const scan = createRangeScan();
  const [least, most] = new Int32Array(Float32Array.of(2 ** -80, 2 ** 80).buffer);
  for (const length of [1, 15, 16, 4096, 4099, 9000]) {
    const values = Float32Array.from({ length }, (_, at) => [0, -0, 2 ** -80, -(2 ** 80), 1][at % 5]);
    for (const place of [0, length >> 1, length - 1]) {
      for (const outlier of [1e-45, -8e-25, 1.3e24, Number.NEGATIVE_INFINITY, Number.NaN])
        expect(scan(values.with(place, outlier), least, most)).toBe(false);
      // Nothing is left of the longer array before it.
      expect(scan(values.subarray(0, place), least, most)).toBe(true);
    }
    expect(scan(values, least, most)).toBe(true);
  }
});
