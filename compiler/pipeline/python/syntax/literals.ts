/** Numbers and strings. The parser accepts more of both than Python does. */
import type { SyntaxNode } from "@lezer/common";
import { SOURCE_LIMITS } from "../limits.ts";
import { refuseLimit } from "../refusal.ts";
import { childrenOf, type Reader } from "./reader.ts";
import type { Expression } from "./tree.ts";

/**
 * The parser has no token for a number that ends in its point, as in `2.*x`, so it is shown a digit there. The text
 * keeps its length, and values are read from the real text.
 */
export const withoutBarePoints = (text: string): string =>
  text.replace(/(?<![\w.\u0080-\uffff])(\d[\d_]*)\.(?!\d)/g, (_, digits) => `${digits}0`);

const DIGITS = String.raw`\d(?:_?\d)*`;
const INTEGER = /^(?:[1-9](?:_?\d)*|0(?:_?0)*|0x(?:_?[\da-f])+|0o(?:_?[0-7])+|0b(?:_?[01])+)$/i;
const DECIMAL = new RegExp(String.raw`^(?:${DIGITS}(?:\.(?:${DIGITS})?)?|\.${DIGITS})(?:e[+-]?${DIGITS})?j?$`, "i");

export function readNumber(reader: Reader, node: SyntaxNode): Expression {
  const [text, at] = [reader.text(node), reader.at(node)];
  if (text.length > SOURCE_LIMITS.integerBits / 4) refuseLimit("This number has too many digits. Write fewer.", at);
  const plain = text.replaceAll("_", "");
  if (INTEGER.test(text)) return { kind: "constant", value: BigInt(plain), at };
  if (!DECIMAL.test(text) || !/[.ej]/i.test(text)) {
    reader.refuse(node, `\`${text}\` is not a number in Python. Remove its leading zeros or stray underscores.`);
  }
  return { kind: /j$/i.test(text) ? "imaginary" : "constant", value: Number.parseFloat(plain), at };
}

/** Where the text between the quotes lies. */
export function stringContents(reader: Reader, node: SyntaxNode): { from: number; to: number } {
  const text = reader.text(node);
  const [opening, quotes] = /^\w*('''|"""|'|")/.exec(text) as RegExpExecArray;
  const isClosed = text.length >= opening.length + quotes.length && text.endsWith(quotes);
  const endsInEscape = childrenOf(node).at(-1)?.to === node.to;
  if (!isClosed || endsInEscape) reader.refuse(node, `This string does not end. Close it with ${quotes}.`);
  return { from: node.from + opening.length, to: node.to - quotes.length };
}

export function readString(reader: Reader, node: SyntaxNode): string {
  if (node.name === "ContinuedString") {
    return childrenOf(node)
      .map((part) => readString(reader, part))
      .join("");
  }
  const contents = reader.text(stringContents(reader, node));
  if (!/^[ru]?['"]/i.test(reader.text(node)) || /[\\\n]/.test(contents)) {
    reader.refuse(node, "Only plain strings are supported. Write one on one line, with no prefix and no backslash.");
  }
  return contents;
}
