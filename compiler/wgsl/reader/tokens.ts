/** Cuts WGSL into tokens, by the lexical rules of the specification, and writes tokens back as text. */

export class WgslMistake extends Error {
  readonly line: number;

  constructor(line: number, message: string) {
    super(message);
    this.line = line;
  }
}

export interface Token {
  /** A word, a number or one sign. An operator such as `>>` is two tokens, as it may close two template lists. */
  text: string;
  line: number;
  /** The blanks and comments between the previous token and this one. */
  before: string;
  /** Whether it is a word that WGSL looks up in scope, unlike the name of a member or an attribute. */
  scoped: boolean;
}

const LINE_BREAK = /\r\n|[\r\v\f\u0085\u2028\u2029]/g;
const BLANKS = /(?:[ \t\n\u200e\u200f]+|\/\/.*)*/.source;
const NUMBER = /0[xX][\da-fA-F.]+(?:[pP][+-]?\d+)?\w*|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?\w*/.source;
const SIGN = /[-+*/%&|^~!=<>@.,:;()[\]{}]/.source;
const NOT_ASCII = /[^\n\t -~]/;

/** Matches everywhere. It captures blanks, and then a word, or another token, or the start of a block comment. */
const lexeme = (word: string): string => `(${BLANKS})(?:(${word})|(/\\*|${NUMBER}|${SIGN}))?`;
const ASCII_LEXEME = new RegExp(lexeme("[A-Za-z_]\\w*"), "y");
/** Built only for a text that needs it, since these classes take milliseconds to compile. */
const unicodeLexeme = (): RegExp => new RegExp(lexeme("[_\\p{XID_Start}]\\p{XID_Continue}*"), "uy");

const lineBreaksIn = (text: string): number => (text.length > 0 && text !== " " ? text.split("\n").length - 1 : 0);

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
  const pattern = NOT_ASCII.test(source) ? unicodeLexeme() : ASCII_LEXEME;
  const tokens: Token[] = [];
  let line = 1;
  let before = "";
  let previous = "";
  pattern.lastIndex = 0;
  while (pattern.lastIndex < source.length) {
    const match = pattern.exec(source) as RegExpExecArray;
    const found = match[2] ?? match[3];
    before += match[1];
    line += lineBreaksIn(match[1]);
    if (found === "/*") {
      const comment = blockComment(source, pattern.lastIndex - found.length, line);
      pattern.lastIndex += comment.length - found.length;
      before += comment;
      line += lineBreaksIn(comment);
    } else if (found) {
      tokens.push({ text: found, line, before, scoped: found === match[2] && previous !== "." && previous !== "@" });
      previous = found;
      before = "";
    } else if (pattern.lastIndex < source.length)
      throw new WgslMistake(
        line,
        `${JSON.stringify(source[pattern.lastIndex])} is not a character of WGSL. Remove it.`,
      );
  }
  return tokens;
}

/** The words that the tokens look up in scope: declared names, locals, builtins and keywords. */
export const namesIn = (tokens: readonly Token[]): Set<string> =>
  new Set(tokens.filter(({ scoped }) => scoped).map(({ text }) => text));

/** The tokens as text, with a new name wherever `rename` gives one. */
export const textOf = (tokens: readonly Token[], rename?: (name: string) => string | undefined): string =>
  tokens.map(({ text, before, scoped }) => before + ((scoped && rename?.(text)) || text)).join("");

/** The same token on the same line, with blanks in place of the comments before it. */
export function withoutComments(token: Token): Token {
  const lines = token.before.split("\n");
  const indent = lines[lines.length - 1].replace(/[^\t]/g, " ");
  return { ...token, before: "\n".repeat(lines.length - 1) + indent };
}
