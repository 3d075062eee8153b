import { expect, test } from "vitest";
import type { Descriptor } from "../../../compiler/descriptor/schema.ts";
import { expectRight } from "../../support/check.ts";
import { Draws } from "../../support/draws.ts";
import { REAL_KINDS, rowsOf, TRIGONOMETRIC_KINDS } from "../../support/lengths.ts";

const draws = Draws.seeded(5);

// `npm run sweep` takes every length to 512.
const cases = REAL_KINDS.flatMap((kind) => {
  const lengths = [2 * draws.size(32), 2 * draws.size(16) - 1];
  return lengths.map((length) => [kind, length] as const);
});

test.each(cases)("%j of length %i", (kind, length) => expectRight(rowsOf(kind, length)));

test.each(TRIGONOMETRIC_KINDS.filter(({ op }) => op.startsWith("i")))("%j in two dimensions, orthogonal", (kind) =>
  expectRight({ ...kind, shape: [6, 9], norm: "ortho" }),
);

test.each([
  { op: "rfft", shape: [7, 400], axes: [1] },
  { op: "rfft", shape: [7, 1001], axes: [1] },
  { op: "dct", shape: [7, 8, 8], axes: [1, 2] },
] as const)("%j takes one dispatch", async (descriptor) => {
  expect(await expectRight(descriptor)).toMatchObject({ dispatches: 1 });
});

test.each([
  { op: "rfft", shape: [10, 3, 7], axes: [2, 0] },
  { op: "rfft", shape: [4, 1] },
  { op: "irfft", shape: [6, 5], s: [7, 13], norm: "forward" },
  { op: "rfft", shape: [12, 10], inPlace: true, precision: "f64" },
  { op: "irfft", shape: [5, 8], s: [5, 15], precision: "f16" },
] as const)("%j", (descriptor) => expectRight(descriptor));

test.each<Descriptor>([
  { op: "dct", type: 1, shape: [9], orthogonalize: true },
  { op: "idst", shape: [9], orthogonalize: true, norm: "forward" },
  { op: "dct", shape: [9], orthogonalize: false, norm: "ortho" },
])("orthogonalize is independent of norm: %j", (descriptor) => expectRight(descriptor));
