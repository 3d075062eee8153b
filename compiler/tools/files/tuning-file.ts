import { existsSync } from "node:fs";
import { checkTuning, type Tuning, type TuningEntry, withEntry } from "../../program/tuning.ts";
import { writeAtomically } from "./atomic.ts";
import { readDestination, readText } from "./input-file.ts";
import { parseJson } from "./json.ts";
import { within } from "./within.ts";

const parseTuning = (text: string, path: string): Promise<Tuning> => {
  const given = parseJson(text, path);
  return within(path, () => checkTuning(given));
};

export const readTuning = async (path: string | undefined): Promise<Tuning | undefined> =>
  path === undefined ? undefined : parseTuning(readText(path), path);

/** Reads the file that `tune` adds to, which need not exist yet. */
export const readTuningIfAny = async (path: string): Promise<Tuning | undefined> =>
  existsSync(path) ? parseTuning(readDestination(path), path) : undefined;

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
  const text = textOf(withEntry(await readTuningIfAny(path), entry));
  await writeAtomically((create) => create(path)(text));
}
