/** Works out the kernels' arguments for each chunk of a job, once, so that playing it takes nothing but the calls. */
import { rangeOf } from "../../binding/job.ts";
import type { Resource } from "../../program.ts";
import { evaluate, type Variables } from "../../size.ts";
import { type CpuKernel, kernelsIn } from "../module.ts";
import type { Arena } from "./arena.ts";
import type { CpuContext } from "./context.ts";
import type { CallLayout } from "./layout.ts";

interface Call {
  kernel: CpuKernel;
  block: number;
  workgroups: number;
}

export interface BoundChunk {
  first: number;
  count: number;
  arena: Arena;
  /** The arguments of all its dispatches, which go at address 0. */
  words: Uint32Array;
  calls: Call[];
}

export function bindChunks({ variant, home, offsets }: CpuContext, layout: CallLayout): BoundChunk[] {
  const { job, chunkEntries, whole, addresses, argumentAddresses, workAddress } = layout;
  const kernels = kernelsIn(variant, home.arena.memory);
  const firstKernel = job.dispatches === variant.setup ? variant.dispatches.length : 0;
  return Array.from({ length: Math.ceil(job.entries / chunkEntries) }, (_, index) => {
    const first = index * chunkEntries;
    const count = Math.min(chunkEntries, job.entries - first);
    const variables: Variables = { ...job.free, firstEntry: first, entries: count };
    const originOf = (resource: Resource): number => rangeOf(job, resource, whole.has(resource) ? first : 0, count)[0];
    for (const { id, resource, start, stride, elementBytes } of job.operands) {
      variables[`${id}Offset`] =
        (start + (whole.has(resource) ? first * stride : 0) - originOf(resource)) / elementBytes;
    }
    function addressOf(resource: Resource): number {
      const address = addresses.get(resource);
      if (address === undefined) return home.start + offsets[resource as number];
      return address + originOf(resource) - rangeOf(job, resource)[0];
    }
    const words = job.dispatches.flatMap(({ bindings, uniforms }) => [
      workAddress,
      ...bindings.map(({ resource }) => addressOf(resource)),
      ...uniforms.map((size) => evaluate(size, variables)),
    ]);
    const distinct = job.dispatches.map(({ workgroups }, place) => ({
      kernel: kernels[firstKernel + place],
      block: argumentAddresses[place],
      workgroups: evaluate(workgroups, variables),
    }));
    const calls = job.sequence.map((place) => distinct[place]).filter(({ workgroups }) => workgroups > 0);
    return { first, count, arena: home.arena, words: new Uint32Array(words), calls };
  });
}

export function playChunk({ arena, words, calls }: BoundChunk): void {
  if (arena.written !== words) {
    arena.words.set(words);
    arena.written = words;
  }
  for (let place = 0; place < calls.length; place++) {
    const { kernel, block, workgroups } = calls[place];
    kernel(block, workgroups);
  }
}
