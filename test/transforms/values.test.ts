import { expect, test } from "vitest";
import type { Descriptor } from "../../compiler/descriptor/schema.ts";
import type { Plan } from "../../runtime/index.ts";
import { expectRight } from "../support/check.ts";
import { noise } from "../support/numbers.ts";
import { planned } from "../support/plans.ts";

const run = async (descriptor: Descriptor, input: Float32Array) =>
  ((await planned(descriptor)) as Plan<Float32Array, Float32Array>).run(input);

test("db with a filterbank is the level of each band's power", async () => {
  // An impulse of 100 has a power of 1e4, or 40 dB, in every bin.
  const filterbank = [
    [1, 1, 0],
    [0, 0, 0],
  ];
  const levels = await run(
    { op: "rfft", shape: [4], output: { value: "db", filterbank } },
    Float32Array.of(100, 0, 0, 0),
  );
  expect([...levels]).toEqual([expect.closeTo(10 * Math.log10(2e4), 4), -300]);
  await expectRight({ op: "stft", shape: [40], frame: 4, precision: "f64", output: { value: "db", filterbank } });
});

test("the Nyquist bin of samples alternating -1, 1 has a phase of pi", async () => {
  const alternating = Float32Array.from({ length: 64 }, (_, time) => (time % 2 ? 1 : -1));
  const phases = await run({ op: "rfft", shape: [64], output: { value: "phase" } }, alternating);
  expect(phases[32]).toBeCloseTo(Math.PI, 6);
});

test.each<[Descriptor, number[]]>([
  [{ op: "rfft", shape: [64] }, [0, 32]],
  [{ op: "rfft", shape: [167] }, [0]],
  [{ op: "rfft", shape: [65_536] }, [0, 32_768]],
  [{ op: "rfft", shape: [4, 6] }, [0, 3, 8, 11]],
  [{ op: "fft", shape: [83], input: { real: true }, output: { shift: true } }, [41]],
  [{ op: "stft", shape: [128], frame: 64, hop: 64, center: false }, [0, 32, 33, 65]],
])("%j stores +0 as the imaginary part of bins %j", async (descriptor, bins) => {
  const count = descriptor.shape.reduce((total: number, size) => total * (size as number), 1);
  const spectrum = await run(descriptor, noise(count));
  expect(bins.map((bin) => spectrum[2 * bin + 1])).toEqual(bins.map(() => 0));
});
