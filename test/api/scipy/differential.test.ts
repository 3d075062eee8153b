/** Every one-line function and helper against the installed SciPy. */
import { describe, expect, test } from "vitest";
import * as fftgen from "../../../compiler/api/index.ts";
import * as errors from "../../../runtime/errors.ts";
import { hasScipy } from "../../support/python/python.ts";
import { ANSWERED, REFUSED } from "./cases.ts";
import { expectBothToRefuse, expectScipysAnswer, titleOf } from "./compare.ts";

/** The exports that work with plans and devices, and so have no counterpart. */
const NOT_IN_SCIPY = [
  "plan",
  "planSync",
  "evaluate",
  "verify",
  "timePlan",
  "readBuffer",
  "f64Prelude",
  "defaultDevice",
  ...Object.keys(errors),
];

test("every export has calls that are answered and calls that are refused", () => {
  const names = new Set(Object.keys(fftgen).filter((name) => !NOT_IN_SCIPY.includes(name)));
  expect(
    new Set(
      Object.values(ANSWERED)
        .flat()
        .map(({ name }) => name),
    ),
  ).toEqual(names);
  expect(new Set(REFUSED.map(({ name }) => name))).toEqual(names);
});

describe.runIf(hasScipy())("as in SciPy", () => {
  describe.each(Object.entries(ANSWERED))("%s", (_, calls) => {
    for (const call of calls) test(titleOf(call), () => expectScipysAnswer(call));
  });

  describe("refused", () => {
    for (const call of REFUSED) test(titleOf(call), () => expectBothToRefuse(call));
  });
});
