/**
 * The commonest call: one array in and one out, of one chunk, with no option but `out`. A transform of 64 points takes
 * about as long as matching a signature does, so a call like the last one of this kind goes straight to its copies.
 */

import { type BoundChunk, playChunk } from "../memory/chunks.ts";
import type { Numbers } from "../memory/copies.ts";
import type { KnownCall } from "./known-call.ts";

export interface Shortcut {
  /** In the arena. The user's arrays are of the same classes and lengths. */
  input: Numbers;
  output: Numbers;
  chunk: BoundChunk;
  hasOut: boolean;
}

export function shortcutOf({
  transfer: { operands, steps },
  options,
  doubtful,
  blanks,
}: KnownCall): Shortcut | undefined {
  const [{ chunk, before, after }] = steps;
  const hasSizes = options.keys.some((key, place) => key !== "out" && options.items[place].value !== undefined);
  if (operands.length > 2 || steps.length > 1 || hasSizes || doubtful.length > 0) return;
  if ([before[0], after[0]].some(({ parts, runStarts }) => parts || runStarts)) return;
  return { input: before[0].staged, output: after[0].staged, chunk, hasOut: !blanks[1] };
}

const isLike = (given: unknown, staged: Numbers): given is Numbers =>
  (given as object)?.constructor === staged.constructor && (given as Numbers).length === staged.length;

/** Gives nothing, and does nothing, unless the call is of the shortcut's kind. */
export function takeShortcut(
  { input, output, chunk, hasOut }: Shortcut,
  given: unknown,
  options: unknown,
): Numbers | undefined {
  let out: unknown;
  if (options !== undefined) {
    if ((options as object)?.constructor !== Object) return;
    for (const key in options as object) if (key !== "out") return;
    ({ out } = options as { out?: unknown });
  }
  if (!isLike(given, input) || !(hasOut ? isLike(out, output) : out === undefined)) return;
  input.set(given);
  playChunk(chunk);
  if (!out) return output.slice();
  (out as Numbers).set(output);
  return out as Numbers;
}
