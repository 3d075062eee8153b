import { afterEach, expect, test, vi } from "vitest";
import { repaysGpu } from "../../compiler/api/device-choice.ts";
import { computationOf } from "../../compiler/pipeline/index.ts";
import { preparePipelines } from "../../compiler/pipeline/python/prepare.ts";
import { ownDevice } from "../support/gpu.ts";
import { expected, expectSame, noise } from "./support.ts";

const loop = (steps: number) => ({
  op: "pipeline",
  inputs: { x: { shape: [128, 128], complex: true } },
  source: `for step in range(${steps}):\n  x = ifft2(fft2(x) * x)\ny = x`,
  outputs: { y: {} },
});

test.each([
  [{ op: "fft", shape: [65536] }, 100, false],
  [{ op: "fft", shape: [2 ** 22] }, 100, true],
  [{ op: "fft", shape: [2 ** 22] }, 1, false],
  [{ op: "fft", shape: [2 ** 27] }, 1, true],
  [{ op: "fft", shape: [2 ** 22, 16], axes: [1] }, 100, false],
  [{ op: "convolve", shape: [2000, 3000], kernelShape: [31, 31] }, 100, true],
  [loop(1), 100, false],
  [loop(50), 100, true],
])("job %# over its runs is judged by its work and its bytes", async (descriptor, runs, repays) => {
  await preparePipelines();
  expect(repaysGpu(computationOf(descriptor).graph, "f32", runs)).toBe(repays);
});

afterEach(() => vi.unstubAllGlobals());

/** The one-line functions in a new process, where every job is large or none is. */
async function machine(adapter: "hardware" | "software" | "none", isLarge: boolean) {
  vi.resetModules();
  const device = await ownDevice();
  Object.defineProperty(device, "adapterInfo", { value: { vendor: "", isFallbackAdapter: adapter !== "hardware" } });
  const submit = vi.spyOn(device.queue, "submit");
  const requestDevice = vi.fn(async () => (adapter === "none" ? Promise.reject(new Error("No adapter.")) : device));
  vi.doMock("../../compiler/tools/dawn.ts", () => ({ requestDevice, mayHaveGpu: () => true }));
  vi.doMock("../../compiler/api/device-choice.ts", async (original) => ({
    ...(await original<object>()),
    repaysGpu: () => isLarge,
  }));
  const { rfft } = await import("../../compiler/api/one-line/functions.ts");
  async function ranOn(options?: object) {
    const signal = noise([8]);
    const wanted = expected({ op: "rfft" }, signal, true);
    submit.mockClear();
    const result = rfft(signal, options);
    signal.data.fill(0);
    expectSame(await result, wanted);
    return submit.mock.calls.length > 0 ? "gpu" : "cpu";
  }
  return { device, requestDevice, ranOn };
}

test("a small job opens no adapter, and a device that is named is used", async () => {
  const { device, requestDevice, ranOn } = await machine("hardware", false);
  expect([await ranOn(), await ranOn(), await ranOn({ device })]).toEqual(["cpu", "cpu", "gpu"]);
  expect(requestDevice).not.toHaveBeenCalled();
  expect(await ranOn({ device: "gpu" })).toBe("gpu");
});

test.each([
  ["hardware", "gpu"],
  ["software", "cpu"],
  ["none", "cpu"],
] as const)("with the adapter %s, a large job runs on the %s", async (adapter, wanted) => {
  const { requestDevice, ranOn } = await machine(adapter, true);
  expect([await ranOn(), await ranOn(), await ranOn({ device: "cpu" })]).toEqual([wanted, wanted, "cpu"]);
  expect(requestDevice).toHaveBeenCalledOnce();
});

test("the CPU takes a large job that is past the GPU's limits", async () => {
  const { device, ranOn } = await machine("hardware", true);
  const { LimitError } = await import("../../runtime/errors.ts");
  vi.spyOn(device, "limits", "get").mockImplementation(() => {
    throw new LimitError("Too large.");
  });
  expect(await ranOn()).toBe("cpu");
  await expect(ranOn({ device: "gpu" })).rejects.toThrow("Too large.");
});

test("without WebAssembly any adapter takes over, and with neither the error names both", async () => {
  const { ranOn } = await machine("software", false);
  vi.stubGlobal("WebAssembly", undefined);
  expect([await ranOn(), await ranOn()]).toEqual(["gpu", "gpu"]);
  await expect(ranOn({ device: "cpu" })).rejects.toThrow(/WebAssembly/);
  vi.unstubAllGlobals();
  const bare = await machine("none", false);
  vi.stubGlobal("WebAssembly", undefined);
  await expect(bare.ranOn()).rejects.toThrow(/WebAssembly.*No adapter/);
});
