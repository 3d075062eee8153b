import { expect, test, vi } from "vitest";
import { load } from "../../runtime/index.ts";
import { testDevice } from "../support/device.ts";
import { firstDifference, ownDevice, POISON, poison, trackBuffers } from "../support/gpu.ts";
import { numbered, ramp, rowsProgram } from "./programs.ts";

const device = await testDevice("portable");

test("the batch comes from the array's length, and may be a view", async () => {
  using plan = await load(device, rowsProgram());
  for (const batch of [3, 1, 200, 3]) {
    const view = ramp(4 * batch + 2).subarray(1, -1);
    expect(await plan.run(view)).toEqual(numbered(view));
  }
});

test("shared memory can be uploaded", async () => {
  using plan = await load(device, rowsProgram());
  const values = new Float32Array(new SharedArrayBuffer(32)).fill(1);
  expect(await plan.run(values)).toEqual(numbered(values));
});

test("out is filled and returned, and its gaps are kept", async () => {
  using plan = await load(device, rowsProgram({ width: 2, outputStride: 3 }));
  const out = poison(6);
  expect(await plan.run(ramp(4, 1), { out })).toBe(out);
  expect([...out]).toEqual([1, 2, POISON, 4, 5, POISON]);
  expect(await plan.run(ramp(4, 1))).toEqual(Float32Array.of(1, 2, 0, 4, 5));
});

test("in place, the caller's array is left alone", async () => {
  using plan = await load(device, rowsProgram({ inPlace: true }));
  const values = ramp(12);
  expect(await plan.run(values)).toEqual(numbered(ramp(12)));
  expect(values).toEqual(ramp(12));
});

test("each of many runs in a loop gives its own result, also when the size changes", async () => {
  using plan = await load(device, rowsProgram());
  for (const [turn, length] of [8, 8, 8, 8, 8, 400, 8, 8, 8, 8, 8].entries())
    expect(await plan.run(ramp(length, turn))).toEqual(numbered(ramp(length, turn)));
});

test("a large array goes up through a buffer that is mapped again for the next, whatever its size", async () => {
  const own = await ownDevice();
  using plan = await load(own, rowsProgram({ width: 1024 }));
  await plan.run(ramp(1024 * 1200));
  const buffers = trackBuffers(own);
  const writes = vi.spyOn(own.queue, "writeBuffer");
  for (const [turn, rows] of [1200, 1200, 1200, 1200, 1100, 3, 1200].entries()) {
    const values = ramp(1024 * rows, turn);
    expect(firstDifference(await plan.run(values), numbered(values, 1024))).toBe(-1);
    if (turn === 3) expect([buffers.created, writes.mock.calls.length]).toEqual([0, 0]);
  }
});

test("a repeated run allocates nothing on the GPU", async () => {
  const own = await ownDevice();
  using plan = await load(own, rowsProgram());
  await plan.run(ramp(40));
  const buffers = trackBuffers(own);
  expect(await plan.run(ramp(40, 9))).toEqual(numbered(ramp(40, 9)));
  expect(buffers.created).toBe(0);
});

test("an array larger than a buffer is streamed through in pieces", async () => {
  const own = await ownDevice({ maxBufferSize: 2 ** 14, maxStorageBufferBindingSize: 2 ** 12 });
  using plan = await load(own, rowsProgram({ width: 7, outputStride: 9 }));
  const values = ramp(7 * 5000);
  const expected = poison(9 * 5000);
  const out = expected.slice();
  numbered(values, 7).forEach((value, index) => {
    expected[9 * Math.floor(index / 7) + (index % 7)] = value;
  });
  const progress: number[] = [];
  await plan.run(values, { out, onProgress: (done, entries) => progress.push(done / entries) });
  expect(firstDifference(out, expected)).toBe(-1);
  expect(progress.length).toBeGreaterThan(10);
  expect(progress.at(-1)).toBe(1);
});

test("1,000 overlapping runs each get their own answer, from a reused array, in bounded memory", async () => {
  const own = await ownDevice();
  const buffers = trackBuffers(own);
  const plan = await load(own, rowsProgram());
  const reused = new Float32Array(1024);
  const inputOf = (call: number) => ramp(4 * (1 + ((call * 37) % 256)), call);
  const results = await Promise.all(
    Array.from({ length: 1000 }, (_, call) => {
      reused.set(inputOf(call));
      return plan.run(reused.subarray(0, inputOf(call).length));
    }),
  );
  expect(
    results.findIndex((result, call) => firstDifference(result as Float32Array, numbered(inputOf(call))) >= 0),
  ).toBe(-1);
  expect(buffers.peakBytes).toBeLessThan(12 * reused.byteLength);
  plan.destroy();
  expect(buffers.live.size).toBe(0);
});
