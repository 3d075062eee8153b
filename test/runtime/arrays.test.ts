/** The lengths of host arrays, and the gaps in them. */
import { expect, test } from "vitest";
import { seededRandom } from "../../compiler/reference/random.ts";
import { jobOf } from "../../runtime/binding/job.ts";
import { copyElements, hostLayoutOf } from "../../runtime/host/strided.ts";
import { error } from "../support/errors.ts";
import { POISON, poison } from "../support/gpu.ts";
import { planned } from "../support/plans.ts";
import { ramp, rowsProgram } from "./programs.ts";

test("in place, packed rows are not taken for padded ones", async () => {
  const rfft = await planned({ op: "rfft", shape: [null, 4], inPlace: true });
  for (const rows of [2, 3, 4, 5, 6]) {
    await expect(rfft.run(ramp(4 * rows, 1))).rejects.toThrow(error("DATA", /padded/));
  }
  const padded = Float32Array.of(1, 1, 1, 1, 0, 0, 2, 2, 2, 2, 0, 0);
  for (const input of [padded, padded.subarray(0, 10)]) {
    expect([...(await rfft.run(input))].map(Math.abs)).toEqual([4, 0, 0, 0, 0, 0, 8, 0, 0, 0, 0, 0]);
  }
});

test("in place, part of a row is refused", async () => {
  const fft = await planned({ op: "fft", shape: [null, 4], inPlace: true });
  await expect(fft.run(ramp(20))).rejects.toThrow(error("DATA", /input has length 20.* needs 16/));
  await expect(fft.run(ramp(16), { out: ramp(20) })).rejects.toThrow(error("DATA", /output has length 20/));
});

test("two plans fill alternate elements of one array at once", async () => {
  const lanes = [0, 1].map((offset) =>
    planned({ op: "dct", shape: [3, 1], axes: [1], output: { strides: [2, 1], offset } }),
  );
  const [even, odd] = await Promise.all(lanes);
  const out = poison(7);
  await Promise.all([even.run(ramp(3, 1), { out }), odd.run(ramp(3, 11), { out })]);
  expect([...out]).toEqual([2, 22, 4, 24, 6, 26, POISON]);
});

test("in place, gaps keep what out held, and are zero in a new array", async () => {
  const layout = { strides: [2, 1] };
  const dct = await planned({ op: "dct", shape: [3, 1], axes: [1], inPlace: true, input: layout, output: layout });
  expect([...(await dct.run(ramp(5, 1), { out: poison(5) }))]).toEqual([2, POISON, 6, POISON, 10]);
  expect([...(await dct.run(ramp(5, 1)))]).toEqual([2, 0, 6, 0, 10]);
});

test("exactly the elements of any layout that lie in a range are copied", () => {
  const random = seededRandom(1);
  const upTo = (most) => 1 + Math.floor(random() * most);
  for (let trial = 0; trial < 200; trial++) {
    const [shape, strides, offset] = [[], [], upTo(3) - 1];
    let [places, span] = [[offset], 1];
    for (const size of [upTo(trial % 2 ? 4 : 90), upTo(4), upTo(4)]) {
      const [stride, axis] = [span + upTo(2) - 1, upTo(shape.length + 1) - 1];
      shape.splice(axis, 0, size);
      strides.splice(axis, 0, stride);
      places = places.flatMap((place) => Array.from({ length: size }, (_, index) => place + index * stride));
      span += (size - 1) * stride;
    }
    const program = { ...rowsProgram(), entries: 1 };
    program.ports.output = { ...program.ports.output, shape, strides, offset, entrySpan: span };
    const job = jobOf({ program, variant: program.variants[0] }, { batch: 1 });
    const [from, to] = [upTo(span), upTo(span)].map((place) => offset + place).sort((a, b) => a - b);
    const [source, actual, expected] = [ramp(offset + span), poison(offset + span), poison(offset + span)];
    for (const place of places) if (place >= from && place < to) expected[place] = place;
    const layout = hostLayoutOf(program, job, job.operands[1]);
    copyElements(layout, [4 * from, 4 * to], source.slice(offset).buffer, 4 * offset, new Uint8Array(actual.buffer));
    expect(actual).toEqual(expected);
  }
});

test("planes must be two arrays under their two names", async () => {
  const fft = await planned({ op: "fft", shape: [2], input: { planar: true }, output: { planar: true } });
  const [re, im] = [ramp(2), ramp(2)];
  await expect(fft.run({ re, im, stride: 2 })).rejects.toThrow(/remove "stride"/);
  await expect(fft.run({ re, im }, { out: { re, im: re } })).rejects.toThrow(error("DATA", /one array/));
});
