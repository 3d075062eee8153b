/** Reads users' files, turning the system's failures into errors that name the file. */
import { closeSync, openSync, readSync, statSync } from "node:fs";
import { getSystemErrorMap } from "node:util";
import { FftError, FileError, LimitError } from "../../../runtime/errors.ts";
import { protectInput } from "./protected-inputs.ts";

export const MOST_ARRAY_FILE_BYTES = 2 ** 36;
export const BUFFER_BYTES = 2 ** 20;
const HEAD_BYTES = 16;
const PIECE_BYTES = 2 ** 16;
/** A small file may not unpack to a huge one: past this size, the ratio between the two is limited. */
const FREELY_UNPACKED_BYTES = 2 ** 28;
const MOST_UNPACKING_RATIO = 200;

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

export function sizeOf(path: string, most: number): number {
  const stats = attempt(`read ${path}`, () => statSync(path));
  if (!stats.isFile()) {
    throw new FileError(`Cannot read ${path}: it is ${stats.isDirectory() ? "a folder" : "not a regular file"}.`);
  }
  if (stats.size > most) throw new LimitError(`${path} has ${stats.size} bytes; the limit is ${most}.`);
  return stats.size;
}

/** A binary file of any size, with a buffer that holds the part of it that was read last. */
export class InputFile {
  /** What messages call the file. */
  readonly path: string;
  size: number;
  readonly view = new DataView(new ArrayBuffer(BUFFER_BYTES));
  protected readonly handle: number;
  #bufferStart = 0;
  #bufferEnd = 0;

  constructor(path: string, handle: number, size: number) {
    this.path = path;
    this.handle = handle;
    this.size = size;
  }

  static open(path: string): InputFile {
    const size = sizeOf(path, MOST_ARRAY_FILE_BYTES);
    protectInput(path);
    const handle = attempt(`read ${path}`, () => openSync(path, "r"));
    return new InputFile(path, handle, size);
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

  /** Refuses a compressed file that would unpack to an unreasonable size. `remedy` is a way around the limit. */
  allowUnpacking(bytes: number, remedy: string): void {
    const most = Math.min(MOST_ARRAY_FILE_BYTES, Math.max(FREELY_UNPACKED_BYTES, MOST_UNPACKING_RATIO * this.size));
    if (bytes <= most) return;
    throw new LimitError(
      `${this.path} claims to unpack to ${bytes} bytes; the limit for a file of ${this.size} is ${most}. If it is not damaged, ${remedy}.`,
    );
  }

  damaged(cause: string): FileError {
    return this.error(`is damaged or truncated: ${cause.replace(/\.$/, "")}. Copy or save it again.`);
  }

  /** Runs a library's decoder, and blames this file for the library's errors. */
  async decoding<T>(decode: () => T | Promise<T>): Promise<T> {
    try {
      return await decode();
    } catch (error) {
      throw error instanceof FftError ? error : this.damaged(String((error as Error).message).slice(0, 200));
    }
  }

  fill(bytes: Uint8Array, position: number): void {
    for (let done = 0; done < bytes.length; ) {
      const rest = bytes.subarray(done, done + 2 ** 30);
      const count = attempt(`read ${this.path}`, () => readSync(this.handle, rest, 0, rest.length, position + done));
      if (count === 0) throw this.error("became shorter while it was being read.");
      done += count;
    }
  }

  bytes(position: number, length: number, what: string): Buffer {
    this.require(position + length, what);
    const bytes = Buffer.allocUnsafeSlow(length);
    this.fill(bytes, position);
    return bytes;
  }

  /** Its first bytes as text, which tell most formats apart. */
  get head(): string {
    return this.bytes(0, Math.min(HEAD_BYTES, this.size), "its header").toString("latin1");
  }

  *pieces(start = 0, end = this.size, pieceBytes = PIECE_BYTES): Generator<Buffer> {
    for (let at = start; at < end; at += pieceBytes) yield this.bytes(at, Math.min(pieceBytes, end - at), "its data");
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
    closeSync(this.handle);
  }
}
