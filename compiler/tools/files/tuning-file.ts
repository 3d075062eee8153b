import { existsSync } from "node:fs";
import { checkTuning, type Tuning, type TuningEntry, withEntry } from "../../program/tuning.ts";
import { writeAtomically } from "./atomic.ts";
import { readText } from "./input-file.ts";
import { parseJson } from "./json.ts";
import { within } from "./within.ts";

/** No path, no tuning. */
export async function readTuning(path: string | undefined): Promise<Tuning | undefined> {
  if (path === undefined) return undefined;
  const given = parseJson(readText(path), path);
  return within(path, () => checkTuning(given));
}

export const readTuningIfAny = (path: string): Promise<Tuning | undefined> =>
  readTuning(existsSync(path) ? path : undefined);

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
