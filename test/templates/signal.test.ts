import { describe, expect, test } from "vitest";
import { nodesOf, rootsOf } from "../../compiler/pipeline/graph/nodes.ts";
import { expectNumpy, refusalOf } from "../pipeline/python/harness.ts";
import { hasScipy } from "../support/python/python.ts";
import { lowerCase } from "../support/random-pipeline/case.ts";
import { ARRAY_CALLS, INPUTS, PAIR_CALLS, REFUSED_CALLS } from "./signal-cases.ts";

const expectAsScipy = (call: string, outputs: string[], inputs = INPUTS, sizes = {}) =>
  expectNumpy({ source: `${outputs} = ${call}`, inputs, outputs, sizes });

describe.runIf(hasScipy())("as scipy.signal", () => {
  test.each(ARRAY_CALLS)("%s", (call) => expectAsScipy(call, ["y"]));
  test.each(PAIR_CALLS)("%s", (call) => expectAsScipy(call, ["f", "y"]));

  const BATCHED: typeof INPUTS = { x: { shape: ["batch", 20] }, z: { shape: ["batch", 20], complex: true } };
  test.each([
    "detrend(x)",
    "hilbert(x)",
    "resample(z, 30, axis=1)",
    "czt(x, 7)",
    "zoom_fft(z, 1)",
    "periodogram(x)[1]",
  ])("%s of a null batch", (call) => expectAsScipy(call, ["y"], BATCHED, { batch: 3 }));

  const STREAMS: typeof INPUTS = { x: { shape: ["batch", "length"] }, w: { shape: ["batch", "length"] } };
  test.each(["welch(x)[1]", "csd(x, w, nperseg=16)[1]", "coherence(x, w, window=arange(9.0))[1]", "detrend(x)"])(
    "%s of a null time axis",
    (call) => expectAsScipy(call, ["y"], STREAMS, { batch: 2, length: 400 }),
  );
});

test.each(REFUSED_CALLS)("%s is refused at the call", (call, message) => {
  expect(refusalOf(`\ny = ${call}`, INPUTS)).toMatchObject({ line: 2, message: expect.stringMatching(message) });
});

test.each([
  ["hilbert(even)", ["real", "real"]],
  ["resample(even, 20, axis=1)", ["real", "real"]],
  ["welch(even, nperseg=8)[1]", ["real"]],
  ["coherence(even, other, nperseg=8)[1]", ["real", "real"]],
  ["czt(z, 40)", ["complex"]],
])("%s takes the transforms %j", (call, families) => {
  const { graph } = lowerCase({ source: `y = ${call}`, inputs: INPUTS, outputs: ["y"] });
  const operations = nodesOf(rootsOf(graph)).map(({ operation }) => operation);
  expect(operations.flatMap((operation) => (operation.kind === "transform" ? operation.family : []))).toEqual(families);
});
