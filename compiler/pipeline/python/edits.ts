/** Writes a call's numbers and its result's name into its source, as a descriptor has only text and named outputs. */
import { parseSource } from "./syntax/parse.ts";
import { SourceText } from "./syntax/text.ts";
import { nameAssignedBy } from "./syntax/tree.ts";

/** A source that ends with a value, changed to leave it in `names`: one name, or one for each item of a tuple. */
export function asNamedOutputs(source: string, names: readonly string[], isTuple: boolean): string {
  const { lines, margin } = new SourceText(source);
  const targets = isTuple ? `${names.join(", ")},` : names[0];
  const last = parseSource(source).at(-1);
  if (last?.kind === "expression") {
    const { line, column } = last.at;
    const text = lines[line - 1];
    return lines.with(line - 1, `${text.slice(0, column - 1)}${targets} = ${text.slice(column - 1)}`).join("\n");
  }
  const name = nameAssignedBy(last);
  if (name === undefined) throw new Error("fftgen has a bug: this source ends with no value");
  return [...lines, `${margin}${targets} = ${name}`].join("\n");
}

/** A whole number is an integer, so that it can be a length or an axis. */
function literalOf(value: number): string {
  if (Number.isSafeInteger(value)) return String(value);
  if (Number.isFinite(value)) return value.toExponential();
  return Number.isNaN(value) ? "1e999 - 1e999" : `${value < 0 ? "-" : ""}1e999`;
}

/** The source after a line that assigns these numbers. */
export function withNumbers(source: string, numbers: Readonly<Record<string, number>>): string {
  const assignments = Object.entries(numbers).map(([name, value]) => `${name} = ${literalOf(value)}`);
  if (assignments.length === 0) return source;
  const { lines, margin } = new SourceText(source);
  return [margin + assignments.join("; "), ...lines].join("\n");
}
