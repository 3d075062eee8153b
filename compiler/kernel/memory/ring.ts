/**
 * The cursor of a stream's ring. It lives on the GPU, as one command buffer may hold many runs. No pass can move a
 * cursor that its other workgroups still read, so there are two copies: the first pass makes the second, and the last
 * pass, which reads that one, moves the first.
 */
import { all, within } from "../../ir/condition.ts";
import { type Index, product, remainder, sum, variable } from "../../ir/integer.ts";
import { CURSORS, ENTRY, type Memory } from "../../recipe/steps.ts";
import { coordinate, type KernelBuilder, type Position } from "../builder.ts";
import { TILE } from "../order.ts";
import type { RingSettings } from "../settings.ts";

/** The cursor that this pass reads for an entry, and the place of its other copy. */
function cursorOf(builder: KernelBuilder, entry: Index) {
  const { capacity, pass } = builder.settings.ring as RingSettings;
  const storage = builder.resources.buffer(CURSORS.buffer, {
    space: "buffer",
    element: "u32",
    writable: pass !== "middle",
  });
  const start = product(sum(builder.size("firstEntry"), entry), CURSORS.words);
  const copy = pass === "last" ? 1 : 0;
  return { storage, cursor: storage.readIndex(sum(start, copy), capacity - 1), otherCopy: sum(start, 1 - copy) };
}

/** Where a position of an array lies in its ring, if it has one. */
export function positionInRing(builder: KernelBuilder, { ring, dims }: Memory, at: Position): Position {
  if (!ring) return at;
  const { name, size } = dims[ring.axis];
  const { cursor } = cursorOf(builder, dims[0].size === 1 ? sum() : coordinate(at, ENTRY));
  const unwrapped = sum(cursor, builder.size(ring.shift, ring.capacity), size === 1 ? 0 : at[name]);
  return { ...at, [name]: remainder(unwrapped, ring.capacity) };
}

/**
 * One invocation writes each entry's cursor. There are enough, as each entry has a line and each line an invocation.
 * On a CPU the first writes them all, in a phase of its own, which keeps the test out of the other loops.
 */
export function handOnCursors(builder: KernelBuilder): void {
  const { code, settings, thread, threads } = builder;
  if (!settings.ring || settings.ring.pass === "middle") return;
  const { capacity, step, pass } = settings.ring;
  const counter = settings.device.processor && code.freshName("entry");
  const entry = counter ? variable(counter, 2 ** 31) : sum(product(variable(TILE), threads), thread);
  const { storage, cursor, otherCopy } = cursorOf(builder, entry);
  const next = pass === "last" ? remainder(sum(cursor, builder.size(step, capacity)), capacity) : cursor;
  const write = (): void => storage.write(code, otherCopy, next);
  code.comment(
    pass === "last" ? "Move the history's cursor for the next run." : "Copy the history's cursor for the last pass.",
  );
  const entries = builder.size("entries");
  if (counter) {
    code.branch(all(within(thread, 1), within(variable(TILE), 1)) || [], () => code.loop(counter, entries, [], write));
    code.barrier("workgroup");
  } else code.branch(within(entry, entries) || [], write);
}
