import { expect, test } from "vitest";
import type { Descriptor } from "../../compiler/descriptor/schema.ts";
import { explain, TARGETS } from "../../compiler/index.ts";
import { countKernel } from "../../compiler/ir/counts.ts";
import { computationOf } from "../../compiler/pipeline/index.ts";
import { Planner } from "../../compiler/plan/planner.ts";
import { supportOf } from "../../compiler/program/support.ts";
import { writeVariant } from "../../compiler/program/variant.ts";
import { convolveBy, insistOn } from "../support/algorithm.ts";
import { expectRight } from "../support/check.ts";
import { elementHook } from "../support/hooks.ts";

const expectRightBy = (method: "direct" | "fft", descriptor: Descriptor) =>
  expectRight(descriptor, { target: "portable", tuning: convolveBy(method, descriptor, TARGETS.portable).tuning });

test.each<[string, Descriptor]>([
  ["more taps than a fold has", { op: "convolve", shape: [2, 11, 40], axes: [1, 2], kernelShape: [6, 7] }],
  ["three axes", { op: "correlate", shape: [5, 6, 7], kernelShape: [2, 3, 2], mode: "valid", complex: true }],
  ["an outer axis alone", { op: "convolve", shape: [null, 33], kernelShape: [5, 1], border: "mirror" }],
  ["one signal and several kernels", { op: "correlate", shape: [1, 9, 8], axes: [1, 2], kernelShape: [3, 2, 3] }],
  ["a kernel past the signal", { op: "convolve", shape: [2, 3], kernelShape: [6, 5], mode: "same", border: "reflect" }],
  ["doubles", { op: "correlate", shape: [4, 9], kernelShape: [2, 3], mode: "circular", precision: "f64" }],
  ["one buffer", { op: "convolve", shape: [40, 70], kernelShape: [3, 3], mode: "same", inPlace: true }],
  [
    "hooks",
    {
      op: "convolve",
      shape: [7, 9],
      kernelShape: [3, 2],
      border: "nearest",
      load: elementHook("load", 2, false),
      store: elementHook("store", 2, false),
    },
  ],
])("a direct sum with %s", (_, descriptor) => expectRightBy("direct", descriptor));

test.each<[string, Descriptor]>([
  ["several blocks each way", { op: "convolve", shape: [2, 19, 301], axes: [1, 2], kernelShape: [5, 7], mode: "same" }],
  ["an even kernel", { op: "correlate", shape: [20, 260], kernelShape: [3, 4], mode: "circular", complex: true }],
  [
    "channels",
    { op: "convolve", shape: [17, 50, 3], axes: [0, 1], kernelShape: [5, 5, 1], mode: "same", border: "reflect" },
  ],
  [
    "a transposed output",
    { op: "convolve", shape: [12, 30], kernelShape: [4, 5], mode: "valid", output: { strides: [1, 9] } },
  ],
  ["null sizes", { op: "convolve", shape: [null, null], kernelShape: [9, 9], border: "nearest" }],
])("a direct sum in blocks with %s", (_, descriptor) => {
  const tuning = insistOn(/in blocks/, 1, descriptor, "portable");
  const sizes = descriptor.shape.includes(null) ? { height: 11, width: 250 } : {};
  return expectRight(descriptor, { target: "portable", tuning, ...sizes });
});

test.each(["full", "same", "valid", "circular"] as const)("transforms take small kernels too, in mode %s", (mode) =>
  expectRightBy("fft", { op: "correlate", shape: [9, 14], kernelShape: [4, 5], mode }),
);

const image = (taps: number): Descriptor => ({
  op: "convolve",
  shape: [3000, 4000],
  kernelShape: [taps, taps],
  mode: "same",
});

test("the planner sums a kernel of 3x3 in one pass, and transforms one of 9x9", () => {
  const [small, large] = [3, 9].map((taps) => explain(image(taps), { target: "desktop" }));
  expect(JSON.stringify(small)).toMatch(/direct sum/);
  expect(JSON.stringify(large)).not.toMatch(/direct sum/);
});

function countedSum(taps: number) {
  const computation = computationOf(image(taps));
  const planner = new Planner(computation, TARGETS.desktop);
  const [{ candidate, passes }] = planner.rank();
  const recipe = planner.recipe(candidate, passes);
  const { generated } = writeVariant(computation, recipe, TARGETS.desktop, supportOf(computation));
  expect(generated).toHaveLength(1);
  return { exact: countKernel(generated[0].kernel), estimated: passes[0].counts };
}

test("the cost model counts the loads that a direct sum makes", () => {
  const { exact, estimated } = countedSum(3);
  expect(exact).toMatchObject({ globalLoads: estimated.load.accesses / estimated.warps, barriers: 0 });
});

test("in a block, the eight windows of an invocation read each sample of its neighbours once", () => {
  const { exact, estimated } = countedSum(5);
  expect(exact).toMatchObject({ workgroupReads: 4 * (8 + 4), barriers: estimated.barriers });
});
