/** `plan()` links plain ops against a smaller library. A template missing there would show only as a broken shader. */
import fc from "fast-check";
import { expect, test } from "vitest";
import { TARGETS } from "../../compiler/descriptor/target.ts";
import { computationOf } from "../../compiler/pipeline/index.ts";
import { Planner } from "../../compiler/plan/planner.ts";
import { writeVariant } from "../../compiler/program/variant.ts";
import { SINGLE_LIBRARY } from "../../templates/index.ts";
import { BASIC_LIBRARY } from "../../templates/library.ts";
import { Draws } from "../support/draws.ts";
import { randomCase } from "../support/random-case.ts";

test("the basic library holds all that plain ops call in f32 and f16", () => {
  const property = fc.property(fc.gen(), (generate) => {
    const { descriptor } = randomCase(new Draws((min, max) => generate(fc.integer, { min, max })), 300);
    fc.pre(descriptor.precision !== "f64" && !descriptor.load && !descriptor.product && !descriptor.store);
    const computation = computationOf(descriptor);
    const recipe = new Planner(computation, TARGETS.desktop).best();
    const [basic, whole] = [BASIC_LIBRARY, SINGLE_LIBRARY].map(
      (library) => writeVariant(computation, recipe, TARGETS.desktop, { library }).variant,
    );
    expect(basic).toEqual(whole);
  });
  fc.assert(property, { seed: 1, numRuns: 30, unbiased: true });
});
