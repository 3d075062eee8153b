import { describe, expect, test } from "vitest";
import { plan } from "../../../compiler/api/plan.ts";
import { verify } from "../../../compiler/api/verify/index.ts";
import { compile } from "../../../compiler/index.ts";
import { split } from "../../../compiler/ir/complex.ts";
import { constant, Graph } from "../../../compiler/ir/graph.ts";
import { FULL_ACCURACY } from "../../../compiler/kernel/full-accuracy.ts";
import { range } from "../../../compiler/math/number-theory.ts";
import { checkProgram } from "../../../compiler/program/check.ts";
import { extensionsOf } from "../../../compiler/program/extensions.ts";
import { doubleSupport } from "../../../compiler/wgsl/doubles.ts";
import { planGrid } from "../../../compiler/wgsl/printer/grid.ts";
import { chooseArithmetic } from "../../../runtime/device/arithmetic.ts";
import { allExtensions } from "../../../runtime/extensions/all.ts";
import { load } from "../../../runtime/load.ts";
import { extendedRoot } from "../../../runtime/tables/extended-roots.ts";
import { expectRight } from "../../support/check.ts";
import { hasSoftware, testDevice } from "../../support/device.ts";
import { elementHook } from "../../support/hooks.ts";
import { hasScipy, python } from "../../support/python/python.ts";
import { CRAMPED } from "../../support/random-pipeline/on-device.ts";
import { functionError } from "../../support/wgsl/function-host.ts";
import { checkKernelDoubles, checkPublicDoubles } from "../double-cases.ts";
import { NO_GUARDS, withGuards } from "../guards.ts";
import { checkDoubleMath, checkPublicMath } from "../math-cases.ts";
import { checkRange } from "../transforms.ts";
import { accuracyOf } from "./accuracy.ts";

const FULL = { precision: "f64", accuracy: "full" } as const;
const lavapipe = () => testDevice("own", "lavapipe");

test("only f64 has a choice of accuracy, and only full accuracy carries the limbs", () => {
  expect(() => compile({ op: "fft", shape: [8], accuracy: "full" })).toThrow(/`accuracy` needs `precision` "f64"/);
  const fast = compile({ op: "fft", shape: [64], precision: "f64" }, { target: "portable" });
  expect(JSON.stringify(fast)).not.toMatch(/grid|"limbs"/);
  expect(extensionsOf(fast)).toEqual(["doubles"]);
  const full = compile({ op: "fft", shape: [64], ...FULL }, { target: "portable" });
  expect(extensionsOf(full)).toEqual(["doubles", "limbs"]);
  expect(() => checkProgram(full)).not.toThrow();
});

test("every butterfly that the planner offers fits a grid, wherever its twiddles are", () => {
  for (const radix of [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 13, 17, 19])
    for (const transposed of [false, true])
      for (const isLoaded of [false, true]) {
        const graph = new Graph();
        const value = (name: string) => split(graph, graph.variable(name, "complex"));
        // No constant grows the bounds more than one near an eighth of a turn.
        const power = (leg: number) => (isLoaded ? value(`w${leg}`) : { re: constant(0.71), im: constant(0.7) });
        const legs = range(radix).map((leg) => value(`x${leg}`));
        const [{ re }] = FULL_ACCURACY.twiddledDft(graph, { radix, transposed }, power, legs);
        const { callee } = re.node.operands[0].operands[0].op;
        expect(planGrid(callee).bits, callee.name).toBeGreaterThan(16);
      }
});

