/** The buffers that a plan owns. */
import { LimitError } from "../errors.ts";
import { COPY_DST, COPY_SRC, guarded, MAP_WRITE, roundUp, STORAGE } from "./gpu.ts";

export interface Memory {
  /** One that can be mapped for writing starts mapped. */
  allocate(bytes: number, usage?: number): GPUBuffer;
  /** A buffer that every binding of the plan may use as scratch number `index`. */
  scratch(index: number, bytes: number, limit: number): GPUBuffer;
  /** Like `guarded`; if memory ran out, all that the work allocated is freed, so that smaller work can follow. */
  guard(work: () => void): Promise<void>;
  /** Frees some buffers, or all. */
  free(buffers?: GPUBuffer[]): void;
  /** Leaves buffers to the garbage collector once their user is collected. */
  tie(user: object, buffers: GPUBuffer[]): void;
}

export function createMemory(device: GPUDevice): Memory {
  /** Each buffer, with its number if it is scratch. */
  const owned = new Map<GPUBuffer, number | undefined>();
  // Not destroyed: commands that were recorded with them may be yet to be submitted.
  const orphans = new FinalizationRegistry<GPUBuffer[]>((buffers) => {
    for (const buffer of buffers) owned.delete(buffer);
  });
  const { maxBufferSize } = device.limits;
  let fresh: GPUBuffer[] | undefined;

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
    owned.set(buffer, undefined);
    fresh?.push(buffer);
    return buffer;
  }

  function free(buffers = [...owned.keys()]): void {
    for (const buffer of buffers) if (owned.delete(buffer)) buffer.destroy();
  }

  return {
    allocate,
    free,
    tie: (user, buffers) => orphans.register(user, buffers),
    scratch(index, bytes, limit) {
      let outgrown = 0;
      for (const [buffer, number] of owned) {
        if (number !== index) continue;
        if (buffer.size >= bytes) return buffer;
        outgrown = buffer.size;
      }
      // Earlier bindings still use the outgrown buffers. Doubling keeps their sum in proportion.
      const buffer = allocate(Math.max(bytes, Math.min(2 * outgrown, maxBufferSize, bytes > limit ? Infinity : limit)));
      owned.set(buffer, index);
      return buffer;
    },
    guard(work) {
      const made: GPUBuffer[] = [];
      fresh = made;
      try {
        return guarded(device, work, () => free(made));
      } finally {
        fresh = undefined;
      }
    },
  };
}
