/** Typed arrays as the hooks' buffers in `run`. */
import { kindOf } from "../checks.ts";
import { createAllocator } from "../device/allocator.ts";
import { bytesOf, COPY_DST, COPY_SRC, roundUp, STORAGE, settle, UNIFORM, upload } from "../device/gpu.ts";
import { readBuffer } from "../device/read.ts";
import { DataError } from "../errors.ts";
import type { Features } from "../extension.ts";
import type { HookResource, Precision } from "../program.ts";

const ARRAY_TYPES = { f32: "Float32Array", f64: "Float64Array", i32: "Int32Array", u32: "Uint32Array" };

/** The bytes are uploaded as they are, so another type of number would be misread. Raw bytes suit any buffer. */
function checkType({ name, scalar }: HookResource, array: ArrayBufferView, precision: Precision): void {
  const kind = kindOf(array);
  if (kind === "Uint8Array" || kind === "DataView") return;
  const fits = scalar ? kind === ARRAY_TYPES[scalar] : kind !== "Float64Array" || precision === "f64";
  if (!fits) {
    const wanted = ARRAY_TYPES[scalar ?? "f32"];
    throw new DataError(`resources.${name} is ${kind}: pass a ${wanted}, or its bytes as a Uint8Array.`);
  }
}

export const withHostResources: Features["withHostResources"] = ({ device, program }, resources, work) => {
  const arrays = program.hookResources.flatMap((resource) => {
    const array = resources[resource.name];
    if (!resource.layout.buffer || !ArrayBuffer.isView(array)) return [];
    checkType(resource, array, program.precision);
    return [{ resource, array }];
  });
  if (arrays.length === 0) return work(resources);

  const allocator = createAllocator(device);
  const onDevice = { ...resources };
  const written: [GPUBuffer, ArrayBufferView][] = [];
  async function copyBack(): Promise<void> {
    for (const [buffer, array] of written) {
      bytesOf(array).set(new Uint8Array(await readBuffer(device, buffer, 0, array.byteLength)));
    }
  }
  try {
    const uploaded = allocator.guard(() => {
      for (const { resource, array } of arrays) {
        const buffer = allocator.allocate(array.byteLength, UNIFORM | STORAGE | COPY_SRC | COPY_DST);
        upload(device, buffer, array);
        onDevice[resource.name] = { buffer, size: roundUp(array.byteLength, 4) };
        if (resource.layout.buffer?.type === "storage") written.push([buffer, array]);
      }
    });
    // If `work` throws, nothing will await this.
    uploaded.catch(() => {});
    return settle([uploaded, work(onDevice)])
      .then(copyBack)
      .finally(() => allocator.free());
  } catch (error) {
    allocator.free();
    throw error;
  }
};
