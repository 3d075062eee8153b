import { expect, test } from "vitest";
import { compile, type Descriptor } from "../../compiler/index.ts";
import { checkProgram } from "../../compiler/program/check.ts";
import { HookError, LimitError } from "../../runtime/errors.ts";
import { expectRight } from "../support/check.ts";
import { bufferOf } from "../support/gpu.ts";
import { planned, textureOf } from "../support/plans.ts";

const hook = (name: string, body = "return value;") =>
  `fn ${name}(value: Complex, at: array<u32, 1>) -> Complex { ${body} }`;
const LOAD = hook("load");
const compiled = (more: Partial<Descriptor>) => compile({ op: "fft", shape: [4], ...more }, { target: "portable" });

test.each([
  ["fn lode() {}", /line 1: there is no function `load`.*array<u32, 1>/],
  [`\n${LOAD.replace("1>", "2>")}`, /line 2: .*array<u32, 2>.*declare `fn load\(value: Complex, at: array<u32, 1>\)/],
  [LOAD.replaceAll("Complex", "Real"), /line 1: `load` takes \(f32/],
  [LOAD.replace("-> Complex", ""), /returns nothing/],
  [hook("load", "\nlet a = 1\nreturn value;"), /line 2: Expected ';'/],
  [hook("load", "\n\nreturn f(1,,2);"), /line 3/],
  [`${LOAD}\n/* /* */`, /line 2: this comment is never closed/],
  [`${LOAD}\r\n// a comment ends at any line break\u2028/*`, /line 3: this comment/],
  [`${LOAD}\nfn more() {`, /line 2: this `{` is never closed/],
  [`${LOAD}\n}`, /line 2: this `}` closes nothing/],
  [`${LOAD}\n@must_use`, /line 2: .*unfinished/],
  [`${LOAD}\nlet a = 1;`, /line 2: .*not with `let`/],
  [`${LOAD}\n#define A`, /line 2: "#" is not a character/],
  [`enable f16;\n${LOAD}`, /line 1: `enable` is a directive/],
  [`diagnostic(off, derivative_uniformity);${LOAD}`, /directive/],
  [`${LOAD}\n@compute @workgroup_size(1) fn main() {}`, /line 2: `main` is an entry point/],
  [`${LOAD}\n${LOAD}`, /line 2: `load` is already declared on line 1/],
  [`${LOAD}\noverride gain: f32;`, /line 2: nothing can set/],
  [`${LOAD}\n@group(0) @binding(1) var<storage> a: array<f32>;`, /line 2: declare `a` with @group\(1\)/],
  [`${LOAD}\n@group(2) @binding(0) var<uniform> a: f32;`, /line 2: declare `a` with @group\(1\)/],
  [`${LOAD}\n@group(1) var<uniform> a: f32;`, /line 2: .*@binding/],
  [`${LOAD}\nvar<workgroup> a: array<f32, UNKNOWN>;`, /line 2: the size of `a`/],
  [`${LOAD}\nvar a: f32;`, /line 2: .*var<private>/],
  [`${LOAD}\nstruct A { a: A }\n@group(1) @binding(0) var<uniform> a: A;`, /line 2: `A` is defined in terms of itself/],
])("mistake %# is refused at its own line", (load, message) => {
  expect(() => compiled({ load })).toThrow(HookError);
  expect(() => compiled({ load })).toThrow(message);
});

test("in f64, only the portable types make a signature", () => {
  expect(() => compiled({ precision: "f64", load: LOAD.replaceAll("Complex", "vec2f") })).toThrow(/takes \(vec2f/);
});

test.each([
  ["a binding", "@group(1) @binding(0) var<uniform> b: f32;"],
  ["a name", "@group(1) @binding(1) var<uniform> a: Gain; alias Gain = f32;"],
  ["the meaning of a type", "@group(1) @binding(0) var<uniform> a: Gain; alias Gain = u32;"],
])("two hooks may not differ over %s", (_, declaration) => {
  const load = `@group(1) @binding(0) var<uniform> a: Gain; alias Gain = f32; ${LOAD}`;
  expect(() => compiled({ load, store: `\n${declaration} ${hook("store")}` })).toThrow(
    /store hook, line 2: .*clashes with `a` at binding 0, on line 1 of the load hook/,
  );
});

test("each kind of resource gets its layout", () => {
  const load = `const FIRST = 0;
    struct Frame { time: f32, gain: Complex }
    @group(1) @binding(FIRST) var<uniform> frame: Frame;
    @group(1) @binding(1) var<storage> given: array<Real>;
    @group(1) @binding(2) var<storage, read_write> counts: array<atomic<u32>, 3>;
    @group(1) @binding(3) var loaded: texture_2d_array<f32>;
    @group(1) @binding(4) var sampled: texture_3d<f32>;
    @group(1) @binding(5) var linear: sampler;
    @group(1) @binding(6) var ids: texture_2d<u32>;
    @group(1) @binding(7) var written: texture_storage_2d<r32float, write>;
    ${hook("load", "return textureLoad(loaded, vec2u(), 0, 0).xy * textureSampleLevel(sampled, linear, vec3f(), 0).x;")}`;
  const program = compiled({ load });
  checkProgram(program);
  expect(Object.fromEntries(program.hookResources.map(({ name, layout }) => [name, layout]))).toMatchObject({
    frame: { binding: 0, buffer: { type: "uniform", minBindingSize: 16 } },
    given: { binding: 1, buffer: { type: "read-only-storage" } },
    counts: { buffer: { type: "storage", minBindingSize: 12 } },
    loaded: { texture: { sampleType: "unfilterable-float", viewDimension: "2d-array" } },
    sampled: { texture: { sampleType: "float", viewDimension: "3d" } },
    linear: { sampler: { type: "filtering" } },
    ids: { texture: { sampleType: "uint", viewDimension: "2d" } },
    written: { storageTexture: { format: "r32float", access: "write-only", viewDimension: "2d" } },
  });
});

test("hooks' workgroup memory and storage buffers count against the target", () => {
  const sharing = (words: number) =>
    compiled({ shape: [4096], load: `var<workgroup> kept: array<f32, WORDS>; const WORDS = ${words}; ${LOAD}` });
  const program = sharing(2500);
  checkProgram(program);
  expect(program.variants[0].limits.maxComputeWorkgroupStorageSize).toBeLessThanOrEqual(16384);
  expect(() => sharing(4000)).toThrow(/16000 bytes of workgroup memory/);
  const buffers = Array.from({ length: 7 }, (_, n) => `@group(1) @binding(${n}) var<storage> b${n}: f32;`);
  expect(() => compiled({ load: buffers.join("") + LOAD })).toThrow(LimitError);
});

test("unusual WGSL, builtins' names and our own all stay the hook's", async () => {
  const load = `struct Pair { min: f32, fft_input: f32 }
    const_assert 1 < 2;
    fn min(select: f32) -> Pair { return Pair(select, 0x1p1); };
    fn complex_mul(a: vec2<f32>, user_load: f32,) -> vec2<f32> { return a * user_load; }
    var<private> Real: bool;
    // end of hook
    fn load(value: Complex, at: array<u32, RANK>) -> Complex {
      let fft_sizes = min(3.0);
      if (at[0]+1u) * 2u > 0u { Real = true; }
      return complex_mul(value, fft_sizes.min * fft_sizes.fft_input * f32(Real) + f32(array(1)[0]-1),);
    }
    const RANK = 1;`;
  await expectRight({ op: "fft", shape: [67], load }, { hooks: { load: ([re, im]) => [6 * re, 6 * im] } });
});

test("a hook cannot reach the kernel's own names", async () => {
  const load = hook("load", "\nfft_output[0] = value;\nreturn value;");
  await expect(planned({ op: "fft", shape: [4], load })).rejects.toThrow(/load hook, line 2.*fft_output/s);
});

test("one text serves as both hooks, with a uniform and a sampled texture in common", async () => {
  const text = `struct Gains { before: f32, after: f32 }
    @group(1) @binding(0) var<uniform> gains: Gains;
    @group(1) @binding(1) var picture: texture_2d<f32>;
    @group(1) @binding(2) var linear: sampler;
    fn level() -> f32 { return textureSampleLevel(picture, linear, vec2f(0.5), 0).r; }
    ${hook("load", "return value * gains.before;")}
    ${hook("store", "return value * gains.after * level();")}`;
  const fft = await planned({ op: "fft", shape: [2], load: text, store: text });
  const resources = {
    gains: bufferOf(fft.device, Float32Array.of(2, 8), GPUBufferUsage.UNIFORM),
    picture: textureOf(fft.device, "rgba8unorm", [2, 1], Uint8Array.of(0, 0, 0, 0, 255, 0, 0, 0)),
    linear: fft.device.createSampler({ magFilter: "linear", minFilter: "linear" }),
  };
  const result = await fft.run(Float32Array.of(3, 0, 1, 0), { resources });
  expect([...result]).toEqual([32, 0, 16, 0].map((value) => expect.closeTo(value, 0)));
});
