import { expect, test } from "vitest";
import type { Descriptor } from "../../compiler/descriptor/schema.ts";
import { compile } from "../../compiler/index.ts";
import { BindingError } from "../../runtime/errors.ts";
import { expectRight } from "../support/check.ts";
import { bufferOf, floatsOf } from "../support/gpu.ts";
import { elementHook } from "../support/hooks.ts";
import { expectedValues, noise, relativeError, tensor } from "../support/numbers.ts";
import { planned } from "../support/plans.ts";

const HOPS = 28;
const CUTS = [0, 1, 8, 10, 11, 12, 24, 27, HOPS];

/** Runs blocks of uneven lengths, and joins their results. */
async function inBlocks(stream, values: Float32Array) {
  const perHop = values.length / HOPS;
  const runs = CUTS.slice(1).map((end, block) => stream.run(values.subarray(CUTS[block] * perHop, end * perHop)));
  return Float32Array.from((await Promise.all(runs)).flatMap((block) => [...block]));
}

test.each([
  { framing: { frame: 25, hop: 10, fftLength: 32 }, latencies: [1, 12] },
  { framing: { frame: 32, hop: 8, center: false }, latencies: [3, 0] },
])(
  "blocks of any lengths give the frames of one run, and then the signal again: $framing",
  async ({ framing, latencies }) => {
    const [stft, istft] = await Promise.all([
      planned({ op: "stft", shape: [null], stream: true, ...framing }),
      planned({ op: "istft", shape: [null, 17], stream: true, ...framing }),
    ]);
    expect([stft.latency, istft.latency]).toEqual(latencies);
    for (const seed of [1, 2]) {
      const signal = noise(HOPS * framing.hop, seed);
      const frames = await inBlocks(stft, signal);
      const late = frames.subarray(2 * 17 * stft.latency);
      const whole = expectedValues(
        { op: "stft", pad: "constant", ...framing },
        tensor([signal.length], signal),
      ).complex;
      expect(relativeError(late, whole.slice(0, late.length))).toBeLessThan(1e-6);

      const delay = stft.latency * framing.hop + istft.latency;
      const delayed = [...Array(delay).fill(0), ...signal.subarray(0, -delay)];
      expect(relativeError(await inBlocks(istft, frames), delayed)).toBeLessThan(1e-6);
      await Promise.all([stft.reset(), istft.reset()]);
    }
  },
);

test("once the frames overlap fully, an istft stream gives the samples of one run", async () => {
  const framing = { op: "istft", frame: 16, hop: 3 } as const;
  const stream = await planned({ ...framing, shape: [null, 9], stream: true });
  const frames = noise(2 * 9 * HOPS);
  const full = framing.frame - framing.hop;
  const heard = (await inBlocks(stream, frames)).subarray(full);
  const whole = expectedValues(framing, tensor([HOPS, 9], frames)).real.slice(full - stream.latency);
  expect(relativeError(heard, whole.slice(0, heard.length))).toBeLessThan(1e-6);
});

test("a block that ends inside a hop is refused, and the history stays as it was", async () => {
  const stream = await planned({ op: "stft", shape: [null], frame: 32, hop: 8, center: false, stream: true });
  await stream.run(noise(8));
  const expected = await stream.run(noise(8, 2));
  await stream.reset();
  await stream.run(noise(8));
  await expect(stream.run(noise(12))).rejects.toThrow(/12 samples.*multiple of 8/);
  expect(() => stream.bind({ length: 12 })).toThrow(BindingError);
  expect(await stream.run(noise(8, 2))).toEqual(expected);
});

test("one compute pass may hold many blocks of a stream", async () => {
  const [block, blocks] = [64, 9];
  const stream = await planned({ op: "convolve", shape: [block], kernelShape: [150], mode: "stream" });
  const [signal, kernel] = [noise(block * blocks), noise(150, 2)];
  await stream.setKernel(kernel);
  const { device } = stream;
  const [input, output] = [signal, new Float32Array(signal.length)].map((values) => bufferOf(device, values));
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  for (let at = 0; at < signal.length; at += block)
    stream.bind({ input, output, inputOffset: at, outputOffset: at }).encode(pass);
  pass.end();
  device.queue.submit([encoder.finish()]);
  const whole = expectedValues({ op: "convolve" }, tensor([signal.length], signal), tensor([150], kernel)).real;
  expect(relativeError(await floatsOf(device, output), whole.slice(0, signal.length))).toBeLessThan(1e-6);
});

test.each<Descriptor>([
  { op: "stft", shape: [5, 6], frame: 16, hop: 3, complex: true, load: elementHook("load", 2, true), stream: true },
  { op: "stft", shape: [40, 2], axes: [0], frame: 12, hop: 4, inPlace: true, stream: true },
  { op: "istft", shape: [5, 1, 12], frame: 12, complex: true, stream: true },
  { op: "convolve", shape: [70, 8], kernelShape: [20], mode: "stream" },
])("each entry keeps its own history, in chunks too: %j", (descriptor) => expectRight(descriptor, { chunked: true }));

test.each<[Descriptor, number]>([
  [{ op: "convolve", shape: [2, 512], kernelShape: [2, 144_000], mode: "stream" }, 3],
  [{ op: "stft", shape: [2, 256], frame: 1024, stream: true }, 2],
  [{ op: "istft", shape: [2, 1, 513], frame: 1024, stream: true }, 2],
])("no dispatch moves the history of %j", (descriptor, dispatches) =>
  expect(compile(descriptor, { target: "desktop" }).variants[0].sequence).toHaveLength(dispatches),
);
