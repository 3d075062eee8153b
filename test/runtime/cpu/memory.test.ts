import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test, vi } from "vitest";
import { planSync } from "../../../compiler/api/index.ts";
import { error } from "../../support/errors.ts";
import { noise, relativeError } from "../../support/numbers.ts";
import { nodeOutput } from "../../support/program.ts";

function spyOnMemories() {
  const { Memory } = WebAssembly;
  // biome-ignore lint/complexity/useArrowFunction: it is called with `new`.
  const spy = vi.spyOn(WebAssembly, "Memory").mockImplementation(function (limits) {
    return new Memory(limits);
  });
  onTestFinished(() => spy.mockRestore());
  return spy;
}

test("a thousand live plans share a memory, and each keeps its own kernel and history", () => {
  const memories = spyOnMemories();
  const voices = Array.from({ length: 1000 }, (_, gain) => {
    const voice = planSync({ op: "convolve", shape: [2], kernelShape: [3], mode: "stream" });
    voice.setKernelSync(Float32Array.of(0, 0, gain));
    voice.runSync(Float32Array.of(1, 0));
    return voice;
  });
  const echoes = voices.map((voice) => Math.round(voice.runSync(new Float32Array(2))[0]) + 0);
  expect(echoes).toEqual([...voices.keys()]);
  expect(memories.mock.calls.length).toBeLessThanOrEqual(1);
  for (const voice of voices) voice.destroy();
  using next = planSync({ op: "convolve", shape: [2], kernelShape: [3], mode: "stream" });
  next.setKernelSync(Float32Array.of(1, 1, 1));
  expect([...next.runSync(new Float32Array(2))].map(Math.abs)).toEqual([0, 0]);
});

test("views stay right after a larger job has moved the plan, and after another plan has run", () => {
  using filter = planSync({ op: "convolve", shape: [null], kernelShape: [3] });
  filter.setKernelSync(Float32Array.of(1, 2, 3));
  const { input, output, run } = filter.views({ length: 100 });
  expect(filter.views({ length: 100 }).input).toBe(input);
  for (const length of [10, 5_000_000]) {
    input.set(noise(100, length));
    const expected = filter.runSync(input);
    filter.runSync(new Float32Array(length));
    planSync({ op: "fft", shape: [null, 16] }).runSync(noise(3200));
    run();
    expect(relativeError(output, expected)).toBe(0);
  }
  filter.destroy();
  expect(run).toThrow(error("STATE", /destroyed/));
});

test("in place, the views share their bytes, over several chunks", () => {
  using fft = planSync({ op: "fft", shape: [null, 16], inPlace: true });
  const { input, output, run } = fft.views({ batch: 3001 });
  input.set(noise(input.length));
  const expected = fft.runSync(input);
  run();
  expect(output.byteOffset).toBe(input.byteOffset);
  expect(relativeError(output, expected)).toBe(0);
});

test("data past WebAssembly's memory is refused", () => {
  expect(() => planSync({ op: "fft", shape: [2 ** 28] })).toThrow(error("LIMIT", /may pass 2 GiB/));
  // Its arrays would fit, but not its tables.
  expect(() => planSync({ op: "fft", shape: [100_000_007] })).toThrow(error("LIMIT", /the limit is 4 GiB/));
  using fft = planSync({ op: "fft", shape: [null, 16] });
  expect(() => fft.views({ batch: 2 ** 24 + 1 })).toThrow(error("LIMIT", /the limit is 4 GiB/));
  using frames = planSync({ op: "stft", shape: [null], frame: 1024, hop: 4 });
  expect(() => frames.runSync(new Float32Array(5e6))).toThrow(error("LIMIT", /the limit is 4 GiB/));
  spyOnMemories().mockImplementation(
    class {
      constructor() {
        throw new RangeError("Out of memory");
      }
    },
  );
  expect(() => fft.views({ batch: 2 ** 20 })).toThrow(error("LIMIT", /this host cannot give/));
  expect(fft.runSync(new Float32Array(32))).toHaveLength(32);
});

test("with out, a call allocates nothing", async () => {
  const script = fileURLToPath(new URL("allocation-script.ts", import.meta.url));
  // Only optimised code is free of allocations, and on a busy machine a background compiler may finish too late.
  const flags = ["--expose-gc", "--min-semi-space-size=64", "--no-concurrent-recompilation"];
  const bytesPerCall = JSON.parse(await nodeOutput([...flags, script]));
  expect(bytesPerCall).toEqual({
    plain: 0,
    chunks: 0,
    gaps: 0,
    stream: 0,
    pipeline: 0,
    views: 0,
    withoutOut: expect.any(Number),
  });
  expect(bytesPerCall.withoutOut).toBeGreaterThan(50);
});
