/** The grammar of WGSL's expressions and attributes. A type is an expression too. */
import { type Cursor, TEMPLATE } from "./cursor.ts";

export interface Name {
  kind: "name";
  name: string;
  template: Expression[];
}

export type Expression =
  | Name
  | { kind: "number"; text: string }
  | { kind: "call"; callee: Name; operands: Expression[] }
  | { kind: "operator"; operator: string; operands: Expression[] }
  | { kind: "member"; of: Expression; name: string };

/** The operands of each attribute, by its name. */
export type Attributes = Map<string, Expression[]>;

/** From the loosest to the tightest. WGSL also demands brackets between some of them, which the device checks. */
const PRECEDENCE = ["||", "&&", "| ^ &", "== != <= >= < >", "<< >>", "+ -", "* / %"];
const BINARY = PRECEDENCE.flatMap((row, level) => row.split(" ").map((operator) => ({ operator, level }))).sort(
  (a, b) => b.operator.length - a.operator.length,
);
const UNARY = ["-", "!", "~", "*", "&"];
const NUMBER = /^\.?\d/;
const WORD = /^[A-Za-z_\u0080-\uffff]/;

export const parseWord = (cursor: Cursor, expected = "a name"): string => cursor.take(WORD, expected);

const parseList = (cursor: Cursor, open: string, close: string): Expression[] =>
  cursor.accept(open) ? cursor.list(close, () => parseExpression(cursor)) : [];

export const parseTemplate = (cursor: Cursor): Expression[] => parseList(cursor, TEMPLATE.open, TEMPLATE.close);

export const parseName = (cursor: Cursor, expected = "a type"): Name => ({
  kind: "name",
  name: parseWord(cursor, expected),
  template: parseTemplate(cursor),
});

function parseEnclosed(cursor: Cursor, open: string, close: string): Expression {
  cursor.expect(open);
  const inner = parseExpression(cursor);
  cursor.expect(close);
  return inner;
}

function parsePrimary(cursor: Cursor): Expression {
  if (cursor.sees("(")) return parseEnclosed(cursor, "(", ")");
  if (NUMBER.test(cursor.next)) return { kind: "number", text: cursor.take(NUMBER, "a number") };
  const name = parseName(cursor, "a value");
  return cursor.sees("(") ? { kind: "call", callee: name, operands: parseList(cursor, "(", ")") } : name;
}

/** An expression with no binary operator outside brackets. Indexing is the operator `[]`. */
export function parseUnary(cursor: Cursor): Expression {
  const operator = cursor.next;
  if (UNARY.includes(operator)) {
    cursor.expect(operator);
    return { kind: "operator", operator, operands: [cursor.nested(() => parseUnary(cursor))] };
  }
  let value = parsePrimary(cursor);
  while (cursor.sees("[") || cursor.sees("."))
    value = cursor.accept(".")
      ? { kind: "member", of: value, name: parseWord(cursor) }
      : { kind: "operator", operator: "[]", operands: [value, parseEnclosed(cursor, "[", "]")] };
  return value;
}

export function parseExpression(cursor: Cursor, loosest = 0): Expression {
  let value = cursor.nested(() => parseUnary(cursor));
  for (;;) {
    const binary = BINARY.find(({ operator }) => operator[0] === cursor.next && cursor.sees(operator));
    if (!binary || binary.level < loosest) return value;
    const { operator, level } = binary;
    cursor.expect(operator);
    value = { kind: "operator", operator, operands: [value, parseExpression(cursor, level + 1)] };
  }
}

export function parseAttributes(cursor: Cursor): Attributes {
  const attributes: Attributes = new Map();
  while (cursor.sees("@")) {
    cursor.expect("@");
    attributes.set(parseWord(cursor), parseList(cursor, "(", ")"));
  }
  return attributes;
}
