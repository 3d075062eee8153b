import { expect, test } from "vitest";
import { f64Prelude } from "../../compiler/api/f64-prelude.ts";
import { compileFunction, type Descriptor, type FunctionOptions } from "../../compiler/index.ts";
import { declarationsOf } from "../../compiler/wgsl/reader/declarations.ts";
import { tokensOf } from "../../compiler/wgsl/reader/tokens.ts";
import { DescriptorError, LimitError } from "../../runtime/errors.ts";
import { testDevice } from "../support/device.ts";
import { doubleNoise, relativeError } from "../support/numbers.ts";
import { constantOf, functionError, hostShader, runHost } from "../support/wgsl/function-host.ts";

const device = await testDevice("portable");
const TOLERANCE = { f32: 3e-7, f64: 2e-14 };

test.each<[FunctionOptions["level"], Descriptor]>([
  ["workgroup", { op: "fft", shape: [null, 1024] }],
  ["workgroup", { op: "ifft", shape: [3, 60], axes: [1], norm: "ortho", input: { shift: true } }],
  ["workgroup", { op: "fft", shape: [6, 10] }],
  ["workgroup", { op: "fft", shape: [67] }],
  ["workgroup", { op: "rfft", shape: [50], s: [64], input: { window: "hann" }, output: { value: "power" } }],
  ["workgroup", { op: "fft", shape: [2, 36], axes: [1], precision: "f64" }],
  ["invocation", { op: "fft", shape: [1] }],
  ["invocation", { op: "ifft", shape: [67] }],
  ["invocation", { op: "irfft", shape: [8], s: [15] }],
  ["invocation", { op: "dct", shape: [8, 8] }],
  ["invocation", { op: "rfft", shape: [12], precision: "f64" }],
])("the %s function for %j is right", async (level, descriptor) => {
  expect(await functionError(device, [descriptor], { level })).toBeLessThan(TOLERANCE[descriptor.precision ?? "f32"]);
});

test("two functions live in one shader, and one may be called twice", async () => {
  const [forward, inverse] = (["fft", "ifft"] as const).map((op) => ({ op, shape: [64] }));
  expect(await functionError(device, [forward, inverse, forward])).toBeLessThan(TOLERANCE.f32);
});

test("in f64, a second call is as accurate on data 2^-600 times the first's", async () => {
  const own = compileFunction({ op: "fft", shape: [20], norm: "ortho", precision: "f64" }, { name: "f" });
  expect(own).toMatch("var<workgroup>");
  // A loop of unknown length keeps the shader quick to compile.
  const twice = `fn f_twice(thread: u32, values: array<Complex, f_INPUT_SLOTS>) -> array<Complex, f_INPUT_SLOTS> {
    var held = values;
    for (var call = 0u; call < arrayLength(&source) / 10; call++) {
      let factor = real_from_double(vec2u(0u, (1023u - 600u * call) << 20u));
      for (var k = 0u; k < f_INPUT_SLOTS; k++) { held[k] = complex_scale(held[k], factor); }
      held = f(thread, held);
    }
    return held;
  }`;
  const host = hostShader("", ["f"], ["Complex", "Complex"]).replace("f(thread", "f_twice(thread");
  const code = (await f64Prelude(device)) + own + twice + host;
  const input = doubleNoise(40);
  const output = new Float64Array(await runHost(device, code, [input, new Float64Array(40).fill(Number.NaN)], 1));
  // Two unitary transforms reverse a signal.
  const reversed = input.map((_, at) => input[((40 - at + (at % 2)) % 40) + (at % 2)]);
  const restored = output.map((value) => value * 2 ** 600);
  expect(relativeError(restored, reversed)).toBeLessThan(TOLERANCE.f64);
});

test.each(["f32", "f64"] as const)("in %s, every name has the prefix and the header is true", (precision) => {
  const code = compileFunction({ op: "fft", shape: [4096], precision }, { name: "big" });
  expect(declarationsOf(tokensOf(code)).filter(({ name }) => !/^big(_|$)/.test(name))).toEqual([]);
  expect(code).not.toMatch(/@group|@binding/);
  const [size, bytes, slots] = ["WORKGROUP_SIZE", "WORKGROUP_BYTES", "INPUT_SLOTS"].map((name) =>
    constantOf(code, `big_${name}`),
  );
  expect(size * slots).toBe(4096);
  expect(bytes).toBeLessThanOrEqual(16384 / 2);
  expect(code).toMatch(
    new RegExp(`Workgroup size: ${size}\\..*\n.*memory: ${bytes} bytes.*\n.*thread \\+ ${size} \\* k`),
  );
});

test("smooth lengths index no constant array", () => {
  for (const op of ["fft", "rfft", "dct"] as const)
    expect(compileFunction({ op, shape: [1000] }, { name: "f" })).not.toMatch(/const \w+ = array/);
});

test.each<[Partial<Descriptor>, Partial<FunctionOptions>, typeof LimitError | typeof DescriptorError, RegExp]>([
  [{ shape: [2 ** 20] }, {}, LimitError, /cannot be held by one workgroup/],
  [{ shape: [300, 64], axes: [1] }, {}, LimitError, /300 transforms of \[64\]/],
  [{ shape: [4096], input: { window: "hann" } }, {}, LimitError, /table of 4096 constants/],
  [{ shape: [512] }, { level: "invocation" }, LimitError, /Use the workgroup level/],
  [{ shape: [2, 8], axes: [1] }, { level: "invocation" }, DescriptorError, /batch of 2/],
  [{ shape: [8, 2], axes: [0] }, {}, DescriptorError, /Put the batch first/],
  [{ op: "convolve", kernelShape: [3] }, {}, DescriptorError, /`op`/],
  [{ precision: "f16" }, {}, DescriptorError, /`precision`/],
  [{ inPlace: true }, {}, DescriptorError, /`inPlace`/],
  [{ output: { planar: true } }, {}, DescriptorError, /`output.planar`/],
  [{ load: "fn load() {}" }, {}, DescriptorError, /`load`/],
  [{}, { name: "my-fft" }, DescriptorError, /cannot name a WGSL function/],
  [{}, { name: "filter" }, DescriptorError, /reserves/],
  [{}, { name: "array" }, DescriptorError, /needs for something else/],
  [{ precision: "f64" }, { name: "complex_mul" }, DescriptorError, /needs for something else/],
  [{}, { target: "phone" as never }, DescriptorError, /`target`/],
  [{}, { level: "subgroup" as never }, DescriptorError, /`level`/],
])("%j with %j is refused", (descriptor, options, kind, message) => {
  const compiling = () => compileFunction({ op: "fft", shape: [8], ...descriptor }, { name: "f", ...options });
  expect(compiling).toThrow(kind);
  expect(compiling).toThrow(message);
});
