/** Picks from the WGSL in `templates/` the declarations that a shader needs, so that it carries no others. */
import { LIBRARY_NAME, type Library } from "../../templates/library.ts";
import { declarationsOf } from "./reader/declarations.ts";
import { namesIn, textOf, tokensOf } from "./reader/tokens.ts";

interface Entry {
  /** With the comment above it. */
  text: string;
  mentions: Set<string>;
}

type Entries = Map<string, Entry>;

const entriesBySource = new Map<string, Entries>();

function entriesOf(source: string): Entries {
  const known = entriesBySource.get(source);
  if (known) return known;
  const entries: Entries = new Map();
  for (const { name, tokens } of declarationsOf(tokensOf(source)))
    entries.set(name, { text: `${textOf(tokens).trim()}\n`, mentions: namesIn(tokens) });
  entriesBySource.set(source, entries);
  return entries;
}

/** Reads a library's sources in order, and only as far as it must: reading them all would take milliseconds. */
function find(name: string, library: Library): Entry | undefined {
  if (!LIBRARY_NAME.test(name) || library.preludeNames.includes(name)) return undefined;
  for (const source of library.sources) {
    const entry = entriesOf(source).get(name);
    if (entry) return entry;
  }
  return undefined;
}

/**
 * The types `Real` and `Complex`, the declarations of `names`, and all that those use. A name that the library lacks is
 * skipped: in f64 the basic ones come from an arithmetic's prelude, which the runtime puts in front.
 */
export function link(names: Iterable<string>, library: Library): string {
  const needed = new Map(["Real", "Complex", ...names].map((name) => [name, find(name, library)]));
  // A map's iterator also visits what is added on the way.
  for (const entry of needed.values())
    for (const name of entry?.mentions ?? []) if (!needed.has(name)) needed.set(name, find(name, library));
  // In the library's order, so that a shader's text does not depend on the order of `names`.
  const chosen = new Set(needed.values());
  const read = library.sources.flatMap((source) => [...(entriesBySource.get(source)?.values() ?? [])]);
  return read.flatMap((entry) => (chosen.has(entry) ? [entry.text] : [])).join("");
}

/** As `link`, for WGSL that was written by hand. */
export const linkFor = (code: string, library: Library): string => link(namesIn(tokensOf(code)), library);
