/** The buffers and textures that a check runs on. */

import { scalarBytes } from "../../../runtime/binding/job.ts";
import { bytesOf, COPY_DST, COPY_SRC, guarded, roundUp, STORAGE, submit, upload } from "../../../runtime/device/gpu.ts";
import { readBuffer } from "../../../runtime/device/read.ts";
import type { Planar, Texture } from "../../../runtime/plan.ts";
import type { Port } from "../../../runtime/program.ts";
import { channelsOf } from "../../descriptor/layout/arrays.ts";
import { span } from "../../math/sizes.ts";
import { sizeOf } from "../../reference/index.ts";
import { type ArrayLayout, CODECS, elementBytesOf, fill, type Snapshot } from "./layout.ts";

export type Handle = GPUBuffer | Planar<GPUBuffer> | Texture;

/** Each method takes the part of the array to work on; `read` takes all the storage without one. */
export interface Storage<Held = Handle> {
  handle: Held;
  read(part?: ArrayLayout): Promise<Snapshot>;
  /** Fills the part's whole extent, or all the storage, with NaN. */
  poison(halfNaN: number, part?: ArrayLayout): Promise<void>;
  fill(part: ArrayLayout, next: () => number): Promise<void>;
  /** Fills all the storage, gaps too, with numbers that may repeat. For a timing, drawing them all would take too long. */
  fillRepeating(layout: ArrayLayout, next: () => number): Promise<void>;
}

/**
 * 16-bit patterns that, repeated, are NaN in f16, f32 and f64 alike. Arithmetic keeps a NaN's bits, so the two differ,
 * or a stray copy from the input's gaps to the output's would go unseen.
 */
export const POISON = { input: 0x7ffd, output: 0x7ffe };

/** Four times a prime, as a period that divides a transform's length would leave most bins zero. */
const REPEATED_NUMBERS = 4 * 16381;

export const planesOf = (handle: Handle): GPUBuffer[] =>
  "re" in handle ? [handle.re, handle.im] : [handle as GPUBuffer];

/** Copies as much as both hold, by way of the host, since the source may lack `COPY_SRC`. */
export async function copyBuffers(device: GPUDevice, source: Handle, target: Handle): Promise<void> {
  for (const [plane, to] of planesOf(target).entries()) {
    const from = planesOf(source)[plane];
    const bytes = await readBuffer(device, from, 0, Math.min(from.size - (from.size % 4), to.size));
    await guarded(device, () => device.queue.writeBuffer(to, 0, bytes));
  }
}

/** One run of bytes, or two if planar. */
interface Planes {
  bytes: number;
  read(origin: number, bytes: number): Promise<ArrayBuffer[]>;
  write(origin: number, planes: ArrayBufferView[]): Promise<void>;
}

function planeStorage<Held>(handle: Held, { bytes: size, read: readPlanes, write }: Planes): Storage<Held> {
  const extentOf = (part?: ArrayLayout): [origin: number, bytes: number] => {
    if (!part) return [0, size - (size % 4)];
    const start = part.offset * elementBytesOf(part);
    return [
      start - (start % 4),
      roundUp((start % 4) + (span(part.shape, part.strides) as number) * elementBytesOf(part), 4),
    ];
  };
  const read = async (part?: ArrayLayout): Promise<Snapshot> => {
    const [origin, bytes] = extentOf(part);
    const copies = await readPlanes(origin, bytes);
    return { origin, planes: copies.map((copy) => new DataView(copy)) };
  };
  return {
    handle,
    read,
    poison(halfNaN, part) {
      const [origin, bytes] = extentOf(part);
      const poison = new Uint16Array(bytes / 2).fill(halfNaN);
      return write(origin, [poison, poison]);
    },
    async fill(part, next) {
      const snapshot = await read(part);
      fill(part, snapshot, next);
      await write(snapshot.origin, snapshot.planes);
    },
    async fillRepeating(layout, next) {
      const period = { ...layout, shape: [REPEATED_NUMBERS], strides: [1], offset: 0, complex: false, planar: false };
      const block = new DataView(new ArrayBuffer(REPEATED_NUMBERS * elementBytesOf(period)));
      fill(period, { origin: 0, planes: [block] }, next);
      const [, bytes] = extentOf();
      const writes: Promise<void>[] = [];
      for (let origin = 0; origin < bytes; origin += block.byteLength) {
        const piece = new DataView(block.buffer, 0, Math.min(block.byteLength, bytes - origin));
        writes.push(write(origin, [piece, piece]));
      }
      await Promise.all(writes);
    },
  };
}

