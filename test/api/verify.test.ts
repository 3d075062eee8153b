/** The judge of every other test must itself notice each kind of fault. */
import { expect, onTestFinished, test } from "vitest";
import { verify } from "../../compiler/api/verify/index.ts";
import type { Descriptor } from "../../compiler/descriptor/schema.ts";
import { compile } from "../../compiler/index.ts";
import { STORAGE } from "../../runtime/device/gpu.ts";
import { allExtensions, load, type Program, UnsupportedError } from "../../runtime/index.ts";
import { testDevice } from "../support/device.ts";
import { bufferOf, floatsOf, poison } from "../support/gpu.ts";
import { elementHook } from "../support/hooks.ts";
import { doubleNoise, noise } from "../support/numbers.ts";
import { planned } from "../support/plans.ts";

const ROWS: Descriptor = { op: "fft", shape: [5, 360], axes: [1] };

async function verifyDamaged(descriptor: Descriptor, damage: (program: Program) => void) {
  const program = structuredClone(compile(descriptor, { target: "portable", gpu: "generic" }));
  damage(program);
  const damaged = await load(await testDevice(), program, allExtensions);
  onTestFinished(() => damaged.destroy());
  return verify(damaged);
}

const passedOff = (actual: Descriptor, claimed: Descriptor) =>
  verifyDamaged(actual, (program) => {
    program.descriptor = claimed;
  });

test("a sound plan passes", async () => {
  expect(await verifyDamaged(ROWS, () => {})).toMatchObject({
    passed: true,
    tolerance: 3e-7,
    compared: 1800,
    faults: [],
  });
});

test("work that never ran fails", async () => {
  const verdict = await verifyDamaged(ROWS, ({ variants }) => variants[0].dispatches.splice(0));
  expect(verdict).toMatchObject({ passed: false, error: Infinity });
});

test("one weight that is off by a ten-thousandth fails", async () => {
  const windowed = (weight: number) => ({ ...ROWS, input: { window: Array(360).fill(1).with(7, weight) } });
  expect(await passedOff(windowed(1.0001), windowed(1))).toMatchObject({ passed: false });
});

test.each(["db", "phase"] as const)("a wrong %s fails", async (value) => {
  const verdict = await passedOff({ ...ROWS, op: "ifft", output: { value } }, { ...ROWS, output: { value } });
  expect(verdict).toMatchObject({ passed: false, measure: value });
});

test("a write between the output's elements is a fault, though every element is right", async () => {
  const verdict = await passedOff(
    { op: "dct", shape: [4, 8], axes: [1] },
    { op: "dct", shape: [2, 8], axes: [1], input: { strides: [16, 1] }, output: { strides: [16, 1] } },
  );
  expect(verdict).toMatchObject({
    passed: false,
    faults: [expect.stringMatching(/outside the output's layout.*byte 32/)],
  });
  expect(verdict.error).toBeLessThan(verdict.tolerance);
});

test.each([false, true])(
  "a binding is checked on its live input, and its buffers stay as they were (in place: %s)",
  async (inPlace) => {
    const fft = await planned({ op: "fft", shape: [null, 60], inPlace });
    const signal = noise(2 * (7 + 3 * 60)).with(14, Number.NaN);
    const [input, output] = [signal, poison(360)].map((values) => bufferOf(fft.device, values, STORAGE));
    const verdict = await verify(
      fft.bind({ input, output: inPlace ? undefined : output, batch: 3, inputOffset: 7 } as never),
    );
    expect(verdict).toMatchObject({ passed: true, compared: 180 });
    expect(verdict.error).toBeGreaterThan(0);
    expect([await floatsOf(fft.device, input), await floatsOf(fft.device, output)]).toEqual([signal, poison(360)]);
  },
);

test("live doubles near 1e200 are measured as any others", async () => {
  const fft = await planned({ op: "fft", shape: [64], precision: "f64" });
  const [input, output] = [1e200, 0].map((size) =>
    bufferOf(
      fft.device,
      doubleNoise(128).map((value) => value * size),
    ),
  );
  const { passed, error } = await verify(fft.bind({ input, output }));
  expect([passed, error > 0]).toEqual([true, true]);
});

test("a stream keeps its kernel and its history through a check", async () => {
  const stream = await planned({ op: "convolve", shape: [4], kernelShape: [5], mode: "stream" });
  await stream.setKernel(Float32Array.of(0, 0, 0, 0, 1));
  await stream.run(Float32Array.of(1, 2, 3, 4));
  const [input, output] = [noise(4), poison(4)].map((values) => bufferOf(stream.device, values));
  for (const subject of [stream, stream.bind({ input, output })])
    expect(await verify(subject)).toMatchObject({ passed: true });
  expect([...(await stream.run(new Float32Array(4)))].map(Math.round)).toEqual([1, 2, 3, 4]);
});

test("a hook with no twin is refused", async () => {
  await expect(verify(await planned({ ...ROWS, load: elementHook("load", 2, true) }))).rejects.toThrow(
    UnsupportedError,
  );
});
