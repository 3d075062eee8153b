/** Brings an output folder up to date, touching only what fftgen wrote. */
import { existsSync, lstatSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { FileError } from "../../../runtime/errors.ts";
import { writeAtomically } from "../files/atomic.ts";
import { attempt, readText } from "../files/input-file.ts";
import { checksum, readStamp, type Stamp } from "./header.ts";

/** By file name. */
export type Files = Map<string, string | Uint8Array>;

export interface Changes {
  written: string[];
  unchanged: string[];
  removed: string[];
  /** Stale, but edited since they were written, and so left in place. */
  kept: string[];
}

const STAMPED = /\.(ts|js|json|wgsl)$/;
const LARGEST_OWN_BYTES = 2 ** 26;

/** Git may have changed the line endings. */
const textOf = (path: string): string => readText(path).replaceAll("\r\n", "\n");
const bytesOf = (path: string): Buffer => attempt(`read ${path}`, () => readFileSync(path));

/** The regular files that fftgen wrote. A binary table has no stamp, but its manifest lists it. */
function ownFiles(folder: string, isRelevant: (name: string) => boolean): Map<string, Stamp> {
  const entries = existsSync(folder)
    ? attempt(`write to ${folder}`, () => readdirSync(folder, { withFileTypes: true }))
    : [];
  const names = new Set(entries.filter((entry) => entry.isFile()).map(({ name }) => name));
  const own = new Map<string, Stamp>();
  for (const name of names) {
    const path = join(folder, name);
    if (!STAMPED.test(name) || !isRelevant(name) || lstatSync(path).size > LARGEST_OWN_BYTES) continue;
    const text = textOf(path);
    const stamp = readStamp(name, text);
    if (!stamp) continue;
    own.set(name, stamp);
    const tables: Record<string, string> = (name.endsWith(".json") && parse(text)?.checksums) || {};
    for (const [table, sum] of Object.entries(tables)) {
      if (names.has(table))
        own.set(table, { owner: stamp.owner, edited: checksum(bytesOf(join(folder, table))) !== sum });
    }
  }
  return own;
}

const stemOf = (name: string): string => name.split(".")[0];

/**
 * What it would take for `folder` to hold `files`. Stale files are all others of the config `owner`, or without a
 * config, the numbered shaders and tables that a manifest of the same name no longer needs.
 */
export function compare(folder: string, files: Files, owner?: string): Changes {
  const stems = new Set([...files.keys()].map(stemOf));
  const own = ownFiles(folder, (name) => owner !== undefined || stems.has(stemOf(name)));
  const changes: Changes = { written: [], unchanged: [], removed: [], kept: [] };
  for (const [name, content] of files) {
    const path = join(folder, name);
    const stats = attempt(`write ${path}`, () => lstatSync(path, { throwIfNoEntry: false }));
    const same =
      stats?.isFile() &&
      (typeof content === "string"
        ? own.has(name) && textOf(path) === content
        : stats.size === content.length && bytesOf(path).equals(content));
    if (stats && !same && !own.has(name)) {
      throw new FileError(`${path} exists, and fftgen did not write it. Move it, or choose another name or folder.`);
    }
    changes[same ? "unchanged" : "written"].push(name);
  }
  for (const [name, stamp] of own) {
    const isReplaced = files.has(`${stemOf(name)}.json`) && /\.\w+\d\.(wgsl|bin)$/.test(name);
    if (files.has(name) || stamp.owner !== owner || (!owner && !isReplaced)) continue;
    changes[stamp.edited ? "kept" : "removed"].push(name);
  }
  return changes;
}

export async function apply(folder: string, files: Files, { written, removed }: Changes): Promise<void> {
  await writeAtomically((create) => {
    for (const name of written) create(join(folder, name))(files.get(name) as string | Uint8Array);
  });
  for (const name of removed) attempt(`remove ${join(folder, name)}`, () => rmSync(join(folder, name)));
}
