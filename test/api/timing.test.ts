import { expect, test, vi } from "vitest";
import { plan, timePlan } from "../../compiler/api/index.ts";
import { timeCopy, timeWork } from "../../compiler/api/timing.ts";
import { ownDevice } from "../support/gpu.ts";

const QUICKLY = { warmupMs: 0, rounds: 3 };
const isRealTime = (time) => Number.isFinite(time) && time > 0;

/** A device that offers timestamps and leaves them zero. */
async function deviceWithoutTimestamps() {
  const device = await ownDevice();
  const create = device.createCommandEncoder.bind(device);
  vi.spyOn(device, "createCommandEncoder").mockImplementation(() =>
    Object.defineProperty(create(), "resolveQuerySet", { value() {} }),
  );
  return device;
}

test("a plan gets real times where timestamps read zero, and keeps its kernel", async () => {
  using filter = await plan(await deviceWithoutTimestamps(), { op: "convolve", shape: [2], kernelShape: [1] });
  await filter.setKernel(Float32Array.of(3));
  const { microseconds, copyMicroseconds, copies, gigabytesPerSecond } = await timePlan(filter);
  expect([microseconds, copyMicroseconds, copies, gigabytesPerSecond].filter(isRealTime)).toHaveLength(4);
  expect((await filter.run(Float32Array.of(1, 1)))[0]).toBeCloseTo(3);
});

test("the shortest work has a real time", async () => {
  const device = await deviceWithoutTimestamps();
  expect(await timeCopy(device, 4, QUICKLY)).toSatisfy(isRealTime);
  expect(await timeWork(device, () => {}, QUICKLY)).toSatisfy(isRealTime);
});
