/** Buffers of random numbers, made on the GPU: uploading 256 MiB would take longer than timing it. */
import { roundUp, submit } from "../../runtime/device/gpu.ts";
import type { Precision, TextureFormat } from "../../runtime/program.ts";

const FILL_SHADER = `
@group(0) @binding(0) var<storage, read_write> words: array<u32>;
override bits: u32;
override positive: bool;
override stream: u32;

fn mixed(seed: u32) -> u32 {
  var x = (seed ^ (seed >> 16)) * 0x7feb352du;
  x = (x ^ (x >> 15)) * 0x846ca68bu;
  return x ^ (x >> 16);
}

@compute @workgroup_size(128)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) grid: vec3u) {
  let count = arrayLength(&words);
  for (var index = id.x; index < count; index += grid.x * 128) {
    let noise = mixed(index + mixed(count + stream));
    switch bits {
      case 16: { words[index] = pack2x16float(unpack2x16snorm(noise)); }
      case 32: {
        let signed = f32(bitcast<i32>(noise)) * 0x1p-31f;
        words[index] = bitcast<u32>(select(signed, 0.75 + 0.25 * signed, positive));
      }
      // A double's high word: any sign and mantissa, and a magnitude from 1/8 to 2.
      default: { words[index] = select(noise, (noise & 0x803fffffu) | 0x3fc00000u, index % 2 == 1); }
    }
  }
}`;

const pipelines = new WeakMap<GPUDevice, Record<string, GPUComputePipeline>>();

export interface Noise {
  /** Buffers of one size hold the same numbers unless this differs. */
  stream?: number;
  /** In f32: from 0.5 to 1. */
  positive?: boolean;
}

function fillPipeline(device: GPUDevice, precision: Precision, { stream = 0, positive = false }: Noise) {
  const known = pipelines.get(device) ?? {};
  pipelines.set(device, known);
  const constants = { bits: +precision.slice(1), stream, positive: +positive };
  const key = JSON.stringify(constants);
  known[key] ??= device.createComputePipeline({
    layout: "auto",
    compute: { module: device.createShaderModule({ code: FILL_SHADER }), constants },
  });
  return known[key];
}

export function emptyBuffer(device: GPUDevice, bytes: number): GPUBuffer {
  const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
  return device.createBuffer({ size: roundUp(bytes, 4), usage });
}

export function randomBuffer(
  device: GPUDevice,
  bytes: number,
  precision: Precision = "f32",
  noise: Noise = {},
): GPUBuffer {
  const buffer = emptyBuffer(device, bytes);
  const pipeline = fillPipeline(device, precision, noise);
  const step = Math.min(device.limits.maxStorageBufferBindingSize, 2 ** 30);
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  for (let offset = 0; offset < buffer.size; offset += step) {
    const size = Math.min(step, buffer.size - offset);
    const entries = [{ binding: 0, resource: { buffer, offset, size } }];
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(Math.ceil(size / 2 ** 16));
  }
  pass.end();
  device.queue.submit([encoder.finish()]);
  return buffer;
}

export function randomTexture(device: GPUDevice, size: number[], format: TextureFormat): GPUTexture {
  const usage = GPUTextureUsage.COPY_DST | GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.STORAGE_BINDING;
  const texture = device.createTexture({ size, format, usage });
  const texelBytes = { r32float: 4, rg32float: 8, rgba16float: 8, rgba32float: 16, rgba8unorm: 4 }[format];
  const [bytesPerRow, rowsPerImage] = [roundUp(size[0] * texelBytes, 256), size[1]];
  const buffer = randomBuffer(device, bytesPerRow * size[1] * size[2], format === "rgba16float" ? "f16" : "f32");
  submit(device, (encoder) => encoder.copyBufferToTexture({ buffer, bytesPerRow, rowsPerImage }, { texture }, size));
  buffer.destroy();
  return texture;
}
