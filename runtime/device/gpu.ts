/** Small wrappers around WebGPU. Most of its calls fail without throwing, and these report the failure. */
import { DeviceError } from "../errors.ts";

// The specification's flags, which are not globals in Node.
export const MAP_READ = 1;
export const MAP_WRITE = 2;
export const COPY_SRC = 4;
export const COPY_DST = 8;
export const UNIFORM = 64;
export const STORAGE = 128;
export const COMPUTE_STAGE = 4;

/** Every device accepts a binding at a multiple of this. */
export const ALIGNMENT = 256;

export const roundUp = (value: number, unit: number): number => Math.ceil(value / unit) * unit;

export const bytesOf = (view: ArrayBufferView): Uint8Array =>
  new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

/** Like `Promise.all`, but nothing is still running when it rejects, and the first in the list gives the reason. */
export async function settle(promises: unknown[]): Promise<void> {
  for (const result of await Promise.allSettled(promises)) if (result.status === "rejected") throw result.reason;
}

export const deviceError = (cause: { message: string }, what = "The GPU refused the work"): DeviceError =>
  new DeviceError(`${what}: ${cause.message}`, { cause });

/**
 * Does synchronous work, and rejects if WebGPU reports an error in it. The error scopes are closed before this returns, so the user's
 * own never see our errors, nor ours theirs.
 */
export function guarded(device: GPUDevice, work: () => void, onOutOfMemory?: () => void): Promise<void> {
  let errors: Promise<(GPUError | null)[]>;
  device.pushErrorScope("validation");
  device.pushErrorScope("out-of-memory");
  try {
    work();
  } finally {
    // Some implementations reject here once the device is lost, which `watch` reports.
    errors = Promise.all([device.popErrorScope(), device.popErrorScope()]).catch(() => []);
  }
  return errors.then(([memory, validation]) => {
    if (memory) {
      onOutOfMemory?.();
      throw deviceError(memory, "The GPU is out of memory; destroy unused plans or use a smaller batch");
    }
    if (validation) throw deviceError(validation);
  });
}

const watchers = new WeakMap<GPUDevice, { loss?: DeviceError }>();

/** `loss` is set once the device is lost. Plans share one listener, since it lives as long as the device does. */
export function watch(device: GPUDevice): { loss?: DeviceError } {
  const known = watchers.get(device);
  if (known) return known;
  const watcher: { loss?: DeviceError } = {};
  watchers.set(device, watcher);
  device.lost.then((info) => {
    watcher.loss = deviceError(info, "The device was lost; request another and plan again");
  });
  return watcher;
}

/** `writeBuffer`, through a copy where it would fail: it takes only whole words, and in Dawn no `SharedArrayBuffer`. */
export function upload(device: GPUDevice, buffer: GPUBuffer, data: ArrayBufferView, offset = 0): void {
  let words = data;
  if (data.byteLength % 4 || !(data.buffer instanceof ArrayBuffer)) {
    const padded = new Uint8Array(roundUp(data.byteLength, 4));
    padded.set(bytesOf(data));
    words = padded;
  }
  device.queue.writeBuffer(buffer, offset, words.buffer, words.byteOffset, words.byteLength);
}

type Recorder = (encoder: GPUCommandEncoder) => void;

export function commandsOf(device: GPUDevice, record: Recorder): GPUCommandBuffer {
  const encoder = device.createCommandEncoder();
  record(encoder);
  return encoder.finish();
}

export const submit = (device: GPUDevice, record: Recorder): void => device.queue.submit([commandsOf(device, record)]);
