/**
 * WebAssembly memory for plans. A page can hold only about a hundred memories, so plans share them. None ever grows,
 * as that would detach every view of it: a plan that needs more room moves to another.
 *
 * The bottom of an arena holds what lasts for one call: a chunk's arrays, scratch and work memory. Calls never overlap,
 * so every plan uses the same bytes, which stay in the cache. What a plan keeps lies in a block at the top.
 */
import { roundUp } from "../../device/gpu.ts";
import { LimitError } from "../../errors.ts";

/** Each array starts on a cache line, and a kernel may read this far beyond either of its ends. */
export const PADDING = 64;

const PAGE_BYTES = 2 ** 16;
const MOST_BYTES = 2 ** 32;
/** Pages that nothing has touched take no physical memory. */
const SHARED_BYTES = 2 ** 24;
/** A plan whose jobs keep growing moves only a few times. */
const ROOM_TO_GROW = 1.25;
/** New plans go into the latest few. An older one is collected with the last of its plans and views. */
const OPEN_ARENAS = 2;

interface Extent {
  start: number;
  end: number;
}

export interface Block extends Extent {
  arena: Arena;
  /** Makes its bytes free. It does not keep the arena alive. */
  release(): void;
}

export interface Arena {
  memory: WebAssembly.Memory;
  buffer: ArrayBuffer;
  words: Uint32Array;
  /** Calls may use all the bytes below this. */
  callBytes: number;
  /** From the top down. */
  blocks: Extent[];
  /** The kernels' arguments that the bottom holds now. */
  written?: Uint32Array;
}

let openArenas: Arena[] = [];

/** The bytes that an array takes, with its padding. */
export const padded = (bytes: number): number => roundUp(bytes, PADDING) + PADDING;

const lackOfMemory = (needed: number, problem: string, cause?: unknown): LimitError =>
  new LimitError(`On the CPU this job needs ${needed} bytes of WebAssembly memory, ${problem}.`, { cause });

export function checkAddressable(needed: number): void {
  if (needed > MOST_BYTES) throw lackOfMemory(needed, "and the limit is 4 GiB: use smaller transforms, or a GPU");
}

function createArena(needed: number): Arena {
  checkAddressable(needed);
  const bytes = needed <= SHARED_BYTES ? SHARED_BYTES : Math.min(ROOM_TO_GROW * needed, MOST_BYTES);
  const pages = Math.ceil(bytes / PAGE_BYTES);
  try {
    const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
    const arena = { memory, buffer: memory.buffer, words: new Uint32Array(memory.buffer), callBytes: 0, blocks: [] };
    if (bytes === SHARED_BYTES) openArenas = [...openArenas, arena].slice(-OPEN_ARENAS);
    return arena;
  } catch (cause) {
    throw lackOfMemory(needed, "which this host cannot give: destroy unused plans, or use smaller transforms", cause);
  }
}

/** Whether calls may now use so many bytes at the arena's bottom. */
export function reserveForCalls(arena: Arena, bytes: number): boolean {
  if (bytes > (arena.blocks.at(-1)?.start ?? arena.buffer.byteLength)) return false;
  arena.callBytes = Math.max(arena.callBytes, bytes);
  return true;
}

/** A block in the highest gap that is wide enough and above `floor`. It may hold anything. */
export function allocateIn(arena: Arena, bytes: number, floor = 0): Block | undefined {
  const { blocks } = arena;
  let end = arena.buffer.byteLength;
  let place = 0;
  for (; place < blocks.length && blocks[place].end > end - bytes; place++) end = blocks[place].start;
  if (end - bytes < Math.max(floor, arena.callBytes)) return;
  const extent = { start: end - bytes, end };
  blocks.splice(place, 0, extent);
  const release = (): void => {
    if (blocks.includes(extent)) blocks.splice(blocks.indexOf(extent), 1);
  };
  return { ...extent, arena, release };
}

/** Blocks of these sizes in one arena, which also has `callBytes` for calls. */
export function allocate(sizes: number[], callBytes: number): Block[] {
  const tryIn = (arena: Arena): Block[] | undefined => {
    const blocks = sizes.flatMap((bytes) => allocateIn(arena, bytes, callBytes) ?? []);
    if (blocks.length === sizes.length && reserveForCalls(arena, callBytes)) return blocks;
    for (const block of blocks) block.release();
  };
  for (const arena of openArenas) {
    const blocks = tryIn(arena);
    if (blocks) return blocks;
  }
  return tryIn(createArena(sizes.reduce((sum, bytes) => sum + bytes, callBytes))) as Block[];
}
