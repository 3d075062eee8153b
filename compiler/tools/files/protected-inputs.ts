/**
 * Remembers each file that a command reads, so that the command cannot replace or remove it. Every reader of users' files
 * reports here and the one writer asks here, so a new kind of input needs no check of its own.
 */
import { AsyncLocalStorage } from "node:async_hooks";
import { statSync } from "node:fs";

/** From a file's identity to the path by which it was read. */
const inputs = new AsyncLocalStorage<Map<string, string>>();

/** The same for every path to one file: through symbolic links, hard links, or another letter case. */
function identityOf(path: string): string | undefined {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return stats && `${stats.dev}:${stats.ino}`;
}

export const withProtectedInputs = <T>(command: () => T): T => inputs.run(new Map(), command);

export function protectInput(path: string): void {
  const identity = identityOf(path);
  if (identity) inputs.getStore()?.set(identity, path);
}

/** The path by which the running command has read this file, if it has. */
export function inputAt(path: string): string | undefined {
  const identity = identityOf(path);
  return identity && inputs.getStore()?.get(identity);
}
