/** Where a pipeline's values lie, and how many arrays one pass binds. */
import { expect, test } from "vitest";
import { TARGETS } from "../../compiler/descriptor/target.ts";
import { compile } from "../../compiler/index.ts";
import { testDevice } from "../support/device.ts";
import { range } from "../support/lengths.ts";
import { byReference } from "../support/random-pipeline/case.ts";
import { CRAMPED, errorOnDevice, programOf, TOLERANCES } from "../support/random-pipeline/on-device.ts";

test("a constant matrix is stored as the run reads it, however it was given", () => {
  const shadersFor = (shape, source) => {
    const inputs = { x: { shape: [64, 512] }, m: { shape, constant: true } };
    return programOf({ source, inputs, outputs: ["y"], sizes: {} }).variants[0].dispatches.map(({ code }) => code);
  };
  expect(shadersFor([40, 257], "y = abs(rfft(x)) @ m.T")).toEqual(shadersFor([257, 40], "y = abs(rfft(x)) @ m"));
});

const each = (names, value) => Object.fromEntries(names.map((name) => [name, value]));
const numbered = (prefix, count) => range(1, count).map((number) => prefix + number);

async function checkedDispatches(pipeline, build = {}) {
  const error = await errorOnDevice(await testDevice("portable"), pipeline, byReference(pipeline), build);
  expect(error).toBeLessThan(TOLERANCES.f32);
  return programOf(pipeline, build).variants[0].sequence.length;
}

test("one value may be more outputs than a pass can bind", async () => {
  const outputs = numbered("y", 10);
  const source = outputs.map((name) => `${name} = fft(x)`).join("\n");
  await checkedDispatches({ source, inputs: { x: { shape: [2, 8] } }, outputs, sizes: {} });
});

test("more numbers than bindings cost a pass or two, and not all fusion", async () => {
  const inputs = { x: { shape: [3, 16] }, ...each(numbered("p", 8), { shape: [] }) };
  const source = "y = ifft(fft(x * p1 + p2) * p3 * exp(p4 * arange(16) / 9) + p5) * p6 + p7 * x + p8";
  expect(await checkedDispatches({ source, inputs, outputs: ["y"], sizes: {} })).toBeLessThanOrEqual(3);
});

test("arrays that are bound in parts share a pass only as far as its bindings go", async () => {
  const inputs = each(["a", "b", "c", "d"], { shape: [3000] });
  const pipeline = { source: "y = (a + 1) * 2 + b * 3 + c * 4 + d", inputs, outputs: ["y"], sizes: {} };
  await checkedDispatches(pipeline, { target: { ...TARGETS.portable, maxStorageBufferBindingSize: 8192 } });
});

test("no pass writes more textures than every device can", () => {
  const names = numbered("y", 5);
  const source = names.map((name, place) => `${name} = abs(fft(x)) + ${place}`).join("\n");
  const outputs = each(names, { texture: { format: "r32float" } });
  const [{ dispatches }] = compile({ op: "pipeline", inputs: { x: { shape: [4, 8] } }, source, outputs }).variants;
  const written = dispatches.map(({ code }) => code.split("texture_storage").length - 1);
  expect(written.reduce((a, b) => a + b)).toBe(5);
  expect(Math.max(...written)).toBeLessThanOrEqual(4);
});

test("a long loop shares its shaders, and is refused if its counter makes each one different", () => {
  const loop = (factor) => {
    const source = `y = x\nfor step in range(200):\n  y = ifft2(fft2(y * ${factor}) * x * ${factor})`;
    return programOf({ source, inputs: { x: { shape: [256, 256], complex: true } }, outputs: ["y"], sizes: {} });
  };
  expect(loop("0.5").variants[0].dispatches.length).toBeLessThanOrEqual(5);
  expect(() => loop("cos(step)")).toThrow(/different shaders, and the limit is 256/);
});

test("a loop transforms a constant kernel once, and repeats its shaders", async () => {
  const pipeline = (steps, shape) => ({
    source: `y = x\nfor step in range(${steps}):\n  y = x * fftconvolve(y, k, mode="same")`,
    inputs: { x: { shape }, k: { shape: [201], constant: true } },
    outputs: ["y"],
    sizes: {},
  });
  await checkedDispatches(pipeline(2, [300]));
  const [few, many] = [8, 24].map((steps) => programOf(pipeline(steps, [100_000])).variants[0]);
  expect(many.setupSequence).toHaveLength(1);
  expect(many.dispatches).toHaveLength(few.dispatches.length);
});

test("a loop of stencils takes a pass for several steps, and few shaders", async () => {
  const source =
    "y = x\nfor step in range(12):\n  y = y + 0.1 * (roll(y, 1, 0) + roll(y, -1, 0) + roll(y, 1, 1) + roll(y, -1, 1) - 4 * y)";
  const pipeline = { source, inputs: { x: { shape: [6, 8] } }, outputs: ["y"], sizes: {} };
  expect(await checkedDispatches(pipeline)).toBeLessThanOrEqual(6);
});

test("a loop that advances a number repeats its shaders", () => {
  const source = "y = x\nfor step in range(60):\n  t = t + 0.01\n  y = roll(fft(y * cos(t)), 1, 0)";
  const inputs = { x: { shape: [4096, 16], complex: true }, t: { shape: [] } };
  expect(programOf({ source, inputs, outputs: ["y"], sizes: {} }).variants[0].dispatches.length).toBeLessThan(30);
});

test("time steps that add a transform to two running values take two passes each", async () => {
  const source = "y = x\nfor step in range(5):\n  v = v - 0.1 * irfft2(rfftfreq(8) * rfft2(y))\n  y = y + 0.1 * v";
  const pipeline = (shape) => ({ source, inputs: each(["x", "v"], { shape }), outputs: ["y"], sizes: {} });
  await checkedDispatches(pipeline([6, 8]));
  const large = { ...pipeline([512, 512]), source: source.replace("rfftfreq(8)", "rfftfreq(512)") };
  expect(programOf(large).variants[0].sequence).toHaveLength(2 * 5 + 1);
});

test("a pass that works in place keeps apart the value that it multiplies its result by", async () => {
  const source = "v = pad(irfft(x), ((0, 0), (0, 448)))\ny = ifft(fft(maximum(v, 0.1)) * v)";
  const pipeline = { source, inputs: { x: { shape: [2, 33], complex: true } }, outputs: ["y"], sizes: {} };
  await checkedDispatches(pipeline, { target: CRAMPED });
});
