/** Tactics that the cost model picks only for some jobs give the same results. */
import { describe, expect, test } from "vitest";
import { testDevice } from "../support/device.ts";
import { hasScipy } from "../support/python.ts";
import { byNumpy } from "../support/random-pipeline/case.ts";
import { errorOnDevice, programOf, TOLERANCES } from "../support/random-pipeline/on-device.ts";

describe.runIf(hasScipy())("a pipeline gives what NumPy gives", () => {
  test("with a workgroup for each of a tile's chains", async () => {
    const source = "a = fft(x, axis=1)\nb = ifft(x * x, axis=1)\nc = fft(abs(x) + 1j, axis=1)";
    const pipeline = {
      source,
      inputs: { x: { shape: [3, 48, 21], complex: true } },
      outputs: ["a", "b", "c"],
      sizes: {},
    };
    const build = { tactic: "spreadChains" };
    expect(programOf(pipeline, build).variants[0].dispatches[0].code).toContain("group_index % 3u");
    expect(await errorOnDevice(await testDevice(), pipeline, await byNumpy(pipeline), build)).toBeLessThan(
      TOLERANCES.f32,
    );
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
