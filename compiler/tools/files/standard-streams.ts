/** Standard input and output in the place of a file. */
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { FileError } from "../../../runtime/errors.ts";
import type { InputFile } from "./input-file.ts";
import type { OpenFiles } from "./open-files.ts";
import { protectInput } from "./protected-inputs.ts";

/** The name that stands for either. */
export const STANDARD_STREAM = "-";

/** Reads it to its end, since shapes depend on the length. */
export async function readStandardInput(files: OpenFiles): Promise<InputFile> {
  if (process.stdin.isTTY) throw new FileError("Nothing is piped into standard input. Pipe data in, or name a file.");
  // The shell may have redirected it from the file that the command is to write.
  protectInput("/dev/stdin");
  const file = files.temporary("Standard input");
  for await (const piece of process.stdin) file.append(piece);
  return file;
}

/** A reader that leaves early is no failure. */
export const copyToStandardOutput = (file: InputFile): Promise<void> =>
  pipeline(Readable.from(file.pieces()), process.stdout, { end: false }).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
