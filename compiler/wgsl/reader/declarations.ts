/**
 * Groups tokens into module-scope declarations. All brackets must match, so text that passes here means the same
 * whatever is put after it.
 */
import { type Token, WgslMistake } from "./tokens.ts";

export interface Declaration {
  keyword: string;
  /** Empty for an assertion or a stray semicolon. */
  name: string;
  line: number;
  tokens: Token[];
}

const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}" };
const KEYWORDS = ["fn", "struct", "var", "const", "override", "alias", "const_assert"];
const DIRECTIVES = ["enable", "requires", "diagnostic"];

/** `outer` are the tokens that no bracket encloses. */
function declarationOf(tokens: Token[], outer: Token[]): Declaration {
  const words = outer.filter(({ scoped }) => scoped);
  const { text: keyword, line } = words[0] ?? tokens[0];
  if (DIRECTIVES.includes(keyword))
    throw new WgslMistake(line, `\`${keyword}\` is a directive, which would change the whole shader. Remove it.`);
  if (tokens.length > 1 && !KEYWORDS.includes(keyword))
    throw new WgslMistake(line, `a declaration starts with one of ${KEYWORDS.join(", ")}, not with \`${keyword}\`.`);
  if (tokens.length === 1 || keyword === "const_assert") return { keyword, name: "", line, tokens };

  const rest = outer.slice(outer.indexOf(words[0]) + 1);
  const name = rest[rest[0].text === "<" ? rest.findIndex(({ text }) => text === ">") + 1 : 0];
  if (!name.scoped) throw new WgslMistake(line, `\`${keyword}\` needs a name.`);
  if (keyword === "struct") {
    const memberNames = tokens.filter((_, place) => tokens[place + 1]?.text === ":");
    for (const token of memberNames) token.scoped = false;
  }
  return { keyword, name: name.text, line, tokens };
}

export function declarationsOf(source: readonly Token[]): Declaration[] {
  const declarations: Declaration[] = [];
  const open: Token[] = [];
  let [tokens, outer]: Token[][] = [[], []];
  for (const token of source) {
    tokens.push(token);
    if (")]}".includes(token.text)) {
      const opener = open.pop();
      if (!opener) throw new WgslMistake(token.line, `this \`${token.text}\` closes nothing.`);
      if (CLOSERS[opener.text] !== token.text)
        throw new WgslMistake(
          opener.line,
          `this \`${opener.text}\` is closed by \`${token.text}\` on line ${token.line}.`,
        );
    }
    if (open.length === 0) outer.push(token);
    if ("([{".includes(token.text)) open.push(token);
    if (open.length === 0 && ";}".includes(token.text)) {
      declarations.push(declarationOf(tokens, outer));
      [tokens, outer] = [[], []];
    }
  }
  const unclosed = open.at(-1);
  if (unclosed) throw new WgslMistake(unclosed.line, `this \`${unclosed.text}\` is never closed.`);
  if (tokens.length > 0) throw new WgslMistake(tokens[0].line, "this declaration is unfinished. Is a `;` missing?");
  return declarations;
}
