import { expect, test } from "vitest";
import type { Descriptor } from "../../compiler/descriptor/schema.ts";
import { explain, TARGETS } from "../../compiler/index.ts";
import { countKernel } from "../../compiler/ir/counts.ts";
import { computationOf } from "../../compiler/pipeline/index.ts";
import { Planner } from "../../compiler/plan/planner.ts";
import { supportOf } from "../../compiler/program/support.ts";
import { writeVariant } from "../../compiler/program/variant.ts";
import { convolveBy } from "../support/algorithm.ts";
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

test("the cost model counts the loads that a direct sum makes", () => {
  const computation = computationOf(image(3));
  const planner = new Planner(computation, TARGETS.desktop);
  const [{ candidate, passes }] = planner.rank();
  const recipe = planner.recipe(candidate, passes);
  const { generated } = writeVariant(computation, recipe, TARGETS.desktop, supportOf(computation));
  const { load, warps } = passes[0].counts;
  expect(generated).toHaveLength(1);
  expect(countKernel(generated[0].kernel)).toMatchObject({ globalLoads: load.accesses / warps, barriers: 0 });
});
