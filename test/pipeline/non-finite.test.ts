import { describe, expect, test } from "vitest";
import { evaluate } from "../../compiler/api/index.ts";
import { testDevice } from "../support/device.ts";

const x = [1.5, Number.NaN, Infinity, -Infinity, 0, -2];

/** JavaScript's arithmetic is IEEE 754, as NumPy's is. */
const CASES: [source: string, ofElement: (x: number) => number][] = [
  ["x * 0", (x) => x * 0],
  ["x - x", (x) => x - x],
  ["2 * x - x", (x) => 2 * x - x],
  ["x * zeros_like(x) + 1", (x) => x * 0 + 1],
  ["stack([x, -x]).sum(0)", (x) => x - x],
  ["(x * 0j).imag", (x) => x * 0],
  ["((1 + 1j * x) * 0).real", (x) => x * 0],
  ["(x > 0) * 0.0 * inf", () => Number.NaN],
  ["(x @ zeros((6, 6)))", () => Number.NaN],
];

describe.each(["cpu", "gpu"])("on the %s, no simplification loses a NaN", (where) => {
  test.each(["f32", "f64"])("in %s", { timeout: 60_000 }, async (precision) => {
    const device = where === "cpu" ? where : await testDevice();
    const results = await evaluate(CASES.map(([source]) => source).join(", "), { x }, { device, precision });
    // Adding 0 drops the sign of a zero.
    for (const [place, [source, ofElement]] of CASES.entries())
      expect(
        [...results[place].data].map((value) => value + 0),
        source,
      ).toEqual(x.map((value) => ofElement(value) + 0));
  });
});
