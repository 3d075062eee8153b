/** The source as the user wrote it, and as the parser needs it: without its common indentation. */
import { lastPassing } from "../../../math/bisection.ts";
import type { Place } from "../refusal.ts";

export const linesOf = (source: string): string[] => source.replace(/^\uFEFF/, "").split(/\r\n?|\n/);

const indentationOf = (line: string): string => (/^[ \t]*/.exec(line) as RegExpExecArray)[0];

export class SourceText {
  readonly lines: readonly string[];
  /** The indentation of the first statement. */
  readonly margin: string;
  /** Offsets count in this text. */
  readonly dedented: string;
  readonly #starts: number[] = [];

  constructor(source: string) {
    this.lines = linesOf(source);
    this.margin = indentationOf(this.lines.find((line) => /^[ \t]*[^ \t#]/.test(line)) ?? "");
    let text = "";
    for (const line of this.lines) {
      this.#starts.push(text.length);
      text += `${line.slice(this.#removedFrom(line))}\n`;
    }
    this.dedented = text;
  }

  #removedFrom(line: string): number {
    return line.startsWith(this.margin) ? this.margin.length : 0;
  }

  placeOf(offset: number): Place {
    const index = lastPassing(0, this.lines.length - 1, (line) => this.#starts[line] <= offset);
    const text = this.lines[index];
    return {
      line: index + 1,
      column: Math.min(text.length, offset - this.#starts[index] + this.#removedFrom(text)) + 1,
    };
  }

  /** What lies before a place on its line. */
  before({ line, column }: Place): string {
    return this.lines[line - 1].slice(0, column - 1);
  }
}
