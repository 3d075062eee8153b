/** `npm run sweep -- --device cpu` does the same for thousands of cases. */
import { expect, test } from "vitest";
import { OPS } from "../../compiler/descriptor/schema.ts";
import { expectRight } from "../support/check.ts";
import { Draws } from "../support/draws.ts";
import { range, rowsOf } from "../support/lengths.ts";
import { onCpu, randomCase } from "../support/random-case.ts";

test.each(OPS)("on the CPU, random descriptors of %s agree with the reference", async (op) => {
  for (const seed of range(1, 3)) {
    const { descriptor, ...options } = onCpu(randomCase(Draws.seeded(100 * OPS.indexOf(op) + seed), 2000, [op]));
    await expectRight(descriptor, options);
  }
});

test.each([
  [1024, 1e-15],
  [1000, 1e-15],
  [1009, 2e-15],
  [263, 2e-15],
  [2 ** 16, 1e-15],
])("on the CPU, %i points in f64 are within %f", async (length, bound) => {
  const { tolerance } = await expectRight(rowsOf({ op: "fft", precision: "f64" }, length), { device: "cpu" });
  expect(tolerance).toBe(bound);
});
