/** How far a hook is certain to index a buffer. */
import { expect, test } from "vitest";
import { resolve } from "../../compiler/descriptor/resolve.ts";
import { readHooks } from "../../compiler/wgsl/hooks/hooks.ts";
import { evaluate } from "../../runtime/size.ts";

function resourceOf(body, type = "array<f32>", fields = {}) {
  const load = `const WIDTH = 8u;
    struct Table { gain: vec3f, values: array<vec3f> }
    struct Mixed { count: u32, gain: f32 }
    @group(1) @binding(0) var<storage, read_write> w: ${type};
    fn load(value: Complex, at: array<u32, 2>) -> Complex { ${body} }`;
  return readHooks(resolve({ op: "fft", shape: [null, 8], load, ...fields })).resources[0];
}

const bytesFor = (...args) => evaluate(resourceOf(...args).minBytes ?? 0, { batch: 3 });

test.each([
  ["return value * w[at[1]];", 8],
  ["return value * w[at[0] * WIDTH + at[1]];", 24],
  ["let row: u32 = at[0] * 8u; let i = i32(row + at[1]); return Complex(w[2 * i], w[2 * i + 1]);", 48],
  ["var sum = value; if at[1] > 2 { sum *= 2; } else { sum *= 3; } sum *= w[at[1] / 2]; return sum;", 4],
  ["for (var i = 0; i < 2; i++) { w[99] = 0; } w[at[1] % 3u] += 1; return value;", 2],
  ["return value * w[min(at[1], 4u)];", 5],
])("%s needs %i elements", (body, elements) => {
  expect(bytesFor(body)).toBe(4 * elements);
});

test.each([
  "if at[1] >= 4 { return value; } return value * w[at[1]];",
  "return value * select(1.0, w[at[1]], at[1] < 4);",
  "let on = at[1] < 4 && w[at[1]] > 0; return value;",
  "return value * w[at[1] % arrayLength(&w)];",
  "var i = at[1]; i /= 2; return value * w[i];",
  "let w = array<f32, 8>(); return value * w[at[1]];",
  "let at2 = at; return value * w[u32(value.x)];",
  "return value * w[(at[0] * 2654435761u) / 16777216u];",
  "return value * w[at[1] - 8u];",
])("nothing is certain of %s", (body) => {
  expect(bytesFor(body)).toBe(0);
});

test("an input that is cropped is not followed to its end", () => {
  expect(bytesFor("return value * w[at[0] * 4 + at[1]];", undefined, { s: [4] })).toBe(4 * 9);
});

test("an array in a struct counts its offset and its stride", () => {
  expect(bytesFor("return value * w.values[at[1]].x;", "Table")).toBe(16 + 8 * 16);
});

test("an array that is declared too short is a mistake of the hook", () => {
  expect(() => resourceOf("return value * w[at[1]];", "array<f32, 7>")).toThrow(
    /line 5.*element 7 of `w`, which has 7/,
  );
});

test.each([
  ["Table", "f32"],
  ["array<atomic<u32>>", "u32"],
  ["vec2<i32>", "i32"],
  ["Mixed", undefined],
])("the numbers of %s are %s", (type, scalar) => {
  expect(resourceOf("return value;", type).scalar).toBe(scalar);
});
