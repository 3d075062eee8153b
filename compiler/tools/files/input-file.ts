/** Reads users' files, turning the system's failures into errors that name the file. */
import { closeSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { getSystemErrorMap } from "node:util";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { FileError, LimitError } from "../../../runtime/errors.ts";
import { protectInput } from "./protected-inputs.ts";

const MOST_ARRAY_FILE_BYTES = 2 ** 36;
const MOST_TEXT_FILE_BYTES = 2 ** 26;
export const BUFFER_BYTES = 2 ** 20;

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

/** UTF-8, or UTF-16 where a byte order mark says so, as browsers decode text. */
export const decodeText = (bytes: Uint8Array): string => legacyHookDecode(bytes);

/** Reads a file that the command is going to replace, and which is therefore not protected as an input. */
export function readDestination(path: string): string {
  sizeOf(path, MOST_TEXT_FILE_BYTES);
  return decodeText(attempt(`read ${path}`, () => readFileSync(path)));
}

export function readText(path: string): string {
  const text = readDestination(path);
  protectInput(path);
  if (!text.includes("\0")) return text;
  throw new FileError(`${path} is binary, or UTF-16 with no byte order mark, or UTF-32. Save it as UTF-8 text.`);
}

/** A binary file of any size, with a buffer that holds the part of it that was read last. */
export class InputFile {
  readonly path: string;
  readonly size: number;
  readonly view = new DataView(new ArrayBuffer(BUFFER_BYTES));
  readonly #handle: number;
  #bufferStart = 0;
  #bufferEnd = 0;

  constructor(path: string) {
    this.path = path;
    this.size = sizeOf(path, MOST_ARRAY_FILE_BYTES);
    protectInput(path);
    this.#handle = attempt(`read ${path}`, () => openSync(path, "r"));
  }

  /** An error whose message is the file's name and then `complaint`. */
  error(complaint: string): FileError {
    return new FileError(`${this.path} ${complaint}`);
  }

  /** Refuses a file that ends before byte `end`; `what` names the part that needs it. */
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
    const at = this.load(position, length);
    return Buffer.from(new Uint8Array(this.view.buffer, at, length));
  }

  /** Brings a range of at most `BUFFER_BYTES` into `view`, and says where it lies there. */
  load(position: number, length: number): number {
    if (position < this.#bufferStart || position + length > this.#bufferEnd) {
      this.#bufferStart = position;
      this.#bufferEnd = Math.min(position + BUFFER_BYTES, this.size);
      this.fill(new Uint8Array(this.view.buffer, 0, this.#bufferEnd - position), position);
    }
    return position - this.#bufferStart;
  }

  close(): void {
    closeSync(this.#handle);
  }
}
