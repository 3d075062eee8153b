import { expect, test, vi } from "vitest";
import { DeviceError, load } from "../../runtime/index.ts";
import { bufferOf, ownDevice, play, trackBuffers } from "../support/gpu.ts";
import { numbered, ramp, rowsProgram } from "./programs.ts";

function brokenProgram() {
  const program = rowsProgram();
  program.variants[0].dispatches[1].code += "nonsense";
  program.variants[0].buffers.push({ kind: "state", bytes: 64 });
  return program;
}

/** Until the result is called, new buffers are invalid and the innermost scope reports that memory ran out. */
function exhaustMemory(device: GPUDevice): () => void {
  const create = device.createBuffer.bind(device);
  const pop = device.popErrorScope.bind(device);
  let failed = false;
  const spies = [
    vi.spyOn(device, "createBuffer").mockImplementation((descriptor) => {
      failed = true;
      return create({ ...descriptor, usage: 0 });
    }),
    vi.spyOn(device, "popErrorScope").mockImplementation(() => {
      const popped = pop();
      if (!failed) return popped;
      failed = false;
      return popped.then(() => new GPUOutOfMemoryError("No memory is left."));
    }),
  ];
  return () => {
    for (const spy of spies) spy.mockRestore();
  };
}

test("a failed pipeline rejects with the compiler's message, and leaks nothing", async () => {
  const device = await ownDevice();
  const buffers = trackBuffers(device);
  await expect(load(device, brokenProgram())).rejects.toThrow(/"store" did not compile.*nonsense/s);
  expect(buffers).toMatchObject({ created: 1, live: new Set() });
});

test("running out of memory rejects, and the plan works once there is memory again", async () => {
  const device = await ownDevice();
  using plan = await load(device, rowsProgram());
  const options = { input: bufferOf(device, ramp(8)), output: bufferOf(device, ramp(8)), batch: 2 };
  const relieve = exhaustMemory(device);
  await expect(plan.run(ramp(8))).rejects.toThrow(/out of memory/);
  await expect(plan.bind(options).ready).rejects.toThrow(/out of memory/);
  relieve();
  await plan.bind(options).ready;
  expect(await plan.run(ramp(8))).toEqual(numbered(ramp(8)));
});

test("a dropped submission rejects rather than returning the last result", async () => {
  const device = await ownDevice();
  const buffers = trackBuffers(device);
  using plan = await load(device, rowsProgram());
  await plan.run(ramp(8));
  [...buffers.live].find(({ usage }) => usage & GPUBufferUsage.UNIFORM)?.destroy();
  await expect(plan.run(ramp(8, 50))).rejects.toThrow(DeviceError);
  expect(await plan.run(ramp(8, 50))).toEqual(numbered(ramp(8, 50)));
});

test("losing the device rejects every run in flight or waiting, and all that follows", async () => {
  const device = await ownDevice();
  using plan = await load(device, rowsProgram());
  const options = { input: bufferOf(device, ramp(8)), output: bufferOf(device, ramp(8)), batch: 2 };
  const bound = plan.bind(options);
  const runs = Promise.allSettled(Array.from({ length: 20 }, () => plan.run(ramp(4000))));
  device.destroy();
  const loss = expect.objectContaining({ code: "DEVICE", message: expect.stringMatching(/lost/) });
  expect(await runs).toEqual(Array(20).fill({ status: "rejected", reason: loss }));
  await device.lost;
  expect(() => play(device, bound)).toThrow(loss);
  expect(() => plan.bind(options)).toThrow(loss);
  await expect(load(device, rowsProgram({ width: 5 }))).rejects.toThrow(loss);
});

test("a device that was lost before the first plan is refused", async () => {
  const device = await ownDevice();
  device.destroy();
  await expect(load(device, rowsProgram())).rejects.toThrow(/lost/);
});

test("the user's error scope keeps their error, and sees none of ours", async () => {
  const device = await ownDevice();
  const uncaptured = vi.fn();
  device.addEventListener("uncapturederror", uncaptured);
  using plan = await load(device, rowsProgram());
  const input = bufferOf(device, ramp(8));
  const output = bufferOf(device, ramp(8));
  input.destroy();

  device.pushErrorScope("validation");
  await expect(load(device, brokenProgram())).rejects.toThrow(DeviceError);
  await expect(plan.bind({ input, output, batch: 2 }).ready).rejects.toThrow(DeviceError);
  const running = plan.run(ramp(8));
  device.createBuffer({ label: "the user's mistake", size: 4, usage: 0 });
  expect(await running).toEqual(numbered(ramp(8)));
  expect((await device.popErrorScope())?.message).toMatch(/the user's mistake/);
  await expect(device.popErrorScope()).rejects.toThrow();
  expect(uncaptured).not.toHaveBeenCalled();
});

test("pipelines are compiled side by side, and kept only for a while", async () => {
  const device = await ownDevice();
  const compile = vi.spyOn(device, "createComputePipelineAsync");
  const loading = load(device, rowsProgram());
  expect(compile).toHaveBeenCalledTimes(2);
  await Promise.all([loading, load(device, rowsProgram())]);
  expect(compile).toHaveBeenCalledTimes(2);

  const crowd = rowsProgram();
  const [first] = crowd.variants[0].dispatches;
  crowd.variants[0].dispatches = Array.from({ length: 128 }, (_, n) => ({ ...first, code: `${first.code} // ${n}` }));
  await load(device, crowd);
  compile.mockClear();
  await load(device, rowsProgram());
  expect(compile).toHaveBeenCalledTimes(2);
});
