import { describe, expect, test } from "vitest";
import { plan } from "../../../compiler/api/index.ts";
import { testDevice } from "../../support/device.ts";

const LENGTH = 200_000;

/** `t` is the time of each sample, and `n` its number. Each phase grows to thousands of radians. */
const CASES: Record<string, [source: string, atTime: (t: number) => number]> = {
  tone: ["sin(2 * pi * 440 * t)", (t) => Math.sin(2 * Math.PI * 440 * t)],
  shifted: ["cos(0.25 - 1e5 * t)", (t) => Math.cos(0.25 - 1e5 * t)],
  complex: ["exp(-2j * pi * 19000.5 * n / 48000).imag", (t) => Math.sin(-2 * Math.PI * 19000.5 * t)],
  modulated: ["sin(3000 * (t + 1e-4 * sin(900 * t)))", (t) => Math.sin(3000 * (t + 1e-4 * Math.sin(900 * t)))],
};

describe.each(["cpu", "gpu"])("on the %s", (where) => {
  test("a phase along a null axis keeps the accuracy of f32", { timeout: 60_000 }, async () => {
    const lines = Object.entries(CASES).map(([name, [source]]) => `${name} = x * ${source}`);
    using oscillators = await plan(where === "cpu" ? where : await testDevice(), {
      op: "pipeline",
      inputs: { x: { shape: [1, null] } },
      source: ["n = arange(x.shape[1])", "t = n / 48000", ...lines].join("\n"),
      outputs: Object.fromEntries(Object.keys(CASES).map((name) => [name, {}])),
    });
    const results = await oscillators.run({ x: new Float32Array(LENGTH).fill(1) });
    for (const [name, [, atTime]] of Object.entries(CASES)) {
      const worst = results[name].data.reduce(
        (most, value, n) => Math.max(most, Math.abs(value - atTime(n / 48000))),
        0,
      );
      expect(worst, name).toBeLessThan(1e-6);
    }
  });
});
