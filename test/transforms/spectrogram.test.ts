import { expect, test } from "vitest";
import { melFilterbank } from "../../compiler/api/arrays/mel.ts";
import type { Descriptor } from "../../compiler/descriptor/schema.ts";
import { expectRight } from "../support/check.ts";
import { doubleNoise, noise, relativeError } from "../support/numbers.ts";
import { expectNoAllocationPerFrame, planned } from "../support/plans.ts";

test.each(["hann", "hamming", "blackman", "bartlett", "tukey"] as const)("the %s window", (window) =>
  expectRight({ op: "stft", shape: [2, 300], frame: 30, window }),
);

test.each(["magnitude", "power", "db", "phase"] as const)("the value %s", async (value) => {
  await expectRight({ op: "stft", shape: [300], frame: 32, output: { value } });
  await expectRight({ op: "fft", shape: [9, 16], precision: "f64", input: { window: "hamming" }, output: { value } });
});

test.each([33, 64, 1000])("one plan serves a recording of %i samples", (length) =>
  expectRight({ op: "stft", shape: [null, null], frame: 64, hop: 24, output: { planar: true } }, { batch: 3, length }),
);

test("istft(stft(x)) is x, at any length", async () => {
  const framing = { frame: 50, hop: 15 };
  const stft = await planned({ op: "stft", shape: [null], ...framing });
  const istft = await planned({ op: "istft", shape: [null, 26], ...framing });
  for (const length of [45, 600]) {
    const signal = noise(length);
    expect(relativeError(await istft.run(await stft.run(signal)), signal)).toBeLessThan(1e-6);
  }
});

test("istft(stft(x)) is x in f64, given a length that ends between hops", async () => {
  const stft = await planned({ op: "stft", shape: [333], frame: 64, precision: "f64" });
  const istft = await planned({ op: "istft", shape: [21, 33], frame: 64, s: [333], precision: "f64" });
  const signal = doubleNoise(333);
  expect(relativeError(await istft.run(await stft.run(signal)), signal)).toBeLessThan(1e-13);
});

test.each<Descriptor>([
  { op: "stft", shape: [2, 100], frame: 15, complex: true, input: { planar: true } },
  { op: "stft", shape: [3], frame: 25, fftLength: 32, pad: "constant", norm: "ortho" },
  { op: "istft", shape: [9, 17], frame: 25, fftLength: 32, hop: 10 },
  { op: "istft", shape: [9, 20, 2], axes: [0], frame: 16, fftLength: 20, complex: true, norm: "ortho" },
])("complex signals, padded frames and zeros at the ends: %j", (descriptor) => expectRight(descriptor));

test("a band of 40,000 bins is summed as accurately as a narrow one", () => {
  const filterbank = [Array(40_000).fill(1), Array(40_000).fill(0).fill(0.5, 3, 1030)];
  return expectRight({ op: "fft", shape: [8, 40_000], axes: [1], output: { value: "power", filterbank } });
});

const filterbank = melFilterbank({ sampleRate: 16_000, frame: 400, bands: 80 });

test.each<[string, Descriptor]>([
  [
    "Whisper's front end",
    {
      op: "stft",
      shape: [480_000],
      frame: 400,
      hop: 160,
      frames: 3000,
      output: { value: "power", filterbank, strides: [1, 3000] },
    },
  ],
  [
    "a radio waterfall",
    { op: "fft", shape: [800, 1024], axes: [1], input: { window: "hamming" }, output: { value: "db", shift: true } },
  ],
])("%s takes one dispatch", async (_, descriptor) => {
  expect(await expectRight(descriptor)).toMatchObject({ dispatches: 1 });
  await expectNoAllocationPerFrame(await planned(descriptor));
});

test.each([
  { op: "fft", shape: [6, 9], input: { window: ["kaiser", 8.6] } },
  { op: "rfft", shape: [6, 9], input: { window: [["gaussian_symmetric", 2], "flattop"] } },
  { op: "istft", shape: [7, 9], frame: 16, window: ["tukey_symmetric", 0.25] },
] as const)("a window with a parameter in $op", (descriptor) => expectRight(descriptor));
