/** A software adapter's timings mean nothing, so these tests decide themselves what each program takes. */
import { afterEach, expect, test, vi } from "vitest";
import { plan, verify } from "../../compiler/api/index.ts";
import * as timing from "../../compiler/api/timing.ts";
import { agree, fingerprintOf } from "../../compiler/api/tune/fingerprint.ts";
import { clearWinner } from "../../compiler/api/tune/index.ts";
import { Search } from "../../compiler/api/tune/search.ts";
import { testDevice } from "../support/device.ts";
import { error } from "../support/errors.ts";
import { ownDevice } from "../support/gpu.ts";

const ROWS = { op: "fft", shape: [null, 12] } as const;
/** `offerOnly` ends each search, and no test is given time enough to use this budget up. */
const tune = { seconds: 3600, batch: 7 };
const device = await testDevice("portable");
const usual = await plan(device, ROWS);
const codeOf = ({ variant }) => variant.dispatches[0].code;

afterEach(() => vi.restoreAllMocks());

function offerOnly(count) {
  const { next } = Search.prototype;
  vi.spyOn(Search.prototype, "next")
    .mockImplementationOnce(function () {
      return next.call(this, count);
    })
    .mockReturnValue([]);
}

function rivalsTake(microseconds) {
  offerOnly(3);
  return vi
    .spyOn(timing, "timeBinding")
    .mockImplementation(async (_, bound) => (codeOf(bound.plan) === codeOf(usual) ? 100 : microseconds));
}

test("a faster plan is kept, and its stored tuning gives it again without a search", async () => {
  const timed = rivalsTake(50);
  using fft = await plan(device, ROWS, { tune });
  expect(codeOf(fft)).not.toBe(codeOf(usual));
  expect(await verify(fft)).toMatchObject({ passed: true });
  const tuning = JSON.parse(JSON.stringify(fft.tuning));
  expect(tuning.entries).toMatchObject([{ measured: { microseconds: 50, defaultMicroseconds: 100 } }]);
  timed.mockClear();
  for (const options of [{ tuning }, { tuning, tune }]) {
    using again = await plan(device, ROWS, options);
    expect(codeOf(again)).toBe(codeOf(fft));
  }
  expect(timed).not.toHaveBeenCalled();

  // On another adapter the search runs again, and there the default wins.
  vi.restoreAllMocks();
  rivalsTake(101);
  tuning.entries[0].measured.adapter = "another";
  using moved = await plan(device, ROWS, { tuning, tune });
  expect(codeOf(moved)).toBe(codeOf(usual));
  expect(moved.tuning.entries).toMatchObject([{ measured: { microseconds: 100 } }]);
});

test("a faster plan that the driver gets wrong is dropped", async () => {
  const faulty = await ownDevice();
  (await plan(faulty, ROWS, { target: "portable" })).destroy();
  const create = faulty.createShaderModule.bind(faulty);
  vi.spyOn(faulty, "createShaderModule").mockImplementation(({ code }) =>
    create({ code: code.replace(/(fft_output\[\w+\] = )/, "$11.001 * ") }),
  );
  rivalsTake(50);
  using fft = await plan(faulty, ROWS, { tune, target: "portable" });
  expect([codeOf(fft), fft.tuning.entries]).toEqual([codeOf(usual), []]);
});

test("the default plan comes when the time is up, even if the GPU never answers", async () => {
  vi.spyOn(timing, "timeBinding").mockReturnValue(new Promise(() => {}));
  using fft = await plan(device, ROWS, { tune: { ...tune, seconds: 0.3 } });
  expect(fft.tuning).toEqual({ format: 2, entries: [] });
  expect(await verify(fft)).toMatchObject({ passed: true });
});

test("a pipeline is tuned on a device without timestamps", async () => {
  const plain = await ownDevice();
  Object.defineProperty(plain, "features", { value: new Set() });
  offerOnly(2);
  const inputs = { x: { shape: [null, 12] }, gain: { shape: [7], constant: true } };
  const pipeline = { op: "pipeline", source: "y = abs(rfft(log(x)) * gain)", inputs, outputs: { y: {} } };
  using fft = await plan(plain, pipeline, { tune: { ...tune, batch: 2000 } });
  const [{ measured }] = fft.tuning.entries;
  expect(measured.microseconds).toBeGreaterThan(0);
  expect(measured.microseconds).toBeLessThanOrEqual(measured.defaultMicroseconds);
  expect(await verify(fft)).toMatchObject({ passed: true });
});

test.each([
  [{ op: "fft", shape: [3000, 12], axes: [1] }, { norm: "ortho" }],
  [{ op: "irfft", shape: [9, 7], axes: [1], s: [12], output: { type: "i16" } }, { output: { type: "u16" } }],
  [{ op: "convolve", shape: [2, 12], axes: [1], mode: "stream", kernelShape: [1, 20] }, { kernelShape: [1, 21] }],
])("other plans of $op agree, and those of another transform do not", async (descriptor, change) => {
  const print = async (given, options) => {
    using fft = await plan(device, given, options);
    return [fft, await fingerprintOf(fft, {})];
  };
  const [standard, expected] = await print(descriptor);
  const target = { ...standard.variant.limits, maxComputeInvocationsPerWorkgroup: 2 };
  expect(agree(standard, (await print(descriptor, { target }))[1], expected)).toBe(true);
  expect(agree(standard, (await print({ ...descriptor, ...change }))[1], expected)).toBe(false);
});

test("a rival must be faster in every turn, and by more than noise", () => {
  const ofDefault = [100, 100, 130];
  const [erratic, level, faster, fastest] = [
    [50, 101, 50],
    [99.9, 99.9, 129],
    [95, 95, 120],
    [90, 90, 125],
  ];
  expect(clearWinner(ofDefault, [erratic, level])).toBe(-1);
  expect(clearWinner(ofDefault, [erratic, faster, fastest])).toBe(2);
});

test.each([
  [{ tune: {} }, /tune.seconds` is missing/],
  [{ tune: { seconds: 0 } }, /above 0/],
  [{ tune: { seconds: 1, bacth: 2 } }, /Did you mean `tune.batch`/],
  [{ tune, target: ["portable", "compat"] }, /one target/],
  [{ tune, target: "desktop" }, /exceeds this device's limits/],
])("%j is refused", async (options, message) => {
  await expect(plan(device, ROWS, options)).rejects.toThrow(error("DESCRIPTOR", message));
});

test("a bad size is refused however short the time", async () => {
  for (const size of [{ batch: -1 }, { length: 5 }])
    await expect(plan(device, ROWS, { tune: { seconds: 1e-6, ...size } })).rejects.toThrow(error("BINDING", /./));
});
