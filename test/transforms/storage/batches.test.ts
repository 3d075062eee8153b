import { expect, test } from "vitest";
import type { Descriptor } from "../../../compiler/descriptor/schema.ts";
import type { Plan } from "../../../runtime/index.ts";
import { evaluate } from "../../../runtime/size.ts";
import { expectRight } from "../../support/check.ts";
import { firstDifference } from "../../support/gpu.ts";
import { noise } from "../../support/numbers.ts";
import { planned } from "../../support/plans.ts";

test.each([1, 2, 63, 65, 1001])("a batch of %i, given at bind", (batch) =>
  expectRight({ op: "fft", shape: [null, 12] }, { batch }),
);

test("more than 65,535 workgroups", async () => {
  const descriptor = { op: "fft", shape: [null, 2], axes: [1], precision: "f16" } as const;
  const { variant } = await planned(descriptor, "compat");
  const workgroups = (batch: number) => evaluate(variant.dispatches[0].workgroups, { batch, entries: batch });
  let batch = 65_537;
  while (workgroups(batch) <= 65_535) batch = 2 * batch + 1;
  await expectRight(descriptor, { target: "compat", batch, sample: 9 });
});

test("a batch larger than one binding", () =>
  expectRight({ op: "fft", shape: [null, 1000] }, { target: "portable", batch: 17_001, inputOffset: 3, sample: 40 }));

test.each<Descriptor>([
  { op: "rfft", shape: [18, 251, 256], axes: [2] },
  { op: "rfft", shape: [20, 15], axes: [1] },
  { op: "irfft", shape: [20, 8], s: [15] },
  { op: "dct", shape: [20, 37], axes: [1] },
  { op: "fft", shape: [20, 67], axes: [1] },
])("%j: a row of NaN and a huge row change no bit of the others", async (descriptor) => {
  const transform = (await planned(descriptor)) as Plan<Float32Array, Float32Array>;
  const rows = descriptor.shape.slice(0, -1).reduce((count: number, size) => count * (size as number), 1);
  const [inputRow, outputRow] = [transform.inputBytes / 4 / rows, transform.outputBytes / 4 / rows];
  const input = noise(rows * inputRow);
  const clean = await transform.run(input);
  input[4 * inputRow + 2] = Number.NaN;
  for (let index = 7 * inputRow; index < 8 * inputRow; index++) input[index] *= 1e20;
  const spoilt = await transform.run(input);
  expect(spoilt.subarray(4 * outputRow, 5 * outputRow).some(Number.isNaN)).toBe(true);
  for (const output of [clean, spoilt])
    for (const row of [4, 7]) output.fill(0, row * outputRow, (row + 1) * outputRow);
  expect(firstDifference(spoilt, clean)).toBe(-1);
});
