/** Reads users' files, turning the system's failures into errors that name the file. */
import { closeSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { getSystemErrorMap } from "node:util";
import { FileError, LimitError } from "../../../runtime/errors.ts";

const MOST_ARRAY_FILE_BYTES = 2 ** 36;
const MOST_TEXT_FILE_BYTES = 2 ** 26;
export const WINDOW_BYTES = 2 ** 20;

/** Runs a call to the file system; `action` completes "Cannot ...". */
export function attempt<T>(action: string, call: () => T): T {
  try {
    return call();
  } catch (error) {
    const { errno, message } = error as NodeJS.ErrnoException;
    if (errno === undefined) throw error;
    throw new FileError(`Cannot ${action}: ${getSystemErrorMap().get(errno)?.[1] ?? message}.`);
  }
}

function sizeOf(path: string, most: number): number {
  const stats = attempt(`read ${path}`, () => statSync(path));
  if (!stats.isFile()) {
    throw new FileError(`Cannot read ${path}: it is ${stats.isDirectory() ? "a folder" : "not a regular file"}.`);
  }
  if (stats.size > most) throw new LimitError(`${path} has ${stats.size} bytes; the limit is ${most}.`);
  return stats.size;
}

/** The decoder drops a byte order mark. */
export function readText(path: string): string {
  sizeOf(path, MOST_TEXT_FILE_BYTES);
  return new TextDecoder().decode(attempt(`read ${path}`, () => readFileSync(path)));
}

/** A binary file of any size, seen through a window that moves. */
export class InputFile {
  readonly path: string;
  readonly size: number;
  readonly window = new DataView(new ArrayBuffer(WINDOW_BYTES));
  readonly #handle: number;
  #windowStart = 0;
  #windowEnd = 0;

  constructor(path: string) {
    this.path = path;
    this.size = sizeOf(path, MOST_ARRAY_FILE_BYTES);
    this.#handle = attempt(`read ${path}`, () => openSync(path, "r"));
  }

  /** An error whose message is the file's name and then `complaint`. */
  error(complaint: string): FileError {
    return new FileError(`${this.path} ${complaint}`);
  }

  require(end: number, what: string): void {
    if (end <= this.size) return;
    throw this.error(`is truncated: it has ${this.size} bytes, but ${what} needs ${end}. Copy or save it again.`);
  }

  fill(bytes: Uint8Array, position: number): void {
    for (let done = 0; done < bytes.length; ) {
      const rest = bytes.subarray(done, done + 2 ** 30);
      const count = attempt(`read ${this.path}`, () => readSync(this.#handle, rest, 0, rest.length, position + done));
      if (count === 0) throw this.error("became shorter while it was being read.");
      done += count;
    }
  }

  bytes(position: number, length: number, what: string): Buffer {
    this.require(position + length, what);
    const at = this.show(position, length);
    return Buffer.from(new Uint8Array(this.window.buffer, at, length));
  }

  /** Brings a range of at most `WINDOW_BYTES` into the window, and says where it lies there. */
  show(position: number, length: number): number {
    if (position < this.#windowStart || position + length > this.#windowEnd) {
      this.#windowStart = position;
      this.#windowEnd = Math.min(position + WINDOW_BYTES, this.size);
      this.fill(new Uint8Array(this.window.buffer, 0, this.#windowEnd - position), position);
    }
    return position - this.#windowStart;
  }

  close(): void {
    closeSync(this.#handle);
  }
}
