import { describe, expect, test } from "vitest";
import { verify } from "../../compiler/api/verify/index.ts";
import type { Descriptor } from "../../compiler/descriptor/schema.ts";
import { TARGETS } from "../../compiler/descriptor/target.ts";
import { REDUCTIONS } from "../../compiler/kernel/all-reductions.ts";
import { computationOf } from "../../compiler/pipeline/index.ts";
import { CPU_LIMITS } from "../../compiler/plan/devices/cpu.ts";
import { Planner } from "../../compiler/plan/planner.ts";
import { assemble } from "../../compiler/program/assemble.ts";
import { cpuRecipeOf, writeCpuVariant } from "../../compiler/program/cpu.ts";
import { generateKernels } from "../../compiler/program/kernels.ts";
import { digitsOf } from "../../compiler/wasm/digits.ts";
import { type Phase, phasesOf } from "../../compiler/wasm/phases.ts";
import { allExtensions } from "../../runtime/extensions/all.ts";
import { loadCpu } from "../../runtime/index.ts";
import { describeVerdict } from "../support/check.ts";

// A GPU's kernels give an invocation several butterflies, and keep their values across barriers.
test.each<Descriptor>([
  { op: "fft", shape: [3, 360], axes: [1] },
  { op: "rfft", shape: [7, 74], axes: [1] },
  { op: "fft", shape: [12, 10], inPlace: true },
  { op: "istft", shape: [40, 17], frame: 32, hop: 12, window: "hann" },
])("the kernels that are made for a GPU are right as WebAssembly too: %j", async (descriptor) => {
  const computation = computationOf(descriptor);
  const cpu = writeCpuVariant(computation, new Planner(computation, TARGETS.compat).best());
  const plan = await loadCpu({ ...assemble(computation, [], {}), cpu }, allExtensions);
  const verdict = await verify(plan).finally(() => plan.destroy());
  expect(verdict.passed, describeVerdict(verdict)).toBe(true);
});

describe("the loops of a transform", () => {
  function loopsOf(descriptor: Descriptor) {
    const computation = computationOf(descriptor);
    const [{ generated }] = generateKernels(computation, cpuRecipeOf(computation), CPU_LIMITS, {
      reductions: REDUCTIONS,
    }).main;
    const { parts, arrays } = phasesOf(generated.kernel);
    const digits = (parts as Phase[]).filter(({ invocations }) => invocations > 0).map(digitsOf);
    return { digits, sizes: digits.map((phase) => phase.map(({ size }) => size)), handedOn: arrays.length };
  }

  test("are one phase for each stage, over its bins and its groups, with nothing handed on", () => {
    const { sizes, handedOn } = loopsOf({ op: "fft", shape: [256] });
    expect(sizes).toEqual([[64], [4, 16], [16, 4], [64]]);
    expect(handedOn).toBe(0);
  });

  test("leave out the invocations that a stage has no butterfly for", () => {
    expect(loopsOf({ op: "fft", shape: [100] }).sizes).toEqual([[25], [4, 5], [20]]);
  });

  test("run across the columns first", () => {
    expect(loopsOf({ op: "fft", shape: [16, 8], axes: [0] }).sizes).toEqual([
      [8, 4],
      [8, 4],
    ]);
  });

  test("set a real transform's first and middle bins apart", () => {
    expect(loopsOf({ op: "rfft", shape: [128] }).digits.at(-1)).toEqual([{ size: 33, stride: 1, breaks: [1, 32] }]);
  });
});
