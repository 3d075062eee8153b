/** One round trip: upload some entries, play the job on them, and read the output back. */
import type { Chunk } from "./chunks.ts";
import type { Context } from "./context.ts";
import { FftError } from "./errors.ts";
import { COPY_DST, commandsOf, deviceError, MAP_READ, settle, upload } from "./gpu.ts";
import { extentOf, type Job, type Operand, rangeOf } from "./job.ts";
import type { HookResources } from "./plan.ts";
import type { Slot } from "./pool.ts";
import type { Resource } from "./program.ts";
import { type Handles, play, record } from "./record.ts";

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

/** Where some of an output waits to be read back. */
interface Read {
  array: HostOperand;
  buffer: GPUBuffer;
  origin: number;
  size: number;
}

interface Trip {
  reads: Read[];
  done: Promise<unknown>[];
}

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
  const reads: Read[] = [];
  for (const array of arrays) {
    const { name, resource, role } = array.operand;
    const [origin, end] = rangeOf(job, resource, ...piece);
    const size = end - origin;
    const buffer = reserve(context, slot, resource, size);
    handles[resource] = buffer;
    if (array.uploaded) upload(device, buffer, array.bytes.subarray(origin, end));
    if (role === "output") {
      reads.push({ array, buffer: reserve(context, slot, `read ${name}`, size, MAP_READ | COPY_DST), origin, size });
    }
  }
  // The user's own textures and resources may differ from run to run.
  if (textures || context.program.hookResources.length || slot.script?.piece !== piece) forgetScript(context, slot);
  slot.script ??= { ...record(context, job, handles, resources, piece), piece, trips: 0 };
  const { script } = slot;
  const encode = (): GPUCommandBuffer =>
    commandsOf(device, (encoder) => {
      play(script.steps, encoder);
      for (const { array, buffer, size } of reads) {
        encoder.copyBufferToBuffer(handles[array.operand.resource] as GPUBuffer, 0, buffer, 0, size);
      }
    });
  device.queue.submit([script.next ?? encode()]);
  const done = reads.map(({ buffer, size }) => buffer.mapAsync(MAP_READ, 0, size));
  // Encoding is a quarter of a small trip. In a loop, the next one can be encoded while the GPU works.
  if (++script.trips > 2) script.next = encode();
  return { reads, done: reads.length ? done : [device.queue.onSubmittedWorkDone()] };
}

export async function transfer(context: Context, work: Transfer, piece: Chunk, slot: Slot): Promise<void> {
  let trip!: Trip;
  try {
    context.assertAlive();
    const accepted = context.memory.guard(() => {
      trip = start(context, work, piece, slot);
    });
    await settle([accepted, ...trip.done]);
    context.assertAlive();
    for (const { array, buffer, origin, size } of trip.reads) {
      const [from, to] = extentOf(array.operand, ...piece);
      array.bytes.set(new Uint8Array(buffer.getMappedRange(0, size), from - origin, to - from), from);
      buffer.unmap();
    }
  } catch (error) {
    // Any of these may be invalid or still mapped.
    forgetScript(context, slot);
    context.memory.free(Object.values(slot.buffers));
    slot.buffers = {};
    context.assertAlive();
    throw error instanceof FftError
      ? error
      : deviceError(error as Error, "The transfer failed; the device may be lost");
  }
}
