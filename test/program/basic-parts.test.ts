/** `plan()` compiles plain ops with only some parts of the compiler. One too few would show only there. */
import fc from "fast-check";
import { expect, test } from "vitest";
import { basicCompilerFor, isBasic } from "../../compiler/api/parts.ts";
import { parse } from "../../compiler/descriptor/parse.ts";
import { compile } from "../../compiler/index.ts";
import { Draws } from "../support/draws.ts";
import { randomCase } from "../support/random-case.ts";

test("the basic parts give the program that the whole compiler does", async () => {
  const property = fc.asyncProperty(fc.gen(), fc.constantFrom("nvidia", "generic"), async (generate, gpu) => {
    const descriptor = parse(randomCase(new Draws((min, max) => generate(fc.integer, { min, max })), 300).descriptor);
    fc.pre(isBasic(descriptor));
    const compileBasic = await basicCompilerFor(descriptor);
    expect(compileBasic({ targets: ["desktop"], families: [gpu], zeroing: "parallel" })).toEqual(
      compile(descriptor, { target: "desktop", gpu, zeroing: "parallel" }),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 30, unbiased: true });
});
