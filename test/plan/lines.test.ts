/** Which lines of a pipeline's source `explain` finds in which pass. */
import { expect, test } from "vitest";
import { plan } from "../../compiler/api/index.ts";
import { explain, formatExplanation, preparePipelines } from "../../compiler/index.ts";
import { testDevice } from "../support/device.ts";

await preparePipelines();

const explained = (inputs, ...lines: string[]) =>
  explain({ op: "pipeline", inputs, source: lines.join("\n"), outputs: { y: {} } });
const linesOf = ({ passes }) => passes.map(({ lines }) => lines);

test("what a transform absorbs counts for its first or last pass, and a table for none", () => {
  const source = ["w = get_window('hann', 512)", "a = x * w", "b = fft2(a)", "y = b * 0.5"];
  expect(linesOf(explained({ x: { shape: [512, 512] } }, ...source))).toEqual([
    [2, 3],
    [3, 4],
  ]);
});

test("a pass that several lines share lists them all", () => {
  const steps = ["fft2", "ifft2", "fft2", "ifft2", "fft2", "ifft2"].map((name) => `x = ${name}(x * abs(x))`);
  const explanation = explained({ x: { shape: [256, 256], complex: true } }, ...steps, "y = x");
  expect(explanation.sequence.length).toBeGreaterThan(explanation.passes.length);
  expect(new Set(linesOf(explanation).flat())).toEqual(new Set([1, 2, 3, 4, 5, 6]));
});

test("a line of constants alone is in the set-up", () => {
  const inputs = { x: { shape: [4, 64] }, taps: { shape: [64], constant: true } };
  const explanation = explained(inputs, "response = rfft(taps)", "unused = x * x", "y = irfft(rfft(x) * response)");
  expect([explanation.setupLines, linesOf(explanation)]).toEqual([[1], [[3]]]);
  expect(formatExplanation(explanation)).toContain("Dispatches in the set-up: 1\n  Line 1: response = rfft(taps)");
});

test("given a device, the passes are those of its plan", async () => {
  const device = await testDevice("compat");
  const descriptor = { op: "fft", shape: [null, 8192] } as const;
  using fft = await plan(device, descriptor);
  const sizes = fft.variant.dispatches.map(({ code }) => Number(code.match(/@workgroup_size\((\d+)/)[1]));
  const explanation = explain(descriptor, { device });
  expect([explanation.passes.map((pass) => pass.invocations), explanation.limits]).toEqual([sizes, fft.variant.limits]);
  expect(explanation).not.toEqual(explain(descriptor));
  expect(explain(descriptor, { device: "cpu" })).toEqual(explain(descriptor, { target: "cpu" }));
  expect(() => explain(descriptor, { device: "gpu" })).toThrow(/device/);
});
