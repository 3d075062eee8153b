/** A call sees its inputs as they were when it was made, and fails if work that it depends on did. */
import { expect, test, vi } from "vitest";
import { COPY_DST, UNIFORM, upload } from "../../runtime/device/gpu.ts";
import { load } from "../../runtime/index.ts";
import { error } from "../support/errors.ts";
import { bufferOf, firstDifference, floatsOf, ownDevice, play, poison, trackBuffers } from "../support/gpu.ts";
import { planned, textureOf } from "../support/plans.ts";
import { numbered, ramp, rowsProgram } from "./programs.ts";

const TURNS = [1, 2, 3, 4, 5];
const firsts = async (runs) => (await Promise.all(runs)).map((result) => Math.round(result[0]));
const scaler = () => planned({ op: "convolve", shape: [2], kernelShape: [1] });
const ONES = Float32Array.of(1, 1);

function destroyedBuffer(device) {
  const buffer = bufferOf(device, ONES);
  buffer.destroy();
  return buffer;
}

test("each run reads a texture as it was at the call", async () => {
  const fft = await planned({ op: "rfft", shape: [2], input: { texture: { format: "r32float" } } });
  const texture = textureOf(fft.device, "r32float", [2, 1]);
  const runs = TURNS.map((turn) => {
    fft.device.queue.writeTexture({ texture }, Float32Array.of(turn, 0), {}, [2, 1]);
    return fft.run(texture);
  });
  texture.destroy();
  expect(await firsts(runs)).toEqual(TURNS);
});

test("each run reads a hook's uniform as it was at the call, and keeps no buffer for that", async () => {
  const load = `@group(1) @binding(0) var<uniform> gain: f32;
    fn load(value: Real, at: array<u32, 1>) -> Real { return value * gain; }`;
  const fft = await planned({ op: "rfft", shape: [2], load });
  const gain = bufferOf(fft.device, ONES, UNIFORM | COPY_DST);
  const burst = () =>
    TURNS.map((turn) => {
      upload(fft.device, gain, Float32Array.of(turn));
      return fft.run(Float32Array.of(1, 0), { resources: { gain } });
    });
  const buffers = trackBuffers(fft.device);
  expect(await firsts(burst())).toEqual(TURNS);
  const kept = buffers.live.size;
  await firsts(burst());
  expect(buffers.live.size).toBe(kept);
  vi.restoreAllMocks();
});

test("each setKernel reads its buffer as it was at the call, after the runs before it", async () => {
  const filter = await scaler();
  const kernel = bufferOf(filter.device, ONES);
  const runs = TURNS.flatMap((turn) => {
    upload(filter.device, kernel, Float32Array.of(turn));
    filter.setKernel(kernel);
    return [filter.run(ONES), filter.run(ONES), filter.run(ONES)];
  });
  expect(await firsts(runs)).toEqual(TURNS.flatMap((turn) => [turn, turn, turn]));
});

test("recorded commands come after the calls that were made before them", async () => {
  const filter = await scaler();
  const { device } = filter;
  const output = bufferOf(device, poison(2));
  const bound = filter.bind({ input: bufferOf(device, ONES), output });
  const update = filter.bindKernel({ kernel: bufferOf(device, Float32Array.of(9)) });
  const settings = TURNS.map((turn) => filter.setKernel(Float32Array.of(turn)));
  play(device, bound);
  const runs = TURNS.map(() => filter.run(ONES));
  play(device, update);
  expect(await firsts([floatsOf(device, output), ...runs, filter.run(ONES)])).toEqual([5, 5, 5, 5, 5, 5, 9]);
  await Promise.all(settings);
});

test("an input of many pieces may be changed at once, however large", async () => {
  using plan = await load(await ownDevice({ maxBufferSize: 2 ** 24 }), rowsProgram({ width: 4096 }));
  const values = new Float32Array(2 ** 24 + 4096).fill(1);
  const running = plan.run(values);
  values.fill(0);
  const result = await running;
  expect([result[0], result.at(-1)]).toEqual([1, 1 + 4096]);
});

test("waiting pieces are uploaded from the right place of their copy", async () => {
  using plan = await load(await ownDevice({ maxBufferSize: 2 ** 12 }), rowsProgram({ width: 7 }));
  const values = ramp(7 * 1000);
  await plan.run(values, { out: values });
  expect(firstDifference(values, numbered(ramp(7 * 1000), 7))).toBe(-1);
});

test.each([
  ["a first", false, destroyedBuffer],
  ["a later", true, destroyedBuffer],
  ["a refused", true, () => new Float32Array(3)],
])("runs reject after %s setKernel fails, until one succeeds", async (_, hadKernel, badKernel) => {
  const filter = await scaler();
  if (hadKernel) await filter.setKernel(Float32Array.of(2));
  const [setting, running] = await Promise.allSettled([filter.setKernel(badKernel(filter.device)), filter.run(ONES)]);
  expect(running).toEqual({ status: "rejected", reason: error("STATE", /setKernel again/) });
  expect(running.reason.cause).toBe(setting.reason);
  await expect(filter.run(ONES)).rejects.toThrow(error("STATE", /setKernel again/));
  expect(filter.kernel).toBeUndefined();
  await filter.setKernel(Float32Array.of(3));
  expect(await firsts([filter.run(ONES)])).toEqual([3]);
});

async function delayLine() {
  const stream = await planned({ op: "convolve", shape: [2], kernelShape: [3], mode: "stream" });
  await stream.setKernel(Float32Array.of(0, 0, 1));
  await stream.run(Float32Array.of(7, 7));
  return stream;
}

test("after a stream's block is dropped, later blocks reject until reset", async () => {
  const stream = await delayLine();
  const { queue } = stream.device;
  const submit = queue.submit.bind(queue);
  // WebGPU refuses a command buffer that is submitted twice.
  const spy = vi.spyOn(queue, "submit").mockImplementationOnce(([commands]) => submit([commands, commands]));
  const blocks = await Promise.allSettled(TURNS.map(() => stream.run(ONES)));
  spy.mockRestore();
  expect(blocks.map(({ reason }) => reason?.code)).toEqual(["DEVICE", "STATE", "STATE", "STATE", "STATE"]);
  await expect(stream.run(ONES)).rejects.toThrow(error("STATE", /reset\(\)/));
  stream.reset();
  expect(await firsts([stream.run(ONES), stream.run(ONES)]).then((values) => values.map(Math.abs))).toEqual([0, 1]);
});

test("a refused block fails those passed along with it, and leaves the history as it was", async () => {
  const stream = await delayLine();
  const blocks = await Promise.allSettled([stream.run(new Float32Array(3)), stream.run(ONES)]);
  expect(blocks.map(({ reason }) => reason?.code)).toEqual(["DATA", "STATE"]);
  expect(await firsts([stream.run(ONES)])).toEqual([7]);
});
