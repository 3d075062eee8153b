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
  idle: BufferSet[];
  /** Each starts a task on the set that it is given. */
  waiting: ((set: BufferSet) => void)[];
  /** The device runs submissions in order, so temporary sets can share storage. Only their staging buffers add up. */
  temporaryStorage: BufferSet["storage"];
}

const createSet = (): BufferSet => ({ storage: new Map(), staging: new Map() });

/** With two sets, one transfer is uploaded while the other is computed and read back. */
export const createTransferQueue = (): TransferQueue => ({
  idle: [createSet(), createSet()],
  waiting: [],
  temporaryStorage: new Map(),
});

interface Owner {
  queue: TransferQueue;
  allocator: Allocator;
}

async function start({ queue: { idle, waiting }, allocator }: Owner, task: Task, set: BufferSet): Promise<void> {
  try {
    await task(set);
  } finally {
    if (set.temporary) allocator.free([...set.staging.values()]);
    else if (waiting.length > 0) waiting.shift()?.(set);
    else idle.push(set);
  }
}

export function enqueue(owner: Owner, task: Task): Promise<void> {
  const { idle, waiting } = owner.queue;
  const set = idle.pop();
  if (set) return start(owner, task, set);
  return new Promise((resolve) => waiting.push((freed) => resolve(start(owner, task, freed))));
}

const temporarySet = ({ temporaryStorage: storage }: TransferQueue): BufferSet => ({
  storage,
  staging: new Map(),
  temporary: true,
});

/** Starts every waiting task. */
export function flush(queue: TransferQueue): void {
  while (queue.waiting.length > 0) queue.waiting.shift()?.(temporarySet(queue));
}

/** Starts every waiting task and then this one, before it returns. */
export function startNow(owner: Owner, task: Task): Promise<void> {
  const { queue } = owner;
  flush(queue);
  return start(owner, task, queue.idle.pop() ?? temporarySet(queue));
}
