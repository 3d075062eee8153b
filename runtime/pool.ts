/** Lends a few sets of staging buffers to transfers, strictly in the order of asking. That bounds GPU memory. */
import type { Chunk } from "./chunks.ts";
import type { Script } from "./record.ts";

export interface Slot {
  buffers: Record<string, GPUBuffer>;
  /** The last transfer's bind groups, and the very piece that they were made for. */
  script?: Script;
  piece?: Chunk;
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
  const release = (slot: Slot): void => {
    const next = waiting.shift();
    if (next) next(slot);
    else idle.push(slot);
  };
  return {
    idle,
    use: (task) =>
      new Promise((resolve, reject) => {
        const start = (slot: Slot): void => {
          task(slot)
            .finally(() => release(slot))
            .then(resolve, reject);
        };
        const slot = idle.pop();
        if (slot) start(slot);
        else waiting.push(start);
      }),
  };
}
