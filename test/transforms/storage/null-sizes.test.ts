/** What is planned for a null size must be right at every size that `bind` accepts. */
import { expect, test } from "vitest";
import { resolve } from "../../../compiler/descriptor/resolve.ts";
import type { Descriptor } from "../../../compiler/descriptor/schema.ts";
import { evaluate } from "../../../runtime/size.ts";
import { expectRight } from "../../support/check.ts";
import { Draws } from "../../support/draws.ts";
import { planned } from "../../support/plans.ts";

test.each([14, 110, 4000])("an STFT in place with a null time axis is right at length %i", (length) =>
  expectRight(
    { op: "stft", shape: [200, null], frame: 14, hop: 16, center: false, inPlace: true },
    { length, chunked: true },
  ),
);

const POWERS = { op: "stft", frame: 16, hop: 10, inPlace: true, output: { value: "power" } } as const;

test("in place, a null batch is refused at a length where one entry's output reaches the next", async () => {
  const stft = await planned({ ...POWERS, shape: [null, null] });
  expect(() => stft.sizes({ batch: 1_300_000, length: 20 })).toThrow(/length is 20/);
  await expectRight({ ...POWERS, shape: [null, null] }, { batch: 9, length: 90, chunked: true });
});

test("in place, a fixed batch is right at a length where one entry's output reaches the next", () =>
  expectRight({ ...POWERS, shape: [9, null] }, { length: 20, chunked: true }));

test("in place, every length that a null batch accepts keeps its entries apart", () => {
  const draws = Draws.seeded(3);
  for (let count = 0; count < 200; count++) {
    const frame = draws.integer(2, 30);
    const bins = (frame >> 1) + 1;
    const descriptor: Descriptor = {
      ...POWERS,
      shape: [null, null],
      frame,
      hop: bins + draws.integer(1, 9),
      center: draws.oneIn(2),
      output: { value: "power", offset: draws.integer(0, 9) },
    };
    const { output, parameters } = resolve(descriptor);
    const [least] = parameters.length as number[];
    const lengths = Array.from({ length: 200 }, (_, step) => least + step);
    const overrun = lengths.find((length) => output.offset + evaluate(output.strides[0], { length }) > length);
    expect(overrun, JSON.stringify(descriptor)).toBeUndefined();
  }
});

test("interleaved entries are transformed in place at the largest batch that their strides allow", () => {
  const layout = { strides: [1, 5000] };
  return expectRight(
    { op: "fft", shape: [null, 4], inPlace: true, input: layout, output: layout },
    { batch: 5000, chunked: true },
  );
});