export function bufferStorage(device: GPUDevice, handle: Handle): Storage {
  const buffers = planesOf(handle);
  return planeStorage(handle, {
    bytes: Math.min(...buffers.map(({ size }) => size)),
    read: (origin, bytes) => Promise.all(buffers.map((buffer) => readBuffer(device, buffer, origin, bytes))),
    write: (origin, planes) =>
      guarded(device, () => {
        for (const [plane, buffer] of buffers.entries()) upload(device, buffer, planes[plane], origin);
      }),
  });
}

export const hostStorage = (buffers: ArrayBuffer[]): Storage<ArrayBuffer[]> =>
  planeStorage(buffers, {
    bytes: buffers[0].byteLength,
    read: async (origin, bytes) => buffers.map((buffer) => buffer.slice(origin, origin + bytes)),
    async write(origin, planes) {
      for (const [plane, buffer] of buffers.entries()) new Uint8Array(buffer).set(bytesOf(planes[plane]), origin);
    },
  });

export const textureSizeOf = (shape: number[]): number[] => [
  shape.at(-1) ?? 1,
  shape.at(-2) ?? 1,
  sizeOf(shape.slice(0, -2)),
];

/** A shader reads what a copy cannot: a view, or a texture without `COPY_SRC`. */
const texelReader = (channels: string, [width, height]: number[]): string => `
@group(0) @binding(0) var image: texture_2d_array<f32>;
@group(0) @binding(1) var<storage, read_write> values: array<${channels.length > 1 ? "vec2f" : "f32"}>;
@compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= ${width} || id.y >= ${height}) { return; }
  values[(id.z * ${height} + id.y) * ${width} + id.x] = textureLoad(image, id.xy, id.z, 0).${channels};
}`;

/** The texture is read as a packed f32 array of the chosen channels. */
export function textureStorage(
  device: GPUDevice,
  handle: Texture,
  shape: number[],
  { format, channels }: NonNullable<Port["texture"]>,
): Storage {
  const size = textureSizeOf(shape);
  const texels = sizeOf(size);
  async function writeTexels(next: () => number): Promise<void> {
    const values = Array.from({ length: texels * channelsOf(format).length }, next);
    const precision = format === "rgba16float" ? "f16" : "f32";
    const floats = new DataView(new ArrayBuffer(values.length * scalarBytes(precision)));
    for (const [index, value] of values.entries())
      CODECS[precision].write(floats, index * scalarBytes(precision), value);
    const data = format === "rgba8unorm" ? Uint8Array.from(values, (value) => 255 * Math.abs(value)) : floats;
    const rows = { bytesPerRow: (data.byteLength / texels) * size[0], rowsPerImage: size[1] };
    await guarded(device, () => device.queue.writeTexture({ texture: handle as GPUTexture }, data.buffer, rows, size));
  }
  async function read(): Promise<Snapshot> {
    let buffer!: GPUBuffer;
    try {
      await guarded(device, () => {
        buffer = device.createBuffer({ size: 4 * texels * channels.length, usage: STORAGE | COPY_SRC | COPY_DST });
        const module = device.createShaderModule({ code: texelReader(channels, size) });
        const pipeline = device.createComputePipeline({ layout: "auto", compute: { module } });
        const view = "createView" in handle ? handle.createView({ dimension: "2d-array" }) : handle;
        const entries = [view, { buffer }].map((resource, binding) => ({ binding, resource }));
        submit(device, (encoder) => {
          const pass = encoder.beginComputePass();
          pass.setPipeline(pipeline);
          pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
          pass.dispatchWorkgroups(Math.ceil(size[0] / 8), Math.ceil(size[1] / 8), size[2]);
          pass.end();
        });
      });
      return await bufferStorage(device, buffer).read();
    } finally {
      buffer?.destroy();
    }
  }
  const fillAll: Storage["fill"] = (_, next) => writeTexels(next);
  return { handle, read, poison: () => writeTexels(() => Number.NaN), fill: fillAll, fillRepeating: fillAll };
}
