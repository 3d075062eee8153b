import fc from "fast-check";
import { expect, test } from "vitest";
import { resolve } from "../../compiler/descriptor/resolve.ts";
import { readHooks } from "../../compiler/wgsl/hooks/hooks.ts";
import { declarationsOf } from "../../compiler/wgsl/reader/declarations.ts";
import { parseDeclaration } from "../../compiler/wgsl/reader/syntax.ts";
import { tokensOf } from "../../compiler/wgsl/reader/tokens.ts";
import { HookError } from "../../runtime/errors.ts";
import { compileErrorOf } from "../precision/shader.ts";
import { testDevice } from "../support/device.ts";

const HOOK = `struct Gain { by: vec2f, @size(16) taps: array<vec4f, 1> }
alias Index = array<u32, 1>;
const COUNT = 2 * 4u;
override bias: f32 = 0.5;
var<workgroup> seen: array<atomic<u32>, COUNT>;
@group(1) @binding(0) var<uniform> gain: Gain;
@group(1) @binding(1) var image: texture_2d<f32>;
/* a /* nested */ comment */
fn load(value: Complex, at: Index) -> Complex { // and a line's
  if at[0] < COUNT && at[0] >> 1u > 0u { return textureLoad(image, vec2u(at[0]), 0).xy; }
  return value * gain.by + 1e-3 * bias;
}`;

const EVERY_STATEMENT = `const_assert 1 < 2;
@must_use fn größe(p: ptr<function, array<vec2<i32>, (4 >> 1)>>,) -> i32 { return (*p)[0].x--1; };
fn walk(a: i32, b: i32) {
  var v: array<vec2<i32>,2>= array(vec2(1), vec2i(0x1f, 2,),);
  var<function> n = select(a, b, a < b || b > a) << 1u;
  const half = .5e0f * 0x1.8p1; _ = größe(&v);
  if (a) <= b && !(a == b) { n++; } else if a >= b { n >>= 1u; } else { v[0].y -= ~n; }
  switch n { case 1, 2, { break; } case 3, default: { ; } }
  for (var i = 0; i != 3; i += 1) { continue; }
  for (;;) { break; }
  while n > 0 { n--; }
  loop { { (n) %= 2; } continuing { break if true; } }
  return;
}`;

/** The text with a few words removed, or added from elsewhere in it. */
function damaged(text: string) {
  const words = text.match(/\w+|\s+|./g);
  const edit = fc.record({
    at: fc.nat(words.length),
    removed: fc.nat(3),
    added: fc.array(fc.oneof(fc.constantFrom(...words), fc.string({ unit: "binary", maxLength: 1 })), { maxLength: 2 }),
  });
  return fc
    .array(edit, { minLength: 1, maxLength: 3 })
    .map((edits) =>
      edits.reduce((sofar, { at, removed, added }) => sofar.toSpliced(at, removed, ...added), words).join(""),
    );
}

const read = (load: string) => readHooks(resolve({ op: "fft", shape: [4], load }));

test("a damaged hook is read, or refused at one of its lines", () => {
  expect(read(HOOK).resources).toHaveLength(2);
  const survives = fc.property(damaged(HOOK), (text) => {
    try {
      read(text).codeFor(["load"]);
    } catch (error) {
      expect(error, text).toBeInstanceOf(HookError);
      expect(error.message).toMatch(/^load hook, line [1-9]\d?: /);
    }
  });
  fc.assert(survives, { seed: 1, numRuns: 2000, unbiased: true });
});

test("no syntax that the device accepts is refused", async () => {
  const device = await testDevice();
  const parse = (text: string) => declarationsOf(tokensOf(text)).map(parseDeclaration);
  const texts = [EVERY_STATEMENT, ...fc.sample(damaged(EVERY_STATEMENT), { seed: 1, numRuns: 1000, unbiased: true })];
  const valid = [];
  for (const text of texts) if (!(await compileErrorOf(device, text))) valid.push(text);
  expect(valid[0]).toBe(EVERY_STATEMENT);
  expect(valid.length).toBeGreaterThan(20);
  for (const text of valid) expect(() => parse(text), text).not.toThrow();
});

test.each([
  ["brackets", `const a = ${"(".repeat(5e4)}1${")".repeat(5e4)};`],
  ["signs", `const a = ${"- ".repeat(5e4)}1;`],
  ["blocks", `fn f() ${"{".repeat(5e4)}${"}".repeat(5e4)}`],
  ["sums", `var<workgroup> a: array<f32, 1${"+1".repeat(5e4)}>;`],
])("endless %s are refused", (_, text) => expect(() => read(HOOK + text)).toThrow(HookError));
