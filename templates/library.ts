/** Picks from WGSL libraries the declarations that a shader needs, so that it carries no others. */

const NAMES = /\b(?:fft_\w+|real_\w+|complex_\w+|Real|Complex)\b/g;

/** A declaration starts in the first column, with its comment, and ends before the next one that does. */
const DECLARATIONS = /^(?:\/\/.*\n)*(?:fn|const|alias|var<private>) (\w+).*(?:\n[ }].*)*/gm;

const mentionedIn = (code: string): Set<string> => new Set(code.replace(/\/\/.*/g, "").match(NAMES));

/** A later source's declaration replaces an earlier one of the same name. */
export function library(...sources: string[]): (code: string) => string {
  const declarations = new Map<string, { text: string; mentions: Set<string> }>();
  for (const [text, name] of sources.join("\n").matchAll(DECLARATIONS)) {
    declarations.set(name, { text, mentions: mentionedIn(text) });
  }
  return (code) => {
    const needed = mentionedIn(code);
    // A set's iterator also visits what is added on the way.
    for (const name of needed) for (const other of declarations.get(name)?.mentions ?? []) needed.add(other);
    return [...declarations].flatMap(([name, { text }]) => (needed.has(name) ? [`${text}\n`] : [])).join("");
  };
}
