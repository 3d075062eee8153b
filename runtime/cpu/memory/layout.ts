/** Where a job's data lies at the bottom of an arena, and the chunks of entries in which it goes through. */
import { type Job, type Operand, rangeOf } from "../../binding/job.ts";
import type { CpuVariant, KernelCall, Resource } from "../../program.ts";
import { PADDING, padded } from "./arena.ts";

/** As a multiple of the variant's `chunkBytes`. */
const LARGE_CHUNK = 16;

export interface CallLayout {
  job: Job<KernelCall>;
  /** In each chunk but the last, which may have fewer. */
  chunkEntries: number;
  /** The ports' resources that are in memory whole. The others hold one chunk at a time, where the first chunk lies. */
  whole: Set<Resource>;
  /** Of each dispatch's arguments, and of the work memory. */
  argumentAddresses: number[];
  workAddress: number;
  /** By resource: the address of the range that holds its first entries. */
  addresses: Map<Resource, number>;
  scratchBytes: number;
  /** All that it takes. */
  bytes: number;
}

/** Entries that share or interleave their bytes cannot be copied one chunk at a time. */
const entriesOverlap = ({ span, stride }: Operand): boolean => span > stride;

function chunkEntriesOf(
  { chunkBytes, chunkStep }: CpuVariant,
  { entries, operands, scratch }: Job<KernelCall>,
): number {
  const entryBytes = [...operands.map(({ stride }) => stride), ...scratch.map(([perEntry]) => perEntry)].reduce(
    (sum, bytes) => sum + bytes,
    0,
  );
  // Each chunk would read all the cache lines of interleaved entries.
  const budget = operands.some((each) => each.stride > 0 && entriesOverlap(each))
    ? LARGE_CHUNK * chunkBytes
    : chunkBytes;
  const step = chunkStep * entryBytes <= LARGE_CHUNK * chunkBytes ? chunkStep : 1;
  return Math.min(entries, step * Math.max(1, Math.floor(budget / entryBytes / step)));
}

/** `lent` has the addresses of ports that lie elsewhere, whole. */
export function callLayoutOf(variant: CpuVariant, job: Job<KernelCall>, lent?: Map<Resource, number>): CallLayout {
  const chunkEntries = chunkEntriesOf(variant, job);
  const isWhole = (operand: Operand): boolean => !!lent || chunkEntries === job.entries || entriesOverlap(operand);
  const whole = new Set<Resource>(job.operands.filter(isWhole).map(({ resource }) => resource));
  let bytes = 0;
  const argumentAddresses = job.dispatches.map(({ bindings, uniforms }) => {
    const address = bytes;
    bytes += 4 * (1 + bindings.length + uniforms.length);
    return address;
  });
  const workAddress = padded(bytes);
  bytes = workAddress + padded(variant.workBytes);
  const addresses = new Map(lent);
  let scratchBytes = 0;
  const scratch = [...variant.buffers.keys()].filter((index) => variant.buffers[index].kind === "scratch");
  for (const resource of [...job.operands.map((operand) => operand.resource), ...scratch]) {
    if (addresses.has(resource)) continue;
    const [start, end] = rangeOf(job, resource, 0, whole.has(resource) ? job.entries : chunkEntries);
    addresses.set(resource, bytes);
    bytes += padded(end - start);
    if (typeof resource === "number") scratchBytes += end;
  }
  return { job, chunkEntries, whole, argumentAddresses, workAddress, addresses, scratchBytes, bytes: bytes + PADDING };
}
