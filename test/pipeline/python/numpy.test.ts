import { describe, test } from "vitest";
import { hasScipy } from "../../support/python/python.ts";
import { randomPipeline } from "../../support/random-pipeline/generate.ts";
import { caseOf, expectNumpy } from "./harness.ts";
import { PROGRAMS } from "./programs.ts";

const RANDOM_PROGRAMS = 100;

describe.runIf(hasScipy())("a source gives what NumPy and SciPy give", () => {
  describe.each(Object.entries(PROGRAMS))("%s", (_, sources) => {
    test.each(sources)("%s", (source) => expectNumpy(caseOf(source)));
  });

  test.each(Array.from({ length: RANDOM_PROGRAMS }, (_, seed) => seed))("random program %i", (seed) =>
    expectNumpy(randomPipeline(seed)),
  );
});
