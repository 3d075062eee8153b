import { existsSync } from "node:fs";
import type { EntryHeader, TuningEntry } from "../../../program/tuning/entry.ts";
import { checkTuning, entriesBeside, type Tuning, withEntry } from "../../../program/tuning/tuning.ts";
import { writeAtomically } from "../atomic.ts";
import { within } from "../within.ts";
import { parseJson } from "./json.ts";
import { readDestination, readText } from "./read-text.ts";

const parseTuning = (text: string, path: string): Promise<Tuning> => {
  const given = parseJson(text, path);
  return within(path, () => checkTuning(given));
};

export const readTuning = async (path: string | undefined): Promise<Tuning | undefined> =>
  path === undefined ? undefined : parseTuning(readText(path), path);

/** The file that `tune` adds to need not exist yet. */
async function readForSaving(path: string): Promise<Tuning | undefined> {
  return existsSync(path) ? parseTuning(readDestination(path), path) : undefined;
}

/** Throws whatever would stop `saveEntry` from keeping the file's other entries. */
export async function checkSaving(path: string, header: EntryHeader): Promise<void> {
  const tuning = await readForSaving(path);
  await within(path, () => entriesBeside(tuning, header));
}

/** A line for each field of an entry. */
function textOf({ format, entries }: Tuning): string {
  const blocks = entries.map((entry) => {
    const fields = Object.entries(entry).map(
      ([name, value]) => `      ${JSON.stringify(name)}: ${JSON.stringify(value)}`,
    );
    return `    {\n${fields.join(",\n")}\n    }`;
  });
  return `{\n  "format": ${format},\n  "entries": [\n${blocks.join(",\n")}\n  ]\n}\n`;
}

/** Reads the file only now, to keep what another run has saved meanwhile. */
export async function saveEntry(path: string, entry: TuningEntry): Promise<void> {
  const text = textOf(withEntry(await readForSaving(path), entry));
  await writeAtomically((create) => create(path)(text));
}
