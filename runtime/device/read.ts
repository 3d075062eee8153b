import { checkBuffer, checkDevice, checkInteger } from "../checks.ts";
import { FftError } from "../errors.ts";
import { createAllocator } from "./allocator.ts";
import { ALIGNMENT, COPY_DST, COPY_SRC, deviceError, MAP_READ, roundUp, STORAGE, settle, submit } from "./gpu.ts";

/** The bytes of one copy. They fit every device's binding size and its 65,535 workgroups. */
const SLICE_BYTES = 2 ** 24;

const COPY_SHADER = `
@group(0) @binding(0) var<storage> source: array<u32>;
@group(0) @binding(1) var<storage, read_write> copy: array<u32>;
@compute @workgroup_size(128) fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < arrayLength(&source)) { copy[id.x] = source[id.x]; }
}`;

/** Stands in for `copyBufferToBuffer` where the source lacks `COPY_SRC`. */
function copyWithShader(device: GPUDevice, source: Required<GPUBufferBinding>, copy: GPUBuffer): void {
  const module = device.createShaderModule({ code: COPY_SHADER });
  const pipeline = device.createComputePipeline({ layout: "auto", compute: { module } });
  const entries = [source, { buffer: copy }].map((resource, binding) => ({ binding, resource }));
  submit(device, (encoder) => {
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(Math.ceil(source.size / 4 / 128));
    pass.end();
  });
}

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
  let staging!: GPUBuffer;
  let mapped: Promise<unknown> | undefined;
  try {
    const accepted = allocator.guard(() => {
      staging = allocator.allocate(bytes, MAP_READ | COPY_DST);
      const copyable = buffer.usage & COPY_SRC ? undefined : allocator.allocate(Math.min(bytes, SLICE_BYTES));
      for (let at = 0; at < bytes; at += SLICE_BYTES) {
        const size = Math.min(SLICE_BYTES, bytes - at);
        if (copyable) copyWithShader(device, { buffer, offset: start + at, size }, copyable);
        submit(device, (encoder) =>
          encoder.copyBufferToBuffer(copyable ?? buffer, copyable ? 0 : start + at, staging, at, size),
        );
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
