import fc from "fast-check";
import { test } from "vitest";
import { OPS } from "../../compiler/descriptor/schema.ts";
import { expectRight } from "../support/check.ts";
import { Draws } from "../support/draws.ts";
import { randomCase } from "../support/random-case.ts";

test.each(OPS)("random descriptors of %s agree with the reference", async (op) => {
  const property = fc.asyncProperty(fc.gen(), async (generate) => {
    const draws = new Draws((min, max) => generate(fc.integer, { min, max }));
    const { descriptor, ...options } = randomCase(draws, 1000, [op]);
    await expectRight(descriptor, options);
  });
  await fc.assert(property, {
    seed: OPS.indexOf(op),
    numRuns: 2,
    unbiased: true,
    interruptAfterTimeLimit: 240_000,
    markInterruptAsFailure: true,
  });
});
