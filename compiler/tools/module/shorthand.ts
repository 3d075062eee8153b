/**
 * An unrolled shader is full of counting numbers, which compress badly. A module spells them with the runtime's `times`
 * and `lets`, which give back the very same text.
 */
import { type Run, runAt, type Unit, unitsOf } from "./progressions.ts";

/** Fewer declarations than this stay as they are, which is plainer. */
const LEAST_DECLARATIONS = 16;
const DECLARATION = /^ {2}let ([a-z])(0|[1-9]\d{0,9})( = [ !#-&(-[\]-~]*);$/;
const NUMBERED_NAME = /\b([a-z])(0|[1-9]\d{0,9})\b/g;
/** Further back than this, a name is plainer than a row of primes. */
const MOST_PRIMES = 3;

/** A parser would turn a raw carriage return into a newline, and a file cannot hold a lone surrogate. */
const escaped = (text: string): string =>
  text
    .replace(/[\\`]|\$(?=\{)/g, "\\$&")
    .replace(/(?![\n\t])[\p{C}\p{Zl}\p{Zp}]/gu, (mark) => `\\u{${mark.codePointAt(0)?.toString(16)}}`);

function progression(first: number, step: number): string {
  if (step === 0) return `${first}`;
  const stride = Math.abs(step) === 1 ? "i" : `${Math.abs(step)} * i`;
  return `\${${first === 0 ? stride : `${first} ${step < 0 ? "-" : "+"} ${stride}`}}`;
}

const withPrimes = (text: string, next: Record<string, number>): string =>
  text.replace(NUMBERED_NAME, (name, letter: string, number: string) => {
    const age = next[letter] - Number(number);
    return age >= 1 && age <= MOST_PRIMES ? letter + "'".repeat(age) : name;
  });

/** The declarations from line `start` on whose names count up, letter by letter. */
function declarationsAt(lines: string[], start: number): { first: Record<string, number>; items: string[] } {
  const first: Record<string, number> = {};
  const next: Record<string, number> = {};
  const items: string[] = [];
  for (;;) {
    const [, letter, number, rest] = DECLARATION.exec(lines[start + items.length] ?? "") ?? [];
    if (!letter || Number(number) !== (next[letter] ?? Number(number))) return { first, items };
    first[letter] ??= Number(number);
    items.push(`\n  /* ${letter}${number} */ "${letter}${withPrimes(rest, next)}",`);
    next[letter] = Number(number) + 1;
  }
}

export class Shorthand {
  /** The runtime's functions that the literals so far call. */
  readonly used = new Set<"times" | "lets">();
  readonly #qualifier: string;

  /** `qualifier` goes before those functions' names. */
  constructor(qualifier: string) {
    this.#qualifier = qualifier;
  }

  #call(name: "times" | "lets", args: string): string {
    this.used.add(name);
    return `\${${this.#qualifier}${name}(${args})}`;
  }

  #times(units: Unit[], start: number, { period, count }: Run): string {
    const [first, second] = [start, start + period].map((at) => units.slice(at, at + period));
    const body = first.flatMap(({ pieces, numbers }, place) => {
      const slots = numbers.map((number, slot) => progression(number, second[place].numbers[slot] - number));
      return pieces.map((piece, slot) => escaped(piece) + (slots[slot] ?? ""));
    });
    const varies = first.some(({ text }, place) => text !== second[place].text);
    return this.#call("times", `${count}, (${varies ? "i" : ""}) => \`${body.join("")}\``);
  }

  #withLets(text: string): string {
    const lines = text.split("\n");
    let source = escaped(lines[0]);
    for (let at = 1; at < lines.length; ) {
      const { first, items } = declarationsAt(lines, at);
      if (items.length < LEAST_DECLARATIONS) source += `\n${escaped(lines[at++])}`;
      else {
        const counters = Object.entries(first).map(([letter, number]) => `${letter}: ${number}`);
        source += this.#call("lets", `{ ${counters.join(", ")} }, [${items.join("")}\n]`);
        at += items.length;
      }
    }
    return source;
  }

  /** A template literal whose value is `text`. */
  literal(text: string): string {
    const units = unitsOf(text);
    let [source, pending] = ["", ""];
    for (let at = 0; at < units.length; ) {
      const run = runAt(units, at);
      if (!run) pending += units[at++].text;
      else {
        source += this.#withLets(pending) + this.#times(units, at, run);
        pending = "";
        at += run.period * run.count;
      }
    }
    return `\`${source}${this.#withLets(pending)}\``;
  }
}
