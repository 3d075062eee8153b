import { onTestFinished, vi } from "vitest";
import { requestDevice } from "../../compiler/tools/node.ts";
import { COPY_DST, COPY_SRC, STORAGE, submit, upload } from "../../runtime/device/gpu.ts";
import { type Recording, readBuffer } from "../../runtime/index.ts";

export const POISON = -7;

export const poison = (length: number): Float32Array => new Float32Array(length).fill(POISON);

export function bufferOf(device: GPUDevice, values: ArrayBufferView, usage = STORAGE | COPY_SRC): GPUBuffer {
  const buffer = device.createBuffer({ size: Math.ceil(values.byteLength / 4) * 4, usage: usage | COPY_DST });
  upload(device, buffer, values);
  return buffer;
}

export const floatsOf = async (device: GPUDevice, buffer: GPUBuffer): Promise<Float32Array> =>
  new Float32Array(await readBuffer(device, buffer));

export function play(device: GPUDevice, ...recordings: Recording[]): void {
  submit(device, (encoder) => {
    for (const recording of recordings) recording.encode(encoder);
  });
}

/** Quick where a matcher would take seconds: -1 if the two agree. */
export const firstDifference = (actual: Float32Array, expected: Float32Array): number =>
  actual.length === expected.length ? actual.findIndex((value, index) => value !== expected[index]) : 0;

/** A device for one test to damage, which may claim lower limits than it has. */
export async function ownDevice(limits: Partial<GPUSupportedLimits> = {}): Promise<GPUDevice> {
  const device = await requestDevice({ target: "portable" });
  Object.defineProperty(device, "limits", {
    value: Object.setPrototypeOf({ ...copyOf(device.limits), ...limits }, null),
  });
  onTestFinished(() => device.destroy());
  return device;
}

function copyOf(limits: GPUSupportedLimits): Record<string, unknown> {
  const copy: Record<string, unknown> = {};
  for (const name in limits) copy[name] = limits[name as keyof GPUSupportedLimits];
  return copy;
}

/** Follows the buffers that are created from now on and not yet destroyed. */
export function trackBuffers(device: GPUDevice): { live: Set<GPUBuffer>; peakBytes: number; created: number } {
  const tally = { live: new Set<GPUBuffer>(), peakBytes: 0, created: 0 };
  const create = device.createBuffer.bind(device);
  vi.spyOn(device, "createBuffer").mockImplementation((descriptor) => {
    const buffer = create(descriptor);
    const destroy = buffer.destroy.bind(buffer);
    buffer.destroy = () => {
      tally.live.delete(buffer);
      return destroy();
    };
    tally.live.add(buffer);
    tally.created++;
    tally.peakBytes = Math.max(
      tally.peakBytes,
      [...tally.live].reduce((sum, { size }) => sum + size, 0),
    );
    return buffer;
  });
  return tally;
}
