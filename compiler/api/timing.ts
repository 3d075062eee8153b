/** Times work in microseconds: on the GPU without the cost of encoding and submitting it, and on the CPU. */
import { adapterInfoOf } from "../../runtime/device/adapter.ts";
import { COPY_DST, COPY_SRC, guarded, STORAGE, submit } from "../../runtime/device/gpu.ts";
import { createClock, type Round, SHORTEST_WALL_MICROSECONDS, type Work } from "./clock.ts";

export interface TimingOptions {
  /** An idle GPU lowers its clock, and a cold timing reads two to four times too slow. Default 250. */
  warmupMs?: number;
  /** The result is their median. Default 5. */
  rounds?: number;
  /** Back-to-back runs in a round. Default 20, or what makes a round last between 2 and 200 ms. */
  repeats?: number;
}

export type { Work };

export interface Encodable {
  encode(pass: GPUComputePassEncoder): void;
  ready?: Promise<unknown>;
}

/** A browser tells a page at most the vendor and the architecture. */
export function adapterName(of: GPUDevice): string {
  const { device, vendor = "", architecture = "", description } = adapterInfoOf(of);
  return [device || `${vendor} ${architecture}`.trim(), description].filter(Boolean).join(", ");
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

const repeatsFor = (microseconds: number): number =>
  Math.ceil(Math.min(Math.max(20, 2000 / microseconds), 200_000 / microseconds, 1000));

async function measure(
  time: (repeats: number) => Promise<Round>,
  { warmupMs = 250, rounds = 5, repeats }: TimingOptions,
) {
  // The warm-up counts the GPU's own time, since other work on this thread can leave it idle.
  let [busy, count] = [0, 1];
  do {
    const round = await time(count);
    const each = Math.max(round.microseconds / round.repeats, 1);
    busy += each * round.repeats;
    count = repeats ?? repeatsFor(each);
  } while (busy < 1000 * warmupMs);
  const samples: number[] = [];
  while (samples.length < rounds) {
    const round = await time(count);
    samples.push(round.microseconds / round.repeats);
  }
  return median(samples);
}

/** The time of one run of any commands. Rejects if the device refuses them, as dropped work would time as fast. */
export async function timeWork(device: GPUDevice, work: Work, options: TimingOptions = {}): Promise<number> {
  await guarded(device, () => submit(device, (encoder) => work(encoder, 1)));
  const clock = createClock(device);
  try {
    return await measure((repeats) => clock.time(work, repeats), options);
  } finally {
    clock.destroy();
  }
}

/** The time of one call on this thread. The warm-up lets the engine optimise it. */
export function timeOnCpu(work: () => unknown, options: TimingOptions = {}): Promise<number> {
  return measure(async (least) => {
    for (let repeats = least; ; repeats *= 2) {
      const start = performance.now();
      for (let run = 0; run < repeats; run++) await work();
      const microseconds = 1000 * (performance.now() - start);
      if (microseconds >= SHORTEST_WALL_MICROSECONDS) return { microseconds, repeats };
    }
  }, options);
}

export function timeCopyOnCpu(bytes: number): Promise<number> {
  const [source, destination] = [1, 0].map((value) => new Uint8Array(bytes).fill(value));
  return timeOnCpu(() => destination.set(source), { warmupMs: 0 });
}

/** The time of one transform, run back to back in one compute pass. */
export async function timeBinding(device: GPUDevice, bound: Encodable, options?: TimingOptions): Promise<number> {
  await bound.ready;
  const work: Work = (encoder, repeats) => {
    const pass = encoder.beginComputePass();
    for (let run = 0; run < repeats; run++) bound.encode(pass);
    pass.end();
  };
  return timeWork(device, work, options);
}

const COPY_SHADER = `
@group(0) @binding(0) var<storage, read> source: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> destination: array<vec4u>;
override width: u32;
@compute @workgroup_size(width)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) grid: vec3u) {
  let index = id.x + id.y * grid.x * width;
  if (index < arrayLength(&source)) { destination[index] = source[index]; }
}`;

function shaderCopy(device: GPUDevice, buffers: GPUBuffer[]): Encodable {
  const { maxComputeInvocationsPerWorkgroup, maxComputeWorkgroupsPerDimension } = device.limits;
  const width = Math.min(256, maxComputeInvocationsPerWorkgroup);
  const module = device.createShaderModule({ code: COPY_SHADER });
  const pipeline = device.createComputePipeline({ layout: "auto", compute: { module, constants: { width } } });
  const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
  const bindGroup = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
  const workgroups = Math.ceil(buffers[0].size / 16 / width);
  const rows = Math.ceil(workgroups / maxComputeWorkgroupsPerDimension);
  return {
    encode(pass) {
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, bindGroup);
      pass.dispatchWorkgroups(Math.ceil(workgroups / rows), rows);
    },
  };
}

/**
 * The time of the fastest plain copy of so many bytes, by a shader or by `copyBufferToBuffer`: the memory's limit for
 * a transform. For more bytes than one binding holds, it times a full binding and scales the result.
 */
export async function timeCopy(device: GPUDevice, bytes: number, options?: TimingOptions): Promise<number> {
  const most = Math.min(device.limits.maxStorageBufferBindingSize, device.limits.maxBufferSize);
  const size = 16 * Math.min(Math.ceil(bytes / 16), Math.floor(most / 16));
  const usage = STORAGE | COPY_SRC | COPY_DST;
  const [source, destination] = [0, 1].map(() => device.createBuffer({ size, usage }));
  const commands: Work = (encoder, repeats) => {
    for (let run = 0; run < repeats; run++) encoder.copyBufferToBuffer(source, 0, destination, 0, size);
  };
  try {
    const byShader = await timeBinding(device, shaderCopy(device, [source, destination]), options);
    const byCommand = await timeWork(device, commands, { ...options, warmupMs: 0 });
    return Math.min(byShader, byCommand) * Math.max(1, bytes / size);
  } finally {
    source.destroy();
    destination.destroy();
  }
}
