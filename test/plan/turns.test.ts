/** Passes whose workgroups take lines in turn. The cost model picks them only for large jobs, so these insist. */
import { describe, expect, test } from "vitest";
import { testDevice } from "../support/device.ts";
import { hasScipy } from "../support/python/python.ts";
import { byNumpy } from "../support/random-pipeline/case.ts";
import { CRAMPED, errorOnDevice, programOf, TOLERANCES } from "../support/random-pipeline/on-device.ts";

const algorithm = "lines in turn";
const gate = (framing: string) => `istft(stft(x, ${framing}) / abs(stft(x, ${framing})) ** 0.25, ${framing})`;

describe.runIf(hasScipy())("a loop in the pass gives what NumPy gives", () => {
  test.each([
    ["a mean with a short last block", [3, 23, 64], "mean(abs(rfft(x)) ** 2, axis=1)", 2],
    ["a maximum below zero", [2, 21, 30], "max(-1 - abs(fft(x)), axis=1)", 2],
    ["two sums side by side", [22, 16], "sum(fft(x) ** 2, axis=0) / sum(abs(fft(x)) ** 2, axis=0)", undefined],
    ["a sum over a null batch", ["batch", 40], "sum(dct(x), axis=0)", undefined],
    ["frames a quarter apart", [2, 1500], gate("frame=128, hop=32"), 1],
    ["frames whose totals change invocation", [2, 900], gate("frame=100, hop=37"), 1],
    ["odd frames without overlap", [300], gate("frame=15, hop=15, window='boxcar'"), 1],
    [
      "a length past the last frame",
      [200],
      "istft(stft(x, frame=16, window='hamming'), frame=16, window='hamming', s=300)",
      1,
    ],
    ["a null length", [2, "length"], gate("frame=32, hop=8"), 1],
    ["interleaved channels", [400, 2], gate("frame=32, hop=16, axis=0"), 1],
  ])("%s", async (_, shape, formula, dispatches) => {
    const sizes = shape.includes("batch") ? { batch: 70 } : shape.includes("length") ? { length: 333 } : {};
    const pipeline = { source: `y = ${formula}`, inputs: { x: { shape } }, outputs: ["y"], sizes };
    const [device, expected] = [await testDevice("portable"), await byNumpy(pipeline)];
    if (dispatches) expect(programOf(pipeline, { algorithm }).variants[0].sequence).toHaveLength(dispatches);
    for (const target of ["portable", CRAMPED])
      expect(await errorOnDevice(device, pipeline, expected, { algorithm, target })).toBeLessThan(TOLERANCES.f32);
  });
});
