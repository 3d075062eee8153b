/** Brings an output folder up to date. It replaces and removes only what fftgen wrote and nobody has changed since. */
import { constants } from "node:buffer";
import { existsSync, lstatSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { FileError } from "../../../runtime/errors.ts";
import { writeAtomically } from "../files/atomic.ts";
import { attempt } from "../files/input-file.ts";
import { inputAt } from "../files/protected-inputs.ts";
import { decodeText } from "../files/text/read-text.ts";
import { checksum, type Header, readHeader } from "./header.ts";
import { rivalConfig } from "./owner.ts";

/** By file name. */
export type Files = Map<string, string | Uint8Array>;

export interface Changes {
  written: string[];
  unchanged: string[];
  removed: string[];
  /** No longer generated, but not safe to remove. */
  kept: { name: string; reason: string }[];
  /** Why some of `written` need `--force`, a sentence for each. */
  conflicts: string[];
}

const TEXT_FILE = /\.(ts|js|json|wgsl)$/;
const MANIFEST_PART = /\.(shader\d+\.wgsl|table\d+\.bin)$/;

const bytesOf = (path: string): Buffer => attempt(`read ${path}`, () => readFileSync(path));
/** Git may have changed the line endings. */
const textOf = (path: string): string => decodeText(bytesOf(path)).replaceAll("\r\n", "\n");
/** The name of the transform that a file belongs to. */
const stemOf = (name: string): string => name.split(".")[0];

/** The regular files that fftgen wrote. A binary table has no header, but its manifest lists its checksum. */
function generatedFiles(folder: string, isRelevant: (name: string) => boolean): Map<string, Header> {
  const entries = existsSync(folder)
    ? attempt(`write to ${folder}`, () => readdirSync(folder, { withFileTypes: true }))
    : [];
  const names = new Set(entries.filter((entry) => entry.isFile()).map(({ name }) => name));
  const generated = new Map<string, Header>();
  for (const name of names) {
    const path = join(folder, name);
    // Whatever fftgen wrote as text was one string.
    if (!TEXT_FILE.test(name) || !isRelevant(name) || lstatSync(path).size > constants.MAX_STRING_LENGTH) continue;
    const text = textOf(path);
    const header = readHeader(name, text);
    if (!header) continue;
    generated.set(name, header);
    const tables: Record<string, string> = (name.endsWith(".json") && parse(text)?.checksums) || {};
    for (const [table, sum] of Object.entries(tables)) {
      if (names.has(table))
        generated.set(table, { owner: header.owner, edited: checksum(bytesOf(join(folder, table))) !== sum });
    }
  }
  return generated;
}

function holds(path: string, content: string | Uint8Array): boolean {
  return typeof content === "string" ? textOf(path) === content : bytesOf(path).equals(content);
}

/** What it would take for `folder` to hold `files`, on behalf of the config `owner` or, without one, of flags. */
export function compare(folder: string, files: Files, owner?: string): Changes {
  const stems = new Set([...files.keys()].map(stemOf));
  const generated = generatedFiles(folder, (name) => owner !== undefined || stems.has(stemOf(name)));
  const changes: Changes = { written: [], unchanged: [], removed: [], kept: [], conflicts: [] };

  function compareWanted(name: string, content: string | Uint8Array): void {
    const path = join(folder, name);
    const stats = attempt(`write ${path}`, () => lstatSync(path, { throwIfNoEntry: false }));
    const header = generated.get(name);
    const isComparable = header !== undefined || (stats?.isFile() && stats.size === content.length);
    if (isComparable && holds(path, content)) {
      changes.unchanged.push(name);
      return;
    }
    if (stats && !header) {
      throw new FileError(`${path} exists, and fftgen did not write it. Move it, or choose another name or folder.`);
    }
    changes.written.push(name);
    const rival = rivalConfig(header?.owner, owner, folder);
    if (rival) changes.conflicts.push(`${path} belongs to the config ${rival}.`);
    else if (header?.edited) changes.conflicts.push(`${path} was edited after it was generated.`);
  }

  function compareUnwanted(name: string, header: Header): void {
    if (rivalConfig(header.owner, owner, folder)) return;
    const isOwn = owner !== undefined && header.owner === owner;
    const isOldFormat = owner !== undefined && header.owner !== undefined && stems.has(stemOf(name));
    const isOldPart = MANIFEST_PART.test(name) && files.has(`${stemOf(name)}.json`);
    if (!isOwn && !isOldFormat && !isOldPart) {
      const isUnclaimed = owner !== undefined && header.owner !== undefined;
      if (isUnclaimed) changes.kept.push({ name, reason: "it may come from another config; remove it if not" });
    } else if (header.edited) changes.kept.push({ name, reason: "it was edited" });
    else if (inputAt(join(folder, name))) changes.kept.push({ name, reason: "this command reads it" });
    else changes.removed.push(name);
  }

  for (const [name, content] of files) compareWanted(name, content);
  for (const [name, header] of generated) if (!files.has(name)) compareUnwanted(name, header);
  return changes;
}

export async function apply(folder: string, files: Files, changes: Changes, force: boolean): Promise<void> {
  const { written, removed, conflicts } = changes;
  if (conflicts.length > 0 && !force) {
    const them = conflicts.length === 1 ? "it" : "them";
    throw new FileError(
      `${conflicts.join("\n")}\nNothing was written. Choose another name, or replace ${them} with --force.`,
    );
  }
  await writeAtomically((create) => {
    for (const name of written) create(join(folder, name))(files.get(name) as string | Uint8Array);
  });
  for (const name of removed) attempt(`remove ${join(folder, name)}`, () => rmSync(join(folder, name)));
}
