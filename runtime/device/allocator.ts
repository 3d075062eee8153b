/** Creates buffers and keeps track of them, so that they can be destroyed together. */
import { LimitError } from "../errors.ts";
import { COPY_DST, COPY_SRC, guarded, MAP_WRITE, roundUp, STORAGE } from "./gpu.ts";

export interface Allocator {
  /** A buffer with `MAP_WRITE` usage starts mapped. */
  allocate(bytes: number, usage?: number): GPUBuffer;
  /** Like `guarded`; if memory ran out, all that the work allocated is freed, so that smaller work can follow. */
  guard(work: () => void): Promise<void>;
  /** Frees some buffers, or all. */
  free(buffers?: GPUBuffer[]): void;
  owns(buffer: GPUBuffer): boolean;
  /** Stops tracking the buffers once `user` is garbage collected, so that they can be collected too. */
  releaseWith(user: object, buffers: GPUBuffer[]): void;
}

export function createAllocator(device: GPUDevice): Allocator {
  const owned = new Set<GPUBuffer>();
  // These are not destroyed, because commands that use them may still be waiting to be submitted.
  const orphans = new FinalizationRegistry<GPUBuffer[]>((buffers) => {
    for (const buffer of buffers) owned.delete(buffer);
  });
  const { maxBufferSize } = device.limits;
  let madeInGuard: GPUBuffer[] | undefined;

  function allocate(bytes: number, usage = STORAGE | COPY_SRC | COPY_DST): GPUBuffer {
    if (bytes > maxBufferSize) {
      throw new LimitError(
        `A buffer of ${bytes} bytes is needed: raise the device's maxBufferSize of ${maxBufferSize}.`,
      );
    }
    const buffer = device.createBuffer({
      label: "fftgen",
      size: roundUp(bytes || 1, 16),
      usage,
      mappedAtCreation: !!(usage & MAP_WRITE),
    });
    owned.add(buffer);
    madeInGuard?.push(buffer);
    return buffer;
  }

  function free(buffers = [...owned]): void {
    for (const buffer of buffers) if (owned.delete(buffer)) buffer.destroy();
  }

  return {
    allocate,
    free,
    owns: (buffer) => owned.has(buffer),
    releaseWith: (user, buffers) => orphans.register(user, buffers),
    guard(work) {
      const made: GPUBuffer[] = [];
      madeInGuard = made;
      try {
        return guarded(device, work, () => free(made));
      } finally {
        madeInGuard = undefined;
      }
    },
  };
}
