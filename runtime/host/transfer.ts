/** One round trip to the GPU: upload a piece of the batch, run the dispatches on it, and read its output back. */
import type { Chunk } from "../binding/chunks.ts";
import { type BoundDispatches, bindDispatches, type JobResources } from "../binding/dispatches.ts";
import { extentOf, type Job, rangeOf } from "../binding/job.ts";
import type { Context, UserResources } from "../context.ts";
import { encodeDispatches } from "../device/calls.ts";
import { COPY_DST, COPY_SRC, commandsOf, deviceError, MAP_READ, MAP_WRITE, settle, upload } from "../device/gpu.ts";
import { FftError } from "../errors.ts";
import { need } from "../extension.ts";
import type { HostLayout } from "./arrays.ts";
import type { BufferSet } from "./queue.ts";

/** The host array of one operand. */
export interface HostOperand {
  layout: HostLayout;
  bytes: Uint8Array;
  /** The bytes at the array's start that `bytes` leaves out, because earlier pieces have uploaded them. */
  skipped: number;
}

export interface Transfer {
  job: Job;
  arrays: HostOperand[];
  userResources?: UserResources;
  /** By resource: the inputs that all pieces share, already uploaded whole. */
  shared?: JobResources["ports"];
}

/** Dawn allocates afresh for each larger `writeBuffer`, which takes several times as long as mapping a buffer again. */
const LARGEST_WRITE = 2 ** 22;

/** A piece that has run this often is taken to be in a loop. */
const RUNS_OF_A_LOOP = 3;

/** A copy between a `storage` buffer and the `staging` one that the host maps. Both start at the array's byte `origin`. */
interface StagingCopy {
  array: HostOperand;
  storage: GPUBuffer;
  staging: GPUBuffer;
  origin: number;
  size: number;
}

interface Submission {
  reads: StagingCopy[];
  /** These settle when the GPU has finished and the staging buffers are mapped. */
  done: Promise<unknown>[];
}

interface CachedDispatches extends BoundDispatches {
  piece: Chunk;
  runs: number;
  /** The commands of the next run, encoded ahead. */
  next?: GPUCommandBuffer;
}

/** The bind groups of each set's last transfer, to be used again for the same piece. */
const cachedDispatches = new WeakMap<BufferSet, CachedDispatches>();

function dropDispatches({ allocator }: Context, set: BufferSet): void {
  allocator.free(cachedDispatches.get(set)?.buffers ?? []);
  cachedDispatches.delete(set);
}

/** The set's buffer of this name, replaced if it is too small. Only a staging buffer has a `usage`. */
function reserve(context: Context, set: BufferSet, name: string, bytes: number, usage?: number): GPUBuffer {
  const buffers = usage ? set.staging : set.storage;
  const kept = buffers.get(name);
  if (kept && kept.size >= bytes) return kept;
  dropDispatches(context, set);
  if (kept) context.allocator.free([kept]);
  const buffer = context.allocator.allocate(bytes, usage);
  buffers.set(name, buffer);
  return buffer;
}

function submitPiece(
  context: Context,
  { job, arrays, userResources, shared }: Transfer,
  piece: Chunk,
  set: BufferSet,
): Submission {
  const { device } = context;
  const ports = { ...userResources?.ports, ...shared };
  const origins: JobResources["origins"] = {};
  const writes: StagingCopy[] = [];
  const reads: StagingCopy[] = [];
  for (const array of arrays) {
    const { name, resource, role } = array.layout.operand;
    const [origin, end] = rangeOf(job, resource, ...piece);
    const size = end - origin;
    const storage = reserve(context, set, resource, size);
    ports[resource] = storage;
    origins[resource] = origin;
    if (role === "output") {
      reads.push({ array, storage, origin, size, staging: reserve(context, set, name, size, MAP_READ | COPY_DST) });
      continue;
    }
    const bytes = array.bytes.subarray(origin - array.skipped, end - array.skipped);
    if (size > LARGEST_WRITE && !set.temporary) {
      const staging = reserve(context, set, name, size, MAP_WRITE | COPY_SRC);
      new Uint8Array(staging.getMappedRange(0, size)).set(bytes);
      staging.unmap();
      writes.push({ array, storage, origin, size, staging });
    } else upload(device, storage, bytes);
  }

  // Buffers and textures that are not the set's own differ from call to call.
  if (userResources || shared || cachedDispatches.get(set)?.piece !== piece) dropDispatches(context, set);
  const hookEntries = userResources?.hookEntries ?? [];
  const bound = cachedDispatches.get(set) ?? {
    ...bindDispatches(context, job, { ports, origins, hookEntries }, piece),
    piece,
    runs: 0,
  };
  cachedDispatches.set(set, bound);
  const encode = (): GPUCommandBuffer =>
    commandsOf(device, (encoder) => {
      for (const { storage, staging, size } of writes) encoder.copyBufferToBuffer(staging, 0, storage, 0, size);
      encodeDispatches(bound.calls, encoder);
      for (const { storage, staging, size } of reads) encoder.copyBufferToBuffer(storage, 0, staging, 0, size);
    });
  device.queue.submit([bound.next ?? encode()]);
  const done = [
    ...reads.map(({ staging, size }) => staging.mapAsync(MAP_READ, 0, size)),
    ...writes.map(({ staging }) => staging.mapAsync(MAP_WRITE)),
  ];
  // Encoding takes a quarter of a small round trip. In a loop, the next one is encoded while the GPU works.
  bound.runs++;
  if (bound.runs >= RUNS_OF_A_LOOP) bound.next = encode();
  return { reads, done: done.length > 0 ? done : [device.queue.onSubmittedWorkDone()] };
}

/** Has uploaded and submitted everything by the time that it returns its promise. */
export async function transfer(context: Context, work: Transfer, piece: Chunk, set: BufferSet): Promise<void> {
  const { allocator } = context;
  let submission!: Submission;
  try {
    context.assertAlive();
    const accepted = allocator.guard(() => {
      submission = submitPiece(context, work, piece, set);
    });
    await settle([accepted, ...submission.done]);
    context.assertAlive();
    for (const { array, staging, origin, size } of submission.reads) {
      const { layout, bytes } = array;
      const [start, end] = extentOf(layout.operand, ...piece);
      const mapped = staging.getMappedRange(0, size);
      if (layout.axes.length === 0) bytes.set(new Uint8Array(mapped, start - origin, end - start), start);
      else need(context.features, "copyElements")(layout, [start, end], mapped, origin, bytes);
      staging.unmap();
    }
    if (set.temporary) {
      dropDispatches(context, set);
      allocator.free([...set.staging.values()]);
    }
  } catch (error) {
    // Any of the set's buffers may be invalid or still mapped.
    dropDispatches(context, set);
    for (const buffers of [set.storage, set.staging]) {
      allocator.free([...buffers.values()]);
      buffers.clear();
    }
    context.assertAlive();
    throw error instanceof FftError ? error : deviceError(error as Error, "The transfer failed");
  }
}
