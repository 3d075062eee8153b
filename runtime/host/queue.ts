/**
 * Starts a plan's transfers strictly in the order of asking. Each needs a set of buffers, and waits for one of two,
 * which bounds GPU memory. A transfer that reads the user's GPU objects cannot wait, since they could change meanwhile.
 */

/** The buffers that one transfer at a time uses, by name. */
export interface BufferSet {
  /** The shaders' input and output. */
  storage: Map<string, GPUBuffer>;
  /** Those that the host maps. */
  staging: Map<string, GPUBuffer>;
  /** Whether it serves one transfer, which then frees its staging buffers. */
  temporary?: boolean;
}

/** It must submit its commands before it returns its promise. */
export type Task = (set: BufferSet) => Promise<void>;

export interface TransferQueue {
  idle: BufferSet[];
  /** Each starts a task on the set that it is given. */
  waiting: ((set: BufferSet) => void)[];
  /** The device runs submissions in order, so temporary sets can share storage. Only their staging buffers add up. */
  temporaryStorage?: BufferSet["storage"];
}

const createSet = (): BufferSet => ({ storage: new Map(), staging: new Map() });

/** With two sets, one transfer is uploaded while the other is computed and read back. */
export const createTransferQueue = (): TransferQueue => ({
  idle: [createSet(), createSet()],
  waiting: [],
});

async function start({ idle, waiting }: TransferQueue, task: Task, set: BufferSet): Promise<void> {
  try {
    await task(set);
  } finally {
    if (!set.temporary) {
      if (waiting.length > 0) waiting.shift()?.(set);
      else idle.push(set);
    }
  }
}

export function enqueue(queue: TransferQueue, task: Task): Promise<void> {
  const { idle, waiting } = queue;
  const set = idle.pop();
  if (set) return start(queue, task, set);
  return new Promise((resolve) => waiting.push((freed) => resolve(start(queue, task, freed))));
}

function temporarySet(queue: TransferQueue): BufferSet {
  queue.temporaryStorage ??= new Map();
  return { storage: queue.temporaryStorage, staging: new Map(), temporary: true };
}

/** Starts every waiting task. */
export function flush(queue: TransferQueue): void {
  while (queue.waiting.length > 0) queue.waiting.shift()?.(temporarySet(queue));
}

/** Starts every waiting task and then this one, before it returns. */
export function startNow(queue: TransferQueue, task: Task): Promise<void> {
  flush(queue);
  return start(queue, task, queue.idle.pop() ?? temporarySet(queue));
}
