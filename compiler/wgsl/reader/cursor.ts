/** A position in a list of tokens, with the steps that a recursive-descent parser takes. */
import { type Token, WgslMistake } from "./tokens.ts";

/** What the cursor calls the `<` and `>` around a template list, to tell them from operators. */
export const TEMPLATE = { open: "template <", close: "template >" };

/** WGSL promises 127 levels of braces. The limit keeps deeper input from overflowing the stack. */
const MAX_NESTING = 512;

/** The tokens' texts, with template lists marked by the specification's "template list discovery". */
function symbolsOf(tokens: readonly Token[]): string[] {
  const symbols = tokens.map(({ text }) => text);
  /** For each open bracket, the places of the `<` in it that may yet prove to open a list. */
  let candidates: number[][] = [[]];
  for (let place = 0; place < tokens.length; place++) {
    const { text } = tokens[place];
    const pair = text + (tokens[place + 1]?.before === "" ? tokens[place + 1].text : "");
    const innermost = candidates[candidates.length - 1];
    if (text === ">" && innermost.length > 0) {
      symbols[innermost.pop() as number] = TEMPLATE.open;
      symbols[place] = TEMPLATE.close;
    } else if (["<<", "<=", ">=", "==", "!="].includes(pair)) place++;
    else if (text === "<" && tokens[place - 1]?.scoped) innermost.push(place);
    else if (pair === "&&" || pair === "||") innermost.length = 0;
    else if (text === "(" || text === "[") candidates.push([]);
    else if ((text === ")" || text === "]") && candidates.length > 1) candidates.pop();
    else if (["=", ";", "{", ":"].includes(text)) candidates = [[]];
  }
  return symbols;
}

export class Cursor {
  readonly #tokens: readonly Token[];
  readonly #symbols: string[];
  #place = 0;
  #nesting = 0;

  constructor(tokens: readonly Token[]) {
    this.#tokens = tokens;
    this.#symbols = symbolsOf(tokens);
  }

  /** The next token's text, which is empty at the end. */
  get next(): string {
    return this.#symbols[this.#place] ?? "";
  }

  /** How many tokens from here spell the symbol, or 0. An operator's signs must have nothing between them. */
  #lengthOf(symbol: string): number {
    if (this.next === symbol) return 1;
    const spelled = [...symbol].every(
      (sign, offset) =>
        this.#symbols[this.#place + offset] === sign && (offset === 0 || !this.#tokens[this.#place + offset].before),
    );
    return spelled && /^\W/.test(symbol) ? symbol.length : 0;
  }

  sees(symbol: string): boolean {
    return this.#lengthOf(symbol) > 0;
  }

  /** Steps over the symbol if it is next, and says whether it was. */
  accept(symbol: string): boolean {
    const length = this.#lengthOf(symbol);
    this.#place += length;
    return length > 0;
  }

  expect(symbol: string): void {
    if (!this.sees(symbol)) this.fail(`'${symbol.replace("template ", "")}'`);
    this.accept(symbol);
  }

  /** Steps over the next token, which must match the pattern. */
  take(pattern: RegExp, expected: string): string {
    const token = this.#tokens[this.#place];
    if (!token || !pattern.test(token.text)) this.fail(expected);
    this.#place++;
    return token.text;
  }

  /** Names the line of the last good token, since that is where a missing `;` belongs. */
  fail(expected: string): never {
    const { line, text } = this.#tokens[Math.max(this.#place - 1, 0)];
    throw new WgslMistake(line, `Expected ${expected} after \`${text}\`.`);
  }

  /** Items up to and over `closer`, with commas between them and perhaps one after the last. */
  list<Item>(closer: string, item: () => Item): Item[] {
    const items: Item[] = [];
    while (!this.sees(closer)) {
      items.push(item());
      if (!this.sees(",")) break;
      this.expect(",");
    }
    this.expect(closer);
    return items;
  }

  /** Runs a rule that may call itself. */
  nested<Result>(rule: () => Result): Result {
    this.#nesting++;
    if (this.#nesting > MAX_NESTING)
      throw new WgslMistake(this.#tokens[this.#place - 1].line, `this nests over ${MAX_NESTING} deep. Break it up.`);
    const result = rule();
    this.#nesting--;
    return result;
  }
}
