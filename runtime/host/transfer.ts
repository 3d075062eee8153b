/** One round trip: upload some entries, play the job on them, and read the output back. */
import type { Chunk } from "../binding/chunks.ts";
import { extentOf, type Job, type Operand, rangeOf } from "../binding/job.ts";
import { type Handles, play, record } from "../binding/record.ts";
import type { Context } from "../context.ts";
import { COPY_DST, COPY_SRC, commandsOf, deviceError, MAP_READ, MAP_WRITE, settle, upload } from "../device/gpu.ts";
import { FftError } from "../errors.ts";
import type { HookResources } from "../plan.ts";
import type { Resource } from "../program.ts";
import type { Slot } from "./pool.ts";

export interface HostOperand {
  operand: Operand;
  bytes: Uint8Array;
  /** False where the transform overwrites every byte. An output with gaps is uploaded too, so that they survive. */
  uploaded: boolean;
}

export interface Transfer {
  job: Job;
  arrays: HostOperand[];
  textures?: Handles;
  resources?: HookResources;
}

/** Dawn allocates afresh for each larger write, which takes several times as long as a buffer that is mapped again. */
const LARGEST_WRITE = 2 ** 22;

/** Some of an array on its way between the GPU's `buffer` and a `staging` one that the host can map. */
interface Passage {
  array: HostOperand;
  buffer: GPUBuffer;
  staging: GPUBuffer;
  origin: number;
  size: number;
}

type Trip = [reads: Passage[], done: Promise<unknown>[]];

function forgetScript({ memory }: Context, slot: Slot): void {
  memory.free(slot.script?.buffers ?? []);
  slot.script = undefined;
}

function reserve(context: Context, slot: Slot, name: Resource | string, bytes: number, usage?: number): GPUBuffer {
  const buffer = slot.buffers[name];
  if (buffer?.size >= bytes) return buffer;
  forgetScript(context, slot);
  context.memory.free([buffer]);
  slot.buffers[name] = context.memory.allocate(bytes, usage);
  return slot.buffers[name];
}

/** Uploads, submits, and asks for the results. */
function start(context: Context, { job, arrays, textures, resources }: Transfer, piece: Chunk, slot: Slot): Trip {
  const { device } = context;
  const handles = { ...textures };
  const writes: Passage[] = [];
  const reads: Passage[] = [];
  for (const array of arrays) {
    const { name, resource, role } = array.operand;
    const [origin, end] = rangeOf(job, resource, ...piece);
    const size = end - origin;
    const buffer = reserve(context, slot, resource, size);
    const stage = (passages: Passage[], usage: number): GPUBuffer => {
      const staging = reserve(context, slot, name + usage, size, usage);
      passages.push({ array, buffer, staging, origin, size });
      return staging;
    };
    handles[resource] = buffer;
    if (array.uploaded) {
      const bytes = array.bytes.subarray(origin, end);
      if (size > LARGEST_WRITE) {
        const staging = stage(writes, MAP_WRITE | COPY_SRC);
        new Uint8Array(staging.getMappedRange(0, size)).set(bytes);
        staging.unmap();
      } else upload(device, buffer, bytes);
    }
    if (role === "output") stage(reads, MAP_READ | COPY_DST);
  }
  // The user's own textures and resources may differ from run to run.
  if (textures || context.program.hookResources.length || slot.script?.piece !== piece) forgetScript(context, slot);
  slot.script ??= { ...record(context, job, handles, resources, piece), piece, trips: 0 };
  const { script } = slot;
  const encode = (): GPUCommandBuffer =>
    commandsOf(device, (encoder) => {
      for (const { buffer, staging, size } of writes) encoder.copyBufferToBuffer(staging, 0, buffer, 0, size);
      play(script.steps, encoder);
      for (const { buffer, staging, size } of reads) encoder.copyBufferToBuffer(buffer, 0, staging, 0, size);
    });
  device.queue.submit([script.next ?? encode()]);
  const done = [
    ...reads.map(({ staging, size }) => staging.mapAsync(MAP_READ, 0, size)),
    ...writes.map(({ staging }) => staging.mapAsync(MAP_WRITE)),
  ];
  // Encoding is a quarter of a small trip. In a loop, the next one can be encoded while the GPU works.
  if (++script.trips > 2) script.next = encode();
  return [reads, done.length ? done : [device.queue.onSubmittedWorkDone()]];
}

export async function transfer(context: Context, work: Transfer, piece: Chunk, slot: Slot): Promise<void> {
  const { memory } = context;
  let trip!: Trip;
  try {
    context.assertAlive();
    const accepted = memory.guard(() => {
      trip = start(context, work, piece, slot);
    });
    const [reads, done] = trip;
    await settle([accepted, ...done]);
    context.assertAlive();
    for (const { array, staging, origin, size } of reads) {
      const [from, to] = extentOf(array.operand, ...piece);
      array.bytes.set(new Uint8Array(staging.getMappedRange(0, size), from - origin, to - from), from);
      staging.unmap();
    }
  } catch (error) {
    // Any of these may be invalid or still mapped.
    forgetScript(context, slot);
    memory.free(Object.values(slot.buffers));
    slot.buffers = {};
    context.assertAlive();
    throw error instanceof FftError ? error : deviceError(error as Error, "The transfer failed");
  }
}
