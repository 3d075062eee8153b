/** Cuts a job's entries into chunks that fit the device's bindings and the scratch limit. */
import { LimitError } from "../errors.ts";
import { type Job, type ProgramOnDevice, rangeOf, scalarBytes } from "./job.ts";

export type Chunk = [first: number, count: number];

/** Runs of nearly equal size, the largest first, with at most `most` entries in each. */
export function split([first, count]: Chunk, most: number): Chunk[] {
  const length = Math.ceil(count / Math.max(1, Math.floor(Math.min(most, count))));
  const size = Math.ceil(count / length);
  return Array.from({ length }, (_, index) => [first + index * size, Math.min(size, count - index * size)]);
}

/** The size of a chunk's fullest binding over its limit: at most 1 if all fit. */
function bindingLoad({ device: { limits }, program, variant }: ProgramOnDevice, job: Job, chunk: Chunk): number {
  const ratios = job.dispatches.flatMap(({ bindings }) =>
    bindings.map(({ resource, part }) => {
      const [start, end] = rangeOf(job, resource, ...chunk);
      const port = job.operands.find((operand) => operand.resource === resource)?.port;
      // Shaders index with 32 bits.
      const addressable = 2 ** 31 * scalarBytes(port?.type ?? program.precision);
      const lastPart = Math.max(...bindings.map((other) => (other.resource === resource ? (other.part ?? 0) : 0)));
      const capacity = part === undefined ? limits.maxStorageBufferBindingSize : (lastPart + 1) * variant.partBytes;
      return (end - start) / Math.min(capacity, addressable, limits.maxBufferSize);
    }),
  );
  return Math.max(...ratios);
}

export function chunksOf(target: ProgramOnDevice, job: Job, whole: Chunk = [0, job.entries]): Chunk[] {
  const entryScratch = job.scratch.reduce((sum, [perEntry]) => sum + perEntry, 0);
  let most = entryScratch ? target.variant.scratchLimit / entryScratch : whole[1];
  for (;;) {
    const chunks = split(whole, most);
    const excess = chunks.reduce((worst, chunk) => Math.max(worst, bindingLoad(target, job, chunk)), 0);
    if (excess <= 1) return chunks;
    if (chunks[0][1] === 1 || bindingLoad(target, job, [whole[0], 1]) > 1) {
      const { maxStorageBufferBindingSize, maxBufferSize } = target.device.limits;
      throw new LimitError(
        `One transform outgrows this device's maxStorageBufferBindingSize (${maxStorageBufferBindingSize}) or maxBufferSize (${maxBufferSize}): raise them, or align offsets to 256 bytes.`,
      );
    }
    most = chunks[0][1] / excess;
  }
}

/** The scratch of the job's largest chunk. */
export function scratchBytesOf(target: ProgramOnDevice, job: Job): number {
  const entries = chunksOf(target, job)[0]?.[1] ?? 0;
  return job.scratch.reduce((sum, [perEntry, fixed]) => sum + perEntry * entries + fixed, 0);
}
