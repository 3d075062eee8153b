/** A bundler's minifier leaves strings alone, so the plugin minifies the shaders in them. */
import type { Dispatch, Program } from "../../../runtime/program.ts";
import { declarationsOf } from "../../wgsl/reader/declarations.ts";
import { namesIn, type Token, textOf, tokensOf } from "../../wgsl/reader/tokens.ts";

/** Two tokens that would be read as one without a blank, as in `let x`, `a - -b` and `array<u32> = `. */
const WOULD_MERGE = /^(\p{XID_Continue}{2}|[-+*/%&|^!=<>]{2})$/u;

const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/** A, B, ..., Z, A1, B1 and so on. WGSL reserves no such word. */
const shortName = (count: number): string =>
  LETTERS[count % LETTERS.length] + (Math.floor(count / LETTERS.length) || "");

function withoutBlanks(tokens: Token[]): Token[] {
  return tokens.map((token, place) => {
    const meeting = (tokens[place - 1]?.text.at(-1) ?? "") + token.text[0];
    return { ...token, before: token.before && WOULD_MERGE.test(meeting) ? " " : "" };
  });
}

/** `shortNames` is shared by a program's shaders, so that their common text stays the same, and compresses. */
function renaming(tokens: Token[], shortNames: Map<string, string>): (name: string) => string | undefined {
  // Local names are short already.
  const declared = new Set(declarationsOf(tokens).map(({ name }) => name));
  declared.delete("main");
  for (const name of declared) if (!shortNames.has(name)) shortNames.set(name, shortName(shortNames.size));
  const used = namesIn(tokens);
  return (name) => (declared.has(name) && !used.has(shortNames.get(name) as string) ? shortNames.get(name) : undefined);
}

/** Without `shortNames` it keeps every name. */
export function compactWgsl(code: string, shortNames?: Map<string, string>): string {
  const tokens = tokensOf(code);
  const rename = shortNames && renaming(tokens, shortNames);
  // The line break at the end makes `programSource` store equal shaders once.
  return `${textOf(withoutBlanks(tokens), rename)}\n`;
}

export function withCompactShaders(program: Program): Program {
  // In f64, a shader shares its names with the prelude that the runtime puts in front.
  const shortNames = program.doubles ? undefined : new Map<string, string>();
  // A hook keeps its names, and its lines, by which a mistake in it is reported.
  const compact = (dispatch: Dispatch): Dispatch =>
    dispatch.hooks ? dispatch : { ...dispatch, code: compactWgsl(dispatch.code, shortNames) };
  return {
    ...program,
    variants: program.variants.map((variant) => ({
      ...variant,
      dispatches: variant.dispatches.map(compact),
      setup: variant.setup.map(compact),
    })),
  };
}
