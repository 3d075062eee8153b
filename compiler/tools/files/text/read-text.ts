/** Reads users' text files whole. */
import { readFileSync } from "node:fs";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { FileError } from "../../../../runtime/errors.ts";
import { attempt, sizeOf } from "../input-file.ts";
import { protectInput } from "../protected-inputs.ts";

export const MOST_TEXT_FILE_BYTES = 2 ** 26;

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
