/** Output appears whole or not at all: it is written beside its destination, and renamed once everything is ready. */
import { randomUUID } from "node:crypto";
import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  mkdirSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { onExit } from "signal-exit";
import { FileError } from "../../../runtime/errors.ts";
import { attempt } from "./input-file.ts";
import { inputAt } from "./protected-inputs.ts";
import { realPath } from "./real-path.ts";

export type Append = (content: string | Uint8Array) => void;

interface PendingFile {
  /** As the user named it, and with links followed. */
  path: string;
  destination: string;
  temporary: string;
  /** The file that this one will replace. */
  replaced?: Stats;
}

const OWNER_ONLY = 0o600;
const PERMISSION_BITS = 0o777;

/** Refuses a destination whose replacement would lose something that the user did not offer. */
function prepare(path: string, others: PendingFile[]): PendingFile {
  const refuse = (cause: string): never => {
    throw new FileError(`Cannot write ${path}: ${cause}. Choose another name.`);
  };
  const replaced = statSync(path, { throwIfNoEntry: false });
  if (replaced && !replaced.isFile()) refuse("it is not a regular file");
  const input = inputAt(path);
  if (input !== undefined) refuse(`this command reads it as ${input}, which would be overwritten`);
  const destination = realPath(path);
  const clash = others.find((other) => other.destination === destination);
  if (clash) refuse(`this command also writes it as ${clash.path}, which would be overwritten`);
  // A rename would replace even a write-protected file.
  if (replaced) accessSync(destination, constants.W_OK);
  mkdirSync(dirname(destination), { recursive: true });
  return { path, destination, temporary: join(dirname(destination), `.fftgen-${randomUUID()}.tmp`), replaced };
}

function copyPermissions({ uid, gid, mode }: Stats, path: string): void {
  chmodSync(path, mode & PERMISSION_BITS);
  try {
    // Only root may give a file to another user.
    chownSync(path, process.getuid?.() === 0 ? uid : -1, gid);
  } catch {
    // The user is not in the old file's group, or the file system has no owners. The file is then the user's own.
  }
}

/** Runs `work`, which starts files with `create`. They replace their destinations only if all of it succeeds. */
export async function writeAtomically<T>(work: (create: (path: string) => Append) => T | Promise<T>): Promise<T> {
  const pending: PendingFile[] = [];
  const discard = (): void => {
    for (const { temporary } of pending) rmSync(temporary, { force: true });
  };
  const create = (path: string): Append => {
    const file = attempt(`write ${path}`, () => prepare(path, pending));
    // The file that it replaces may be private, so nobody else may read the new one until it has that file's mode.
    const mode = file.replaced && OWNER_ONLY;
    attempt(`write ${path}`, () => writeFileSync(file.temporary, "", { flag: "wx", mode }));
    pending.push(file);
    return (content) => attempt(`write ${path}`, () => writeFileSync(file.temporary, content, { flag: "a" }));
  };
  const stopListening = onExit(discard);
  try {
    const result = await work(create);
    for (const { path, temporary, replaced } of pending)
      if (replaced) attempt(`write ${path}`, () => copyPermissions(replaced, temporary));
    for (const { path, temporary, destination } of pending)
      attempt(`write ${path}`, () => renameSync(temporary, destination));
    return result;
  } finally {
    discard();
    stopListening();
  }
}
