import { test } from "vitest";
import { expectRight } from "../../support/check.ts";
import { Draws } from "../../support/draws.ts";
import { range, rowsOf } from "../../support/lengths.ts";

const draws = Draws.seeded(2);

// `npm run sweep` takes every length.
test.each([...range(1, 17), ...range(1, 8).map(() => draws.integer(18, 300))])("length %i", async (length) => {
  await expectRight(rowsOf({ op: length % 3 ? "fft" : "ifft" }, length));
});

test.each([1, 12, 13, 17, 31, 37])("length %i in f64", (length) =>
  expectRight(rowsOf({ op: "fft", precision: "f64" }, length)),
);

test.each([1, 15, 256])("length %i in f16", (length) => expectRight(rowsOf({ op: "fft", precision: "f16" }, length)));

test.each(["portable", "compat"] as const)("a device with %s limits", async (target) => {
  for (const shape of [[4096], [48_000]]) await expectRight({ op: "fft", shape }, { target });
});
