/** A tuning, or a refitted cost model, may choose any of these. */
import { expect, test } from "vitest";
import { insistOn } from "../../support/algorithm.ts";
import { expectRight } from "../../support/check.ts";

test.each([
  [/Rader 97/, 97, 1],
  [/Rader 67/, 3 * 67, 1],
  [/Rader 67/, 3 * 67, 2],
  [/Rader 12289/, 12289, 3],
  [/Bluestein 97/, 97, 1],
  [/Bluestein 67/, 3 * 67, 1],
  [/Bluestein 67/, 3 * 67, 2],
  [/Bluestein 8179/, 8179, 3],
])("%s, for a length of %i in %i passes", async (algorithm, length, dispatches) => {
  const descriptor = { op: "fft", shape: [3, length], axes: [1] } as const;
  const tuning = insistOn(algorithm, dispatches, descriptor, "compat");
  expect(await expectRight(descriptor, { target: "portable", tuning })).toMatchObject({ dispatches });
});
