/** The files that one run has open: the user's, and temporary ones. */
import { randomUUID } from "node:crypto";
import { openSync, unlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { LimitError } from "../../../runtime/errors.ts";
import { attempt, InputFile, MOST_ARRAY_FILE_BYTES } from "./input-file.ts";

const inTemporaryFolder = <T>(path: string, call: () => T): T =>
  attempt(`keep the data of ${path} in the temporary folder ${tmpdir()} (TMPDIR names another)`, call);

/** Holds decoded or piped data on disk, so that memory does not grow with it and it can be read in any order. */
export class TemporaryFile extends InputFile {
  constructor(path: string) {
    const place = join(tmpdir(), `fftgen-${randomUUID()}.tmp`);
    super(
      path,
      inTemporaryFolder(path, () => openSync(place, "wx+", 0o600)),
      0,
    );
    // An open file outlives its name, so nothing is left behind however the process ends.
    unlinkSync(place);
  }

  append(content: string | ArrayBufferView): void {
    const bytes =
      typeof content === "string"
        ? Buffer.from(content)
        : new Uint8Array(content.buffer, content.byteOffset, content.byteLength);
    if (this.size + bytes.length > MOST_ARRAY_FILE_BYTES)
      throw new LimitError(`${this.path} has more than ${MOST_ARRAY_FILE_BYTES} bytes of data, which is the limit.`);
    inTemporaryFolder(this.path, () => writeFileSync(this.handle, bytes));
    this.size += bytes.length;
  }
}

export class OpenFiles {
  readonly #files: InputFile[] = [];

  open(path: string): InputFile {
    return this.#keep(InputFile.open(path));
  }

  /** `path` is the user's file that this one stands for in messages. */
  temporary(path: string): TemporaryFile {
    return this.#keep(new TemporaryFile(path));
  }

  #keep<File extends InputFile>(file: File): File {
    this.#files.push(file);
    return file;
  }

  [Symbol.dispose](): void {
    for (const file of this.#files) file.close();
  }
}
