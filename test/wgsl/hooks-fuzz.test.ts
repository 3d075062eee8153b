import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { resolve } from "../../compiler/descriptor/resolve.ts";
import { prepareHooks, readHooks } from "../../compiler/wgsl/hooks/hooks.ts";
import { HookError } from "../../runtime/errors.ts";

await prepareHooks();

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
const WORDS = HOOK.match(/\w+|\s+|./g);

const edit = fc.record({
  at: fc.nat(WORDS.length),
  removed: fc.nat(3),
  added: fc.array(fc.oneof(fc.constantFrom(...WORDS), fc.string({ unit: "binary", maxLength: 1 })), { maxLength: 2 }),
});

const read = (load: string) => readHooks(resolve({ op: "fft", shape: [4], load }));

test("a damaged hook is read, or refused at one of its lines", () => {
  // wgsl_reflect logs each constant that it cannot evaluate.
  vi.spyOn(console, "error").mockImplementation(() => {});
  expect(read(HOOK).resources).toHaveLength(2);
  const survives = fc.property(fc.array(edit, { minLength: 1, maxLength: 3 }), (edits) => {
    const words = edits.reduce((sofar, { at, removed, added }) => sofar.toSpliced(at, removed, ...added), WORDS);
    try {
      read(words.join("")).codeFor("user_load(");
    } catch (error) {
      expect(error, words.join("")).toBeInstanceOf(HookError);
      expect(error.message).toMatch(/^load hook, line [1-9]\d?: /);
    }
  });
  fc.assert(survives, { seed: 1, numRuns: 2000, unbiased: true });
});
