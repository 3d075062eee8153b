import { createHash } from "node:crypto";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { compile, compileFunction, type Descriptor, type Program } from "../../compiler/index.ts";
import { checkProgram } from "../../compiler/program/check.ts";
import { LimitError } from "../../runtime/errors.ts";
import { outputOf } from "../support/program.ts";

const SAMPLE: Descriptor[] = [
  { op: "fft", shape: [null, 360] },
  { op: "irfft", shape: [12, 6], s: [12, 10], precision: "f64" },
  { op: "dct", shape: [67], precision: "f16" },
  { op: "convolve", shape: [100], kernelShape: [9] },
  { op: "stft", shape: [null], frame: 32, output: { value: "db" } },
  { op: "ifft", shape: [8, 8], output: { texture: { format: "rg32float" } } },
];

const programs = SAMPLE.map((descriptor) => compile(descriptor));

test("another process, compiling in the opposite order, writes the same bytes", async () => {
  const script = `
    const { createHash } = await import("node:crypto");
    const { compile } = await import(${JSON.stringify(new URL("../../compiler/index.ts", import.meta.url))});
    const programs = ${JSON.stringify(SAMPLE)}.reverse().map((descriptor) => compile(descriptor)).reverse();
    console.log(createHash("sha256").update(JSON.stringify(programs)).digest("hex"));`;
  const cwd = fileURLToPath(new URL("../..", import.meta.url));
  const printed = await outputOf(process.execPath, ["--import=tsx", "--input-type=module", "-e", script], { cwd });
  expect(printed.trim()).toBe(createHash("sha256").update(JSON.stringify(programs)).digest("hex"));
});

test("a small transform reads like its textbook form", () => {
  expect(compileFunction({ op: "fft", shape: [4] }, { name: "four", level: "invocation" })).toMatchInlineSnapshot(`
    "// four: fft of 4 in f32.
    // One invocation does it all, with no workgroup memory. Both arrays are in row-major order.
    const four_INPUT_LENGTH = 4u;
    const four_OUTPUT_LENGTH = 4u;
    const four_INPUT_SLOTS = 4u;
    const four_OUTPUT_SLOTS = 4u;
    const four_STRIDE = 1u;

    fn four_fft_times_i(a: vec2f) -> vec2f { return vec2f(-a.y, a.x); }
    fn four_fft_dft4(x: array<vec2f, 4>) -> array<vec2f, 4> {
      let t0 = x[0] + x[2];
      let t1 = x[1] + x[3];
      let t2 = x[0] - x[2];
      let v0 = four_fft_times_i(x[1] - x[3]);
      return array<vec2f, 4>(t0 + t1, t2 - v0, t0 - t1, t2 + v0);
    }

    fn four(values: array<vec2f, 4>) -> array<vec2f, 4> {
      var result: array<vec2f, 4>;
      // Redistribute the values in memory order.
      // Radix-4 butterflies along axis1.
      // Redistribute the values in memory order.
      let v0 = four_fft_dft4(array<vec2f, 4>(values[0], values[1], values[2], values[3]));
      // Store.
      result[0] = v0[0];
      result[1] = v0[1];
      result[2] = v0[2];
      result[3] = v0[3];
      return result;
    }
    "
  `);
});

test("every shader keeps its variant's promises", () => {
  for (const program of programs) expect(() => checkProgram(program)).not.toThrow();
});

test.each<[string, (variant: Program["variants"][0]) => unknown, RegExp | typeof LimitError]>([
  [
    "too much workgroup memory",
    ({ limits }) => Object.assign(limits, { maxComputeWorkgroupStorageSize: 16 }),
    LimitError,
  ],
  ["too many invocations", ({ limits }) => Object.assign(limits, { maxComputeInvocationsPerWorkgroup: 1 }), LimitError],
  ["too many buffers", ({ limits }) => Object.assign(limits, { maxStorageBuffersPerShaderStage: 1 }), LimitError],
  ["a missing binding", ({ dispatches }) => dispatches[0].bindings.pop(), /declares .* and gets/],
  ["the wrong access", ({ dispatches }) => Object.assign(dispatches[0].bindings[0], { writable: true }), /and gets/],
  ["a missing uniform", ({ dispatches }) => dispatches[0].uniforms.pop(), /uniforms/],
])("the check finds %s", (_, damage, complaint) => {
  const program = structuredClone(programs[0]);
  damage(program.variants[0]);
  expect(() => checkProgram(program)).toThrow(complaint);
});
