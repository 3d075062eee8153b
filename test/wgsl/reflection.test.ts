import fc from "fast-check";
import { expect, test } from "vitest";
import { declarationsOf } from "../../compiler/wgsl/reader/declarations.ts";
import { reflect } from "../../compiler/wgsl/reader/reflection.ts";
import { tokensOf } from "../../compiler/wgsl/reader/tokens.ts";
import { compileErrorOf } from "../precision/shader.ts";
import { testDevice } from "../support/device.ts";

const device = await testDevice();
const reflected = (code: string) => reflect(declarationsOf(tokensOf(code)), "f32");

const CONSTANTS = `alias Count = u32; struct Grid { rows: u32, columns: u32 }
  const GRID = Grid(3, 5); const TILE = vec2(4, 6) * 2; const SEVEN: f32 = 7; const LIST = array(2, 9);`;

test.each([
  "0x1f + 2u * 3",
  "7 / 2 * 2 - -1",
  "u32(SEVEN / 2 * 2)",
  "(1u << 5u) >> 2u",
  "(12 & 10) | 1",
  "Count(ceil(log2(1e3f)))",
  "select(3, 4, (2 > 1) && !false)",
  "clamp(max(1, 50), 2, min(9, 11)) % 5",
  "GRID.columns * u32(TILE.y) + u32(LIST[1])",
  "vec3u(vec2(1), 8).z",
  "i32(round(2.5))",
])("the constant %s has the value that the device gives it", async (expression) => {
  const [{ binding }] = reflected(`@group(1) @binding(${expression}) var<uniform> a: f32; ${CONSTANTS}`).resources;
  expect(await compileErrorOf(device, `const_assert (${expression}) == ${binding}; ${CONSTANTS}`)).toBeUndefined();
});

test("a struct has the size that the device gives it", async () => {
  const plain = fc.constantFrom("f32", "vec2u", "vec3<f32>", "vec4i", "mat2x3f", "mat3x2<f32>", "Inner");
  const type = fc.oneof(
    plain,
    fc.tuple(plain, fc.integer({ min: 1, max: 3 })).map(([of, n]) => `array<${of}, ${n}>`),
  );
  const members = fc.array(fc.tuple(fc.constantFrom("", "", "@align(32)", "@size(208)"), type), {
    minLength: 1,
    maxLength: 5,
  });
  for (const list of fc.sample(members, { seed: 1, numRuns: 60 })) {
    const fields = list.map(([attribute, type], place) => `${attribute} m${place}: ${type}`);
    const code = `var<workgroup> a: Outer; struct Outer { ${fields} } struct Inner { a: vec3f, b: u32, c: f32 }`;
    const { size } = reflected(code).workgroupVariables[0].type;
    const errorAt = (bytes: number) => compileErrorOf(device, `${code} struct Box { @size(${bytes}) outer: Outer }`);
    expect(await errorAt(size), code).toBeUndefined();
    expect(await errorAt(size - 1), code).toMatch("@size");
  }
});
