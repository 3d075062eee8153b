/** `npm run sweep:pipelines` does the same for thousands of programs. */
import { describe, expect, test } from "vitest";
import { testDevice } from "../support/device.ts";
import { range } from "../support/lengths.ts";
import { hasScipy } from "../support/python/python.ts";
import { byNumpy } from "../support/random-pipeline/case.ts";
import { randomPipeline } from "../support/random-pipeline/generate.ts";
import { CRAMPED, errorOnDevice, TOLERANCES } from "../support/random-pipeline/on-device.ts";

describe.runIf(hasScipy())("compiled, a random program gives what NumPy and SciPy give", () => {
  test.each([...range(1, 12), 226, 288])("seed %i", async (seed) => {
    const pipeline = randomPipeline(seed);
    const [device, expected] = [await testDevice("portable"), await byNumpy(pipeline)];
    const rarer = [[{ target: CRAMPED }], [{ precision: "f64" }]][seed % 4] ?? [];
    for (const build of [{}, { unfused: true }, ...rarer]) {
      const error = await errorOnDevice(device, pipeline, expected, build);
      expect(error, `${JSON.stringify(build)}\n${pipeline.source}`).toBeLessThanOrEqual(
        TOLERANCES[build.precision ?? "f32"],
      );
    }
  });

  test.each(range(1, 12))("seed %i on the CPU", async (seed) => {
    const pipeline = randomPipeline(seed);
    const precision = seed % 3 ? "f32" : "f64";
    const error = await errorOnDevice("cpu", pipeline, await byNumpy(pipeline), { precision });
    expect(error, pipeline.source).toBeLessThanOrEqual(TOLERANCES[precision]);
  });
});
