/**
 * Cuts WGSL into tokens and module-scope declarations, by the lexical rules of the specification. `wgsl_reflect` is
 * laxer about comments and line breaks, and text that passes here means the same whatever follows it.
 */

export class WgslMistake extends Error {
  readonly line: number;

  constructor(line: number, message: string) {
    super(message);
    this.line = line;
  }
}

export interface Token {
  text: string;
  line: number;
  /** The blanks before it. Of a comment, only the line breaks remain. */
  gap: string;
  /** Whether it is a word that WGSL looks up in scope, unlike the name of a member or an attribute. */
  scoped: boolean;
}

export interface Declaration {
  keyword: string;
  /** Empty for an assertion or a stray semicolon. */
  name: string;
  line: number;
  tokens: Token[];
}

const LINE_BREAK = /\r\n|[\r\v\f\u0085\u2028\u2029]/g;
const BLANK = /[ \t\n\u200e\u200f]+|\/\/.*/;
const WORD = /[_\p{XID_Start}]\p{XID_Continue}*/u;
const NUMBER = /0[xX][\da-fA-F.]+(?:[pP][+-]?\d+)?\w*|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?\w*/;
const SIGN = /[-+*/%&|^~!=<>@.,:;()[\]{}]/;
const LEXEME = `(${BLANK.source})|(/\\*)|(${WORD.source})|${NUMBER.source}|${SIGN.source}`;
const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}" };
const KEYWORDS = ["fn", "struct", "var", "const", "override", "alias", "const_assert"];
const DIRECTIVES = ["enable", "requires", "diagnostic"];

/** Block comments nest. */
function blockComment(source: string, start: number, line: number): string {
  const marks = /\/\*|\*\//g;
  marks.lastIndex = start;
  let depth = 0;
  for (let mark = marks.exec(source); mark; mark = marks.exec(source)) {
    depth += mark[0] === "/*" ? 1 : -1;
    if (depth === 0) return source.slice(start, marks.lastIndex);
  }
  throw new WgslMistake(line, "this comment is never closed. End it with */.");
}

export function tokensOf(text: string): Token[] {
  const source = text.replace(/^\ufeff/, "").replace(LINE_BREAK, "\n");
  const lexeme = new RegExp(LEXEME, "uy");
  const tokens: Token[] = [];
  let [line, gap] = [1, ""];
  while (lexeme.lastIndex < source.length) {
    const start = lexeme.lastIndex;
    const match = lexeme.exec(source);
    if (!match) throw new WgslMistake(line, `${JSON.stringify(source[start])} is not a character of WGSL. Remove it.`);
    const [found, blank, opening, word] = match;
    if (blank || opening) {
      const skipped = blank ?? blockComment(source, start, line);
      const breaks = skipped.replace(/[^\n]/g, "");
      gap += skipped.startsWith("/") ? breaks || " " : skipped.replace(/[^\n\t]/g, " ");
      line += breaks.length;
      lexeme.lastIndex = start + skipped.length;
      continue;
    }
    tokens.push({ text: found, line, gap, scoped: word !== undefined && !/^[.@]$/.test(tokens.at(-1)?.text ?? "") });
    gap = "";
  }
  return tokens;
}

export const textOf = (tokens: readonly Token[], spell = (token: Token): string => token.text): string =>
  tokens.map((token) => token.gap + spell(token)).join("");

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
  if (keyword === "struct")
    for (const [place, token] of tokens.entries()) token.scoped &&= tokens[place + 1].text !== ":";
  return { keyword, name: name.text, line, tokens };
}

export function declarationsOf(text: string): Declaration[] {
  const declarations: Declaration[] = [];
  const open: Token[] = [];
  let [tokens, outer]: Token[][] = [[], []];
  for (const token of tokensOf(text)) {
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
