/** Reductions within a tile, which read values that other invocations hold. */
import { describe, expect, test } from "vitest";
import { testDevice } from "../support/device.ts";
import { hasScipy } from "../support/python/python.ts";
import { byNumpy } from "../support/random-pipeline/case.ts";
import { errorOnDevice, TOLERANCES } from "../support/random-pipeline/on-device.ts";

describe.runIf(hasScipy())("a pipeline gives what NumPy gives", () => {
  test.each([
    ["the last bin of a half spectrum", [32, 16], "y = sum(sqrt(rfft(x) + 9), axis=1)"],
    [
      "a column beside two reductions",
      [8, 6],
      "v = fft(x, axis=0).real\nw = v[:, 5, None] + sum(v, axis=1, keepdims=True)\ny = w + w.max(axis=0, keepdims=True)",
    ],
    ["Rader's element 0", [3, 67], "y = sum(fft(x)[:, :20] * arange(1, 21), axis=1)"],
    ["the last element of a crop", [3, 256], "y = fft(pad(fft(x)[:, :200], ((0, 0), (0, 56)), 'edge'))"],
  ])("where every invocation reads what only one holds: %s", async (_, shape, source) => {
    const pipeline = { source, inputs: { x: { shape } }, outputs: ["y"], sizes: {} };
    expect(await errorOnDevice(await testDevice(), pipeline, await byNumpy(pipeline))).toBeLessThan(TOLERANCES.f32);
  });

  test.each([
    "y = rfft(x - mean(x, axis=1, keepdims=True))",
    "y = argmax(abs(fft(x * 1j + cos(arange(300)) * 1j * sin(x), 500))[:, :200], axis=1)",
    "y = max(-2 + x, axis=1)",
    "y = sum(fft(x, axis=0) ** 2)",
  ])("with whole lines folded from their registers: %s", async (source) => {
    const pipeline = { source, inputs: { x: { shape: [5, 300] } }, outputs: ["y"], sizes: {} };
    expect(await errorOnDevice(await testDevice(), pipeline, await byNumpy(pipeline))).toBeLessThan(TOLERANCES.f32);
  });
});
