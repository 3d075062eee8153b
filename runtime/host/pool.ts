/** Lends a few sets of staging buffers to transfers, strictly in the order of asking. That bounds GPU memory. */
import type { Chunk } from "../binding/chunks.ts";
import type { Script } from "../binding/record.ts";

export interface Slot {
  buffers: Record<string, GPUBuffer>;
  /** The last transfer's bind groups, the very piece that they were made for, and how often they have served it. */
  script?: Script & { piece: Chunk; trips: number; next?: GPUCommandBuffer };
}

export interface Pool {
  idle: Slot[];
  /** Starts the task before returning if a slot is idle. */
  use(task: (slot: Slot) => Promise<void>): Promise<void>;
}

export function createPool(): Pool {
  // Two let one transfer be uploaded while the other is computed and read back.
  const idle: Slot[] = [{ buffers: {} }, { buffers: {} }];
  const waiting: ((slot: Slot) => void)[] = [];
  async function lend(task: (slot: Slot) => Promise<void>, slot: Slot): Promise<void> {
    try {
      await task(slot);
    } finally {
      const next = waiting.shift();
      if (next) next(slot);
      else idle.push(slot);
    }
  }
  return {
    idle,
    use(task) {
      const slot = idle.pop();
      return slot ? lend(task, slot) : new Promise((resolve) => waiting.push((slot) => resolve(lend(task, slot))));
    },
  };
}
