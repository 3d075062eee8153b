/** luma.gl's FFT, on the same device and buffers as ours. It takes powers of two up to 2048, on one or two axes. */
import { GPUCommandGraph, GPUFFT1D, GPUFFT2D } from "@luma.gl/gpgpu/gpu-core";
import { WebGPUDevice } from "@luma.gl/webgpu";
import { type TimingOptions, timeWork } from "../../../compiler/api/timing.ts";
import type { Descriptor } from "../../../compiler/descriptor/schema.ts";

const devices = new WeakMap<GPUDevice, WebGPUDevice>();

function lumaDevice(device: GPUDevice): WebGPUDevice {
  // luma.gl has no public way to adopt a device, and its constructor asks the browser about canvases.
  Object.defineProperty(globalThis, "navigator", {
    configurable: true,
    value: { userAgent: "", gpu: { getPreferredCanvasFormat: () => "rgba8unorm" } },
  });
  const { features, limits, adapterInfo } = device;
  if (!devices.has(device)) devices.set(device, new WebGPUDevice({}, device, { features, limits }, adapterInfo));
  return devices.get(device);
}

export function lumaRuns({ op, shape, axes, ...rest }: Descriptor): boolean {
  const lengths = shape.slice(1);
  const trailing = String(axes) === String(lengths.map((_, axis) => axis + 1));
  const powersOfTwo = lengths.every((n) => n >= 2 && n <= 2048 && (n & (n - 1)) === 0);
  return op === "fft" && Object.keys(rest).length === 0 && lengths.length <= 2 && trailing && powersOfTwo;
}

function lines(luma, [batchCount, length], input, output) {
  const graph = new GPUCommandGraph(luma, { id: "fft" });
  const view = (id, buffer) => {
    const handle = graph.importBuffer({ id, byteLength: buffer.byteLength, usage: buffer.usage }, buffer);
    return graph.createDataView(handle, { format: "float32x2", length: length * batchCount });
  };
  new GPUFFT1D({ input: view("input", input), output: view("output", output), length, batchCount }).addToGraph(graph);
  const compiled = graph.compile();
  return {
    encode: (encoder) => compiled.encode(encoder, { parameters: undefined }),
    destroy: () => compiled.destroy(),
  };
}

function images(luma, [batchCount, height, width], inputBuffer, outputBuffer) {
  const fft = new GPUFFT2D(luma, { width, height, batchCount });
  return { encode: (encoder) => fft.encode(encoder, { inputBuffer, outputBuffer }), destroy: () => fft.destroy() };
}

export async function timeLuma(
  device: GPUDevice,
  { shape }: Descriptor,
  buffers: { input: GPUBuffer; output: GPUBuffer },
  timing: TimingOptions,
): Promise<number> {
  const luma = lumaDevice(device);
  const adopt = (handle: GPUBuffer) => luma.createBuffer({ handle, byteLength: handle.size, usage: handle.usage });
  const fft = (shape.length === 2 ? lines : images)(luma, shape, adopt(buffers.input), adopt(buffers.output));
  const work = (handle: GPUCommandEncoder, repeats: number) => {
    const encoder = luma.createCommandEncoder({ handle });
    for (let run = 0; run < repeats; run++) fft.encode(encoder);
  };
  try {
    return await timeWork(device, work, timing);
  } finally {
    fft.destroy();
  }
}
