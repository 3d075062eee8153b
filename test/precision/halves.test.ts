import { expect, test } from "vitest";
import { compile } from "../../compiler/index.ts";
import { allExtensions } from "../../runtime/extensions/all.ts";
import { load } from "../../runtime/load.ts";
import { testDevice } from "../support/device.ts";
import { planned } from "../support/plans.ts";
import { checkError } from "./transforms.ts";

test.each([
  ["complex values", { op: "fft", shape: [1024] }],
  ["rows that end within a word", { op: "dct", shape: [301, 15], axes: [1] }],
  ["columns that share every word", { op: "dct", shape: [64, 75], axes: [0], inPlace: true }],
  [
    "gaps that share words with the output",
    { op: "dst", shape: [40, 9], axes: [1], output: { strides: [19, 2], offset: 1 } },
  ],
  [
    "planes of odd length",
    { op: "ifft", shape: [3, 35], axes: [1], input: { planar: true }, output: { planar: true } },
  ],
] as const)("f16 needs no shader-f16 for %s", async (_, descriptor) => {
  const device = await testDevice("portable");
  expect(device.features.has("shader-f16")).toBe(false);
  await checkError(device, { ...descriptor, precision: "f16" }, 5e-4);
});

test("sums far past 65504 survive between passes when the result fits", async () => {
  const [length, LARGE] = [2 ** 16, 0x7800];
  const mean = await planned({ op: "fft", shape: [length], precision: "f16", norm: "forward" }, "portable");
  expect(mean.variant.dispatches.length).toBeGreaterThan(1);
  const output = await mean.run(new Uint16Array(2 * length).fill(LARGE));
  expect([output[0], output[1]]).toEqual([LARGE, LARGE]);
});

const packsScratch = (descriptor) =>
  compile({ ...descriptor, precision: "f16" }).variants[0].dispatches.some(({ code }) =>
    code.includes("fft_pack_compact"),
  );

test.each([
  ["an image", { op: "fft", shape: [2, 300, 256], axes: [1, 2] }],
  ["a real volume, backwards", { op: "irfft", shape: [48, 40, 33], s: [48, 40, 64] }],
  ["a large prime", { op: "fft", shape: [20011], inPlace: true }],
] as const)("between its passes, %s takes one word for a complex value", async (_, descriptor) => {
  expect(packsScratch(descriptor)).toBe(true);
  await checkError(await testDevice("portable"), { ...descriptor, precision: "f16" }, 3.5e-4);
});

test.each([
  ["levels", { op: "fft", shape: [300, 256], output: { value: "db" } }],
  ["a kernel", { op: "convolve", shape: [300, 256], kernelShape: [300, 256], mode: "circular" }],
  ["integers", { op: "irfft", shape: [300, 257], s: [300, 512], output: { type: "i16" } }],
] as const)("scratch stays f32 where %s would show its rounding", (_, descriptor) => {
  expect(packsScratch(descriptor)).toBe(false);
});

test("the smallest normal half, and NaN, survive between passes", async () => {
  const [length, SMALLEST, NAN] = [2 ** 16, 0x0401, 0x7e00];
  const fft = await planned({ op: "fft", shape: [length], precision: "f16" }, "portable");
  const impulse = (value: number) => new Uint16Array(2 * length).fill(value, 0, 1);
  const reals = async (value: number) => new Set((await fft.run(impulse(value))).filter((_, place) => place % 2 === 0));
  expect(await reals(SMALLEST)).toEqual(new Set([SMALLEST]));
  for (const half of await reals(NAN)) expect(half & 0x7fff).toBeGreaterThan(0x7c00);
});

test("a result that does not fit is infinite", async () => {
  const sum = await planned({ op: "fft", shape: [2], precision: "f16" });
  expect([...(await sum.run(Uint16Array.of(0x7800, 0xf800, 0x7800, 0xf800)))]).toEqual([0x7c00, 0xfc00, 0, 0]);
});

test("halves round to nearest on a driver that folds constants to nearest, and truncates all else", async () => {
  const program = compile({ op: "fft", shape: [2], precision: "f16" }, { target: "portable" });
  const [dispatch] = program.variants[0].dispatches;
  // The stand-in for Mesa takes as constant each value that is bound to literals alone.
  const constants = [...dispatch.code.matchAll(/let (\w+) = vec2f\([-\d][-\w., ]*\);/g)].map(([, name]) => name);
  dispatch.code = `${dispatch.code.replace(/\bpack2x16float\((\w+)\)/g, (call, name) => (constants.includes(name) ? call : `truncate(${name})`))}
    fn truncate(z: vec2f) -> u32 {
      return pack2x16float(clamp(bitcast<vec2f>(bitcast<vec2u>(z) & vec2u(0xffffe000u)), vec2f(-65504), vec2f(65504)));
    }`;
  expect(dispatch.code).toMatch("truncate(z)");
  const sum = await load(await testDevice("portable"), program, allExtensions);
  // 1 + 0.75 of a half's last place, and 32768 + 32768.
  const output = (await sum.run(Uint16Array.of(0x3c00, 0x7800, 0x1200, 0x7800))) as Uint16Array;
  expect([output[0], output[1]]).toEqual([0x3c01, 0x7c00]);
});
