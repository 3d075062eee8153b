import type { Allocator } from "./allocator.ts";

/** For each plan, which its allocator stands for, and each scratch number: the buffers made so far, the smallest first. */
const made = new WeakMap<Allocator, GPUBuffer[][]>();

interface Owner {
  device: GPUDevice;
  allocator: Allocator;
  variant: { scratchLimit: number };
}

/** A plan's scratch buffer number `index`, of at least `bytes`, which all its bindings share. */
export function scratchOf({ device, allocator, variant }: Owner, index: number, bytes: number): GPUBuffer {
  const byIndex = made.get(allocator) ?? [];
  made.set(allocator, byIndex);
  // The allocator frees a buffer whose creation ran out of memory.
  const buffers = byIndex[index]?.filter(allocator.owns) ?? [];
  const fitting = buffers.find(({ size }) => size >= bytes);
  if (fitting) return fitting;
  // Earlier bindings still use the outgrown buffers. Doubling keeps their sum in proportion.
  const doubled = 2 * (buffers.at(-1)?.size ?? 0);
  const limit = bytes > variant.scratchLimit ? Infinity : variant.scratchLimit;
  const buffer = allocator.allocate(Math.max(bytes, Math.min(doubled, device.limits.maxBufferSize, limit)));
  byIndex[index] = [...buffers, buffer];
  return buffer;
}