describe.runIf(hasSoftware("lavapipe") && hasScipy())("against long doubles", () => {
  test("a root is right to 2^-60, and its head lies on the grid", async () => {
    const order = 2_000_006;
    const turns = Float64Array.from({ length: 500 }, (_, j) => ((j * 7919 ** 2) % order) - order / 2);
    const parts = Float64Array.from([...turns].flatMap((k) => extendedRoot(order, k).flat()));
    const source = `angle = -8 * np.arctan(np.longdouble(1)) * k / ${order}
got = parts.astype(np.longdouble).sum(2)
error = abs(got - np.stack([np.cos(angle), np.sin(angle)], 1)).max()`;
    const inputs = { k: { data: turns, shape: [-1] }, parts: { data: parts, shape: [-1, 2, 2] } };
    expect((await python(source, inputs, ["error"])).arrays.error.data[0]).toBeLessThan(2 ** -60);
    expect(parts.every((part, at) => at % 2 === 1 || Number.isInteger(part * 2 ** 16))).toBe(true);
  });

  // Below the stated bounds: one rounding to a double for each pass, and one more for a scale or for a filter.
  test.each([
    ["fft", [60], {}, 1],
    ["rfft", [28], {}, 1],
    ["ifft", [48], { target: CRAMPED }, 3],
    ["fft", [163], {}, 2],
    ["fft", [3], { arithmetic: "integer" }, 2],
  ] as const)("%s of %j with %j", async (op, shape, options, roundings) => {
    const { ours, arithmetic } = await accuracyOf(await lavapipe(), { op, shape: [...shape] }, options);
    expect(arithmetic).toBe("arithmetic" in options ? options.arithmetic : "limbs");
    expect(Math.max(...ours)).toBeLessThan(roundings * 2 ** -53);
  });
});

describe.runIf(hasSoftware("lavapipe"))("the limbs", () => {
  test("keep each row's range, and its NaN to itself", async () =>
    checkRange(await lavapipe(), "dct", [12], 1e-15, { accuracy: "full" }));
  test("serve f64Prelude", async () => checkPublicDoubles(await lavapipe(), "limbs", "full"));
  test("serve scaling, output values and pairs", async () => checkKernelDoubles(await lavapipe(), "limbs", "full"));
  test("serve the math functions", async () => checkDoubleMath(await lavapipe(), "limbs", "full"));

  test("serve hooks and a set-up", () =>
    expectRight({
      op: "convolve",
      shape: [8],
      mode: "circular",
      kernelShape: [8],
      load: elementHook("load", 1, false),
      ...FULL,
    }));

  test("serve a pipeline", async () => {
    const source = "y = abs(rfft(x * cos(arange(8)))) ** 2\nk = argmax(y, axis=1)";
    const job = {
      op: "pipeline",
      inputs: { x: { shape: [3, 8] } },
      source,
      outputs: { y: {}, k: {} },
      ...FULL,
    } as const;
    expect(await verify(await plan(await lavapipe(), job))).toMatchObject({ passed: true, tolerance: 1e-14 });
  });

  test("serve a generated function", async () =>
    expect(await functionError(await lavapipe(), [{ op: "fft", shape: [2, 3], ...FULL }])).toBeLessThan(1e-15));

  test("give way to the next arithmetic if their guards are removed", async () => {
    const program = compile({ op: "fft", shape: [4], ...FULL }, { target: "portable" });
    const doubles = withGuards(program.doubles, NO_GUARDS, "limbs");
    await expect(chooseArithmetic(await lavapipe(), doubles, "limbs")).rejects.toThrow(/had a relative error/);
    const made = await load(await lavapipe(), { ...program, doubles }, allExtensions);
    expect(made.arithmetic).toBe("integer");
    expect((await verify(made)).passed).toBe(true);
  });

  test("are tested more strictly than pairs can pass", async () => {
    const strict = { ...doubleSupport(), tolerance: doubleSupport("full").tolerance };
    strict.selfTest += "// Verdicts are cached by the text.";
    await expect(chooseArithmetic(await lavapipe(), strict, "fma")).rejects.toThrow(/above 1e-15/);
  });
});

test("sin, cos, exp, log and atan2 serve a user's kernel", async () => checkPublicMath(await testDevice(), "fast"));
