import { expect, test } from "vitest";
import { restoreScale, scaleIntoRange } from "../../compiler/api/arrays/f32-range.ts";
import { resolve } from "../../compiler/descriptor/resolve.ts";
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
