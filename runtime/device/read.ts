import { checkBuffer, checkDevice, checkInteger } from "../checks.ts";
import { BindingError, FftError } from "../errors.ts";
import { createAllocator } from "./allocator.ts";
import { encodeDispatches } from "./calls.ts";
import { copyCall, SLICE_BYTES } from "./copy.ts";
import { ALIGNMENT, COPY_DST, COPY_SRC, deviceError, MAP_READ, roundUp, STORAGE, settle, submit } from "./gpu.ts";

/** The bytes that a buffer holds after all the work submitted so far. It needs `STORAGE` or `COPY_SRC` usage. */
export async function readBuffer(
  device: GPUDevice,
  buffer: GPUBuffer,
  byteOffset = 0,
  byteLength = buffer?.size - byteOffset,
): Promise<ArrayBuffer> {
  checkDevice(device);
  checkBuffer("buffer", buffer, 0, STORAGE | COPY_SRC);
  checkInteger("byteOffset", byteOffset, 0, buffer.size);
  checkInteger("byteLength", byteLength, 0, buffer.size - byteOffset);
  const allocator = createAllocator(device);
  const skipped = byteOffset % ALIGNMENT;
  const start = byteOffset - skipped;
  const bytes = roundUp(skipped + byteLength, 4);
  if (start + bytes > buffer.size) {
    throw new BindingError(
      `buffer has ${buffer.size} bytes, but WebGPU reads only whole words: give it a multiple of 4.`,
    );
  }
  let staging!: GPUBuffer;
  let mapped: Promise<unknown> | undefined;
  try {
    const accepted = allocator.guard(() => {
      staging = allocator.allocate(bytes, MAP_READ | COPY_DST);
      const copyable = buffer.usage & COPY_SRC ? undefined : allocator.allocate(Math.min(bytes, SLICE_BYTES));
      for (let at = 0; at < bytes; at += SLICE_BYTES) {
        const size = Math.min(SLICE_BYTES, bytes - at);
        submit(device, (encoder) => {
          if (copyable) {
            const source = { buffer, offset: start + at, size };
            encodeDispatches([copyCall(device, source, copyable)], encoder);
          }
          encoder.copyBufferToBuffer(copyable ?? buffer, copyable ? 0 : start + at, staging, at, size);
        });
      }
      mapped = staging.mapAsync(MAP_READ);
    });
    await settle([accepted, mapped]);
    return staging.getMappedRange().slice(skipped, skipped + byteLength);
  } catch (error) {
    throw error instanceof FftError ? error : deviceError(error as Error, "The buffer could not be read");
  } finally {
    allocator.free();
  }
}
