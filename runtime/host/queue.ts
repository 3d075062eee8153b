/**
 * Starts a plan's transfers strictly in the order of asking. Each needs a set of buffers, and waits for one of two,
 * which bounds GPU memory. A transfer that reads the user's GPU objects cannot wait, since they could change meanwhile.
 */
import type { Allocator } from "../device/allocator.ts";

/** The buffers that one transfer at a time uses, by name. */
export interface BufferSet {
  /** The shaders' input and output. */
  storage: Map<string, GPUBuffer>;
  /** Those that the host maps. */
  staging: Map<string, GPUBuffer>;
  /** Whether it is destroyed after one transfer. */
  temporary?: boolean;
}

/** It must submit its commands before it returns its promise. */
export type Task = (set: BufferSet) => Promise<void>;

export interface TransferQueue {
  /** Whether a task that is added now has to wait. */
  isFull(): boolean;
  add(task: Task): Promise<void>;
  /** Starts every waiting task and then this one, before it returns. */
  startNow(task: Task): Promise<void>;
  /** Starts every waiting task. */
  flush(): void;
}

const createSet = (): BufferSet => ({ storage: new Map(), staging: new Map() });

export function createTransferQueue(allocator: Allocator): TransferQueue {
  // With two, one transfer is uploaded while the other is computed and read back.
  const idle = [createSet(), createSet()];
  const waiting: ((set: BufferSet) => void)[] = [];
  // The device runs submissions in order, so temporary sets can share storage. Only their staging buffers add up.
  const { storage } = createSet();
  const temporarySet = (): BufferSet => ({ storage, staging: new Map(), temporary: true });

  function release(set: BufferSet): void {
    if (set.temporary) allocator.free([...set.staging.values()]);
    else if (waiting.length > 0) waiting.shift()?.(set);
    else idle.push(set);
  }

  async function start(task: Task, set: BufferSet): Promise<void> {
    try {
      await task(set);
    } finally {
      release(set);
    }
  }

  function flush(): void {
    while (waiting.length > 0) waiting.shift()?.(temporarySet());
  }

  return {
    flush,
    isFull: () => idle.length === 0,
    add(task) {
      const set = idle.pop();
      return set ? start(task, set) : new Promise((resolve) => waiting.push((freed) => resolve(start(task, freed))));
    },
    startNow(task) {
      flush();
      return start(task, idle.pop() ?? temporarySet());
    },
  };
}
