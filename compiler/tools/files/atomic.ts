/** Output appears whole or not at all: it is written beside its destination, and renamed once everything is ready. */
import { randomUUID } from "node:crypto";
import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { FileError } from "../../../runtime/errors.ts";
import { attempt } from "./input-file.ts";

export type Append = (content: string | Uint8Array) => void;

interface Draft {
  path: string;
  destination: string;
  temporary: string;
}

function draftFor(path: string): Draft {
  const exists = existsSync(path);
  if (exists && !statSync(path).isFile()) throw new FileError(`Cannot write ${path}: it is not a regular file.`);
  const destination = exists ? realpathSync(path) : path;
  mkdirSync(dirname(destination), { recursive: true });
  return { path, destination, temporary: join(dirname(destination), `.fftgen-${randomUUID()}.tmp`) };
}

/** Runs `work`, which starts files with `create`. They replace their destinations only if all of it succeeds. */
export async function writeAtomically<T>(work: (create: (path: string) => Append) => T | Promise<T>): Promise<T> {
  const drafts: Draft[] = [];
  const discard = (): void => {
    for (const { temporary } of drafts) rmSync(temporary, { force: true });
  };
  const create = (path: string): Append => {
    const draft = attempt(`write ${path}`, () => draftFor(path));
    attempt(`write ${path}`, () => closeSync(openSync(draft.temporary, "wx")));
    drafts.push(draft);
    return (content) => attempt(`write ${path}`, () => writeFileSync(draft.temporary, content, { flag: "a" }));
  };
  const interrupt = (signal: NodeJS.Signals): void => {
    discard();
    process.kill(process.pid, signal);
  };
  process.on("exit", discard).once("SIGINT", interrupt).once("SIGTERM", interrupt);
  try {
    const result = await work(create);
    for (const { path, temporary, destination } of drafts)
      attempt(`write ${path}`, () => renameSync(temporary, destination));
    return result;
  } finally {
    process.off("exit", discard).off("SIGINT", interrupt).off("SIGTERM", interrupt);
    discard();
  }
}
