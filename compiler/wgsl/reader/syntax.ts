/** The grammar of WGSL's declarations and statements. Statements are checked and not kept: nothing here runs them. */
import { Cursor } from "./cursor.ts";
import type { Declaration } from "./declarations.ts";
import {
  type Attributes,
  type Expression,
  type Name,
  parseAttributes,
  parseExpression,
  parseName,
  parseTemplate,
  parseUnary,
  parseWord,
} from "./expressions.ts";

/** A struct's member or a function's parameter. */
export interface Field {
  name: string;
  attributes: Attributes;
  type: Name;
}

/** What a declaration says, in the parts that apply to its keyword. */
export interface Syntax {
  attributes: Attributes;
  fields: Field[];
  /** A variable's address space and access mode. */
  qualifiers: string[];
  /** Of a function, the type that it returns. */
  type?: Name;
  value?: Expression;
}

const UPDATES = ["++", "--"];
export const ASSIGNMENTS = ["=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="];

/** What follows `var`, `let`, `const` or `override`. */
function parseVariable(cursor: Cursor): Pick<Syntax, "qualifiers" | "type" | "value"> {
  const qualifiers = parseTemplate(cursor).map((each) => (each.kind === "name" ? each.name : ""));
  parseWord(cursor);
  const type = cursor.accept(":") ? parseName(cursor) : undefined;
  const value = cursor.accept("=") ? parseExpression(cursor) : undefined;
  return { qualifiers, type, value };
}

/** What may also stand in the head of a `for`: a local, an assignment or a call. */
function checkSimpleStatement(cursor: Cursor): void {
  if (["var", "let", "const"].includes(cursor.next)) {
    parseWord(cursor);
    parseVariable(cursor);
    return;
  }
  if (parseUnary(cursor).kind === "call") return;
  const operator = [...UPDATES, ...ASSIGNMENTS].find((each) => cursor.sees(each)) ?? "=";
  cursor.expect(operator);
  if (ASSIGNMENTS.includes(operator)) parseExpression(cursor);
}

function checkBlock(cursor: Cursor, checkItem = checkStatement): void {
  parseAttributes(cursor);
  cursor.expect("{");
  while (!cursor.sees("}")) cursor.nested(() => checkItem(cursor));
  cursor.expect("}");
}

function checkConditionalBlock(cursor: Cursor): void {
  parseExpression(cursor);
  checkBlock(cursor);
}

function checkClause(cursor: Cursor): void {
  cursor.accept("case");
  // The word `default` passes for a selector.
  do {
    parseExpression(cursor);
    cursor.accept(",");
  } while (![":", "{", "@"].includes(cursor.next));
  cursor.accept(":");
  checkBlock(cursor);
}

/** Checks what stands before `end`, unless nothing does. */
function checkUpTo(cursor: Cursor, end: string, check: (cursor: Cursor) => unknown = () => {}): void {
  if (!cursor.sees(end)) check(cursor);
  cursor.expect(end);
}

/** The rest of each statement that starts with a keyword. */
const STATEMENTS = new Map<string, (cursor: Cursor) => void>(
  Object.entries({
    if(cursor: Cursor) {
      checkConditionalBlock(cursor);
      while (cursor.sees("else")) {
        cursor.expect("else");
        if (!cursor.sees("if")) return checkBlock(cursor);
        cursor.expect("if");
        checkConditionalBlock(cursor);
      }
    },
    switch(cursor: Cursor) {
      parseExpression(cursor);
      checkBlock(cursor, checkClause);
    },
    for(cursor: Cursor) {
      cursor.expect("(");
      checkUpTo(cursor, ";", checkSimpleStatement);
      checkUpTo(cursor, ";", parseExpression);
      checkUpTo(cursor, ")", checkSimpleStatement);
      checkBlock(cursor);
    },
    while: checkConditionalBlock,
    loop: checkBlock,
    continuing: checkBlock,
    break: (cursor: Cursor) => checkUpTo(cursor, ";", cursor.accept("if") ? parseExpression : undefined),
    continue: (cursor: Cursor) => checkUpTo(cursor, ";"),
    discard: (cursor: Cursor) => checkUpTo(cursor, ";"),
    return: (cursor: Cursor) => checkUpTo(cursor, ";", parseExpression),
    const_assert: (cursor: Cursor) => checkUpTo(cursor, ";", parseExpression),
  }),
);

function checkStatement(cursor: Cursor): void {
  parseAttributes(cursor);
  const checkRest = STATEMENTS.get(cursor.next);
  if (checkRest) {
    parseWord(cursor);
    checkRest(cursor);
  } else if (cursor.sees("{")) checkBlock(cursor);
  else checkUpTo(cursor, ";", checkSimpleStatement);
}

function parseFields(cursor: Cursor, open: string, close: string): Field[] {
  cursor.expect(open);
  return cursor.list(close, () => {
    const attributes = parseAttributes(cursor);
    const name = parseWord(cursor);
    cursor.expect(":");
    return { name, attributes, type: parseName(cursor) };
  });
}

function parseFunction(cursor: Cursor): Partial<Syntax> {
  parseWord(cursor);
  const fields = parseFields(cursor, "(", ")");
  const returns = cursor.accept("->");
  if (returns) parseAttributes(cursor);
  const type = returns ? parseName(cursor) : undefined;
  checkBlock(cursor);
  return { fields, type };
}

/** What follows the keyword. */
function parseRest(cursor: Cursor, keyword: string): Partial<Syntax> {
  if (keyword === "fn") return parseFunction(cursor);
  if (keyword === "struct") {
    parseWord(cursor);
    return { fields: parseFields(cursor, "{", "}") };
  }
  const parts = keyword === "const_assert" ? { value: parseExpression(cursor) } : parseVariable(cursor);
  cursor.expect(";");
  return parts;
}

export function parseDeclaration({ keyword, tokens }: Declaration): Syntax {
  const cursor = new Cursor(tokens);
  const empty: Syntax = { attributes: parseAttributes(cursor), fields: [], qualifiers: [] };
  cursor.expect(keyword);
  return keyword === ";" ? empty : { ...empty, ...parseRest(cursor, keyword) };
}
