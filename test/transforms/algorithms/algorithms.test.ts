/** A tuning, or a refitted cost model, may choose any of these. */
import { expect, test } from "vitest";
import { insistOn } from "../../support/algorithm.ts";
import { expectRight } from "../../support/check.ts";

test.each([
  [/Rader 97/, 97, 1],
  [/Rader 67/, 3 * 67, 1],
  [/Rader 67/, 3 * 67, 2],
  [/Rader 12289/, 12289, 3],
  [/Bluestein 97/, 97, 1],
  [/Bluestein 67/, 3 * 67, 1],
  [/Bluestein 67/, 3 * 67, 2],
  [/Bluestein 8179/, 8179, 3],
])("%s, for a length of %i in %i passes", async (algorithm, length, dispatches) => {
  const descriptor = { op: "fft", shape: [3, length], axes: [1] } as const;
  const tuning = insistOn(algorithm, dispatches, descriptor, "compat");
  expect(await expectRight(descriptor, { target: "portable", tuning })).toMatchObject({ dispatches });
});

test.each([
  [/^real Bluestein 167 \(25\d\)/, 167, 1],
  [/^real Bluestein 8179/, 8179, 3],
  [/^real Bluestein 8198/, 2 * 4099, 3],
])("%s makes only half of the %i bins, and inverts them", async (algorithm, length, dispatches) => {
  const forward = { op: "rfft", shape: [3, length], axes: [1] } as const;
  const inverse = { op: "irfft", shape: [3, (length >> 1) + 1], axes: [1], s: [length] } as const;
  for (const descriptor of [forward, inverse]) {
    const tuning = insistOn(algorithm, dispatches, descriptor, "compat");
    expect(await expectRight(descriptor, { target: "portable", tuning })).toMatchObject({ dispatches });
  }
});

test("a convolution may split its middle axis between two passes", async () => {
  const descriptor = { op: "convolve", shape: [20, 30, 14], kernelShape: [3, 7, 3], mode: "same" } as const;
  const tuning = insistOn(/^real \d+; \d+ x \d+; \d+$/, 3, descriptor, "compat");
  await expectRight(descriptor, { target: "portable", tuning });
});

test.each([
  { op: "fft", shape: [3, 47 * 61], axes: [1] },
  { op: "ifft", shape: [2 * 53 * 53], precision: "f64" },
  { op: "rfft", shape: [2 * 47 * 61, 2], axes: [0] },
  { op: "irfft", shape: [(47 * 61 + 1) / 2], s: [47 * 61] },
  { op: "dct", type: 3, shape: [3 * 41 * 59] },
] as const)("two large primes may each have a pass of their own, in %o", async (descriptor) => {
  const tuning = insistOn(/(Rader|Bluestein).* x (Rader|Bluestein)/, 2, descriptor, "compat");
  expect(await expectRight(descriptor, { target: "portable", tuning })).toMatchObject({ dispatches: 2 });
});
