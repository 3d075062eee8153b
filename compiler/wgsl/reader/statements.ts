/** The part of a function that runs whatever its arguments. Its syntax must have been checked. */
import { Cursor } from "./cursor.ts";
import type { Declaration } from "./declarations.ts";
import { type Expression, parseExpression, parseName, parseTemplate, parseUnary, parseWord } from "./expressions.ts";
import { ASSIGNMENTS } from "./syntax.ts";
import type { Token } from "./tokens.ts";

/** A function's statements that hold no block, up to the first block that may return. */
export function certainStatements({ tokens }: Declaration): Token[][] {
  const statements: Token[][] = [];
  let [start, depth] = [tokens.findIndex(({ text }) => text === "{") + 1, 0];
  for (let place = start; place < tokens.length - 1; place++) {
    const { text } = tokens[place];
    if ("({".includes(text)) depth++;
    if (")}".includes(text)) depth--;
    if (depth > 0 || !";}".includes(text)) continue;
    const statement = tokens.slice(start, place + 1);
    start = place + 1;
    if (text === ";") statements.push(statement);
    if (statement.some((token) => token.text === "return")) break;
  }
  return statements;
}

/** The local that a statement declares, and the expressions that it evaluates. */
export function readStatement(tokens: Token[]): { local?: string; constant?: boolean; expressions: Expression[] } {
  const cursor = new Cursor(tokens);
  const keyword = cursor.next;
  const rest = (): Expression[] => (cursor.sees(";") ? [] : [parseExpression(cursor)]);
  if ([";", "@", "const_assert"].includes(keyword)) return { expressions: [] };
  if (keyword === "return") {
    parseWord(cursor);
    return { expressions: rest() };
  }
  if (["let", "const", "var"].includes(keyword)) {
    parseWord(cursor);
    parseTemplate(cursor);
    const local = parseWord(cursor);
    if (cursor.accept(":")) parseName(cursor);
    cursor.accept("=");
    return { local, constant: keyword !== "var", expressions: rest() };
  }
  const target = parseUnary(cursor);
  const operator = ASSIGNMENTS.find((each) => cursor.sees(each));
  if (!operator) return { expressions: [target] };
  cursor.expect(operator);
  return { expressions: [target, ...rest()] };
}

/** Each `array[index]` whose value is used whatever the data. */
export function* accessesIn(expressions: Expression[]): Generator<Expression[]> {
  const pending = [...expressions];
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (next.kind === "member") pending.push(next.of);
    if (next.kind === "call" && next.callee.name !== "select") pending.push(...next.operands);
    if (next.kind !== "operator" || ["&&", "||"].includes(next.operator)) continue;
    if (next.operator === "[]") yield next.operands;
    pending.push(...next.operands);
  }
}
