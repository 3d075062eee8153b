import { expect, test } from "vitest";
import { TARGETS } from "../../compiler/index.ts";
import { computationOf } from "../../compiler/pipeline/index.ts";
import { Planner } from "../../compiler/plan/planner.ts";
import { expectRight } from "../support/check.ts";
import { Draws } from "../support/draws.ts";
import { range, rowsOf } from "../support/lengths.ts";
import { relativeError } from "../support/numbers.ts";
import { planned } from "../support/plans.ts";

const draws = Draws.seeded(2);

test.each(range(1, 6).map(() => draws.integer(301, 16_384)))("length %i, beyond the sweep", (length) =>
  expectRight(rowsOf({ op: "fft" }, length)),
);

test.each([2 ** 21, 65_537])("the long length %i", (length) => expectRight({ op: "fft", shape: [length] }));

test("rows of 1,000,003, which take turns so that the tables stay cached", async () => {
  const descriptor = { op: "fft", shape: [2, 1_000_003], axes: [1] } as const;
  const planner = new Planner(computationOf(descriptor), TARGETS.desktop);
  expect(planner.best().passes[1].tactics.interleaveEntries).toBe(true);
  await expectRight(descriptor, { target: "desktop" });
});

test("2^24 points: an impulse at an odd place gives every root of unity", async () => {
  const [length, place] = [2 ** 24, 11_184_811];
  const impulse = new Float32Array(2 * length);
  impulse[2 * place] = 1;
  const angleOf = (index: number) => (-2 * Math.PI * (((index >> 1) * place) % length)) / length;
  const expected = new Float64Array(2 * length).map((_, index) => (index & 1 ? Math.sin : Math.cos)(angleOf(index)));
  const fft = await planned({ op: "fft", shape: [length] });
  expect(relativeError(await fft.run(impulse), expected)).toBeLessThan(3e-7);
});

test("one transform larger than one binding: 4096x8192 on default limits", async () => {
  const [height, width, row, column] = [4096, 8192, 3001, 5003];
  const impulse = new Float32Array(2 * height * width);
  impulse[2 * (row * width + column)] = 1;
  const spectrum = await (await planned({ op: "fft", shape: [height, width] }, "portable")).run(impulse);
  const angles = Float64Array.from({ length: width }, (_, turn) => (-2 * Math.PI * turn) / width);
  const [cosines, sines] = [angles.map(Math.cos), angles.map(Math.sin)];
  let squares = 0;
  for (let index = 0; index < height * width; index++) {
    const turn = (2 * row * Math.floor(index / width) + column * (index % width)) % width;
    squares += (spectrum[2 * index] - cosines[turn]) ** 2 + (spectrum[2 * index + 1] - sines[turn]) ** 2;
  }
  expect(Math.sqrt(squares / (height * width))).toBeLessThan(3e-7);
});

test.each([
  [[8, 8, 8, 8], 1],
  [[16, 16, 16], 1],
  [[64, 64], 1],
  [[128, 128, 128], 2],
  [[32, 32, 32, 32], 2],
  [[2 ** 20], 2],
])("%j takes %i dispatches on a desktop", async (shape, dispatches) => {
  expect(await expectRight({ op: "fft", shape })).toMatchObject({ dispatches });
});
