/** `npm run sweep -- --device cpu` does the same for thousands of cases. */
import { expect, test } from "vitest";
import { melFilterbank } from "../../compiler/api/arrays/mel.ts";
import { plan } from "../../compiler/api/plan.ts";
import { verify } from "../../compiler/api/verify/index.ts";
import { OPS } from "../../compiler/descriptor/schema.ts";
import { expectRight } from "../support/check.ts";
import { Draws } from "../support/draws.ts";
import { range, rowsOf } from "../support/lengths.ts";
import { onCpu, randomCase } from "../support/random-case.ts";

test.each(OPS)("on the CPU, random descriptors of %s agree with the reference", async (op) => {
  for (const seed of range(1, 3)) {
    const { descriptor, ...options } = onCpu(randomCase(Draws.seeded(100 * OPS.indexOf(op) + seed), 2000, [op]));
    await expectRight(descriptor, options);
  }
});

test.each([
  [1024, 1e-15],
  [1000, 1e-15],
  [1009, 2e-15],
  [263, 2e-15],
  [2 ** 16, 1e-15],
])("on the CPU, %i points in f64 are within %f", async (length, bound) => {
  const { tolerance } = await expectRight(rowsOf({ op: "fft", precision: "f64" }, length), { device: "cpu" });
  expect(tolerance).toBe(bound);
});

const BANK = melFilterbank({ sampleRate: 16000, frame: 400, bands: 40 });
const ofOne = (source: string, inputs: object) => ({ op: "pipeline", source, inputs, outputs: { y: {} } });

test.each([
  ["rows of a known length", { op: "convolve", shape: [9, 139], kernelShape: [3, 5], mode: "same" }, {}],
  [
    "rows of any length",
    { op: "convolve", shape: [null, null, 2], axes: [0, 1], kernelShape: [3, 3, 1], mode: "same", border: "reflect" },
    { height: 7, width: 301 },
  ],
  [
    "a hop that does not divide the frame",
    { op: "istft", shape: [null, 201], axes: [0], frame: 400, hop: 161 },
    { length: 9 },
  ],
  [
    "bands that reach the last bin",
    { op: "stft", shape: [2000], frame: 400, output: { value: "power", filterbank: BANK } },
    {},
  ],
  ["a long sum", ofOne("y = sum(x * x, axis=1)", { x: { shape: [3, 5003] } }), {}],
])("on the CPU, tiles are right with %s", async (_, descriptor, sizes) => {
  using planned = await plan("cpu", descriptor);
  expect(await verify(planned, sizes)).toMatchObject({ passed: true });
});

// Every plan before it was destroyed, so its constant lies at the end of the memory, where such a read would trap.
test("on the CPU, nothing is read for the lines that a last tile lacks", async () => {
  const source = "y = ifft(fft(sliding_window_view(x, 6, axis=1).reshape(-1, 5, 12, 6)) * w)";
  using planned = await plan("cpu", ofOne(source, { x: { shape: [5, 17] }, w: { shape: [5, 12, 6], constant: true } }));
  planned.setConstantsSync({ w: new Float32Array(360).fill(2) });
  const { y } = planned.runSync({ x: new Float32Array(85).fill(1) });
  expect([...y.data]).toEqual(Array.from({ length: 720 }, (_, at) => expect.closeTo(at % 2 ? 0 : 2)));
});
