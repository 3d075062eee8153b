/** From the parser's statements to ours. */
import type { SyntaxNode } from "@lezer/common";
import { refuse } from "../refusal.ts";
import { asTarget, readBareTuple, readExpression, readParameters } from "./expressions.ts";
import { stringContents } from "./literals.ts";
import { childrenOf, type Reader, splitAt } from "./reader.ts";
import type { ArithmeticOperator, Expression, Import, Statement } from "./tree.ts";

/** Where a statement stands. */
export interface Block {
  indentation: string;
  inLoop: boolean;
  inFunction: boolean;
}

const UNSUPPORTED: Record<string, string | undefined> = {
  WhileStatement: "`while` is not supported, as loops are unrolled. Write `for step in range(N)`.",
  ScopeStatement: "`global` and `nonlocal` are not supported. Pass the value in, and return the new one.",
  DeleteStatement: "`del` is not supported. Remove it: values are kept only while they are needed.",
  DecoratedStatement: "Decorators are not supported. Remove this one.",
  MatchStatement: "`match` is not supported. Write `if` and `elif`.",
};

const OTHER_STATEMENT = "This kind of statement is not supported. Use assignments, `def`, `for` and `if`.";

/** The parser lets any indentation pass that does not open or close a block. */
function checkIndentation(reader: Reader, node: SyntaxNode, expected: string): void {
  if (reader.source.before(reader.at(node)) === expected) return;
  reader.refuse(node, "This is indented unlike the rest of its block. Give it the same spaces or tabs.");
}

function readBody(reader: Reader, body: SyntaxNode, outer: Block): Statement[] {
  const [colon, ...nodes] = childrenOf(body);
  const startsNewLine = /^[ \t\f]*[#\n]/.test(reader.text({ from: colon.to, to: nodes[0].from }));
  if (!startsNewLine) return readStatement(reader, nodes[0], outer);
  const indentation = reader.source.before(reader.at(nodes[0]));
  if (!indentation.startsWith(outer.indentation) || indentation === outer.indentation) {
    reader.refuse(nodes[0], "This block must be indented further than its first line, with the same spaces or tabs.");
  }
  return reader.nested(body, () => readBlock(reader, nodes, { ...outer, indentation }));
}

function readAssignment(reader: Reader, parts: SyntaxNode[]): Statement {
  const sides = splitAt(
    "AssignOp",
    parts.filter(({ name }) => name !== "TypeDef"),
  ).map((run) => readBareTuple(reader, run));
  const { at } = sides[0];
  if (sides.length === 1) refuse("This gives a type but no value. Add `= value`, or remove it.", at);
  const targets = sides.slice(0, -1).map((side) => asTarget(reader, side));
  return { kind: "assign", targets, value: sides[sides.length - 1], at };
}

function readUpdate(reader: Reader, parts: SyntaxNode[]): Statement {
  const split = parts.findIndex(({ name }) => name === "UpdateOp");
  const target = asTarget(reader, readBareTuple(reader, parts.slice(0, split)));
  if (target.kind === "tuple" || target.kind === "list") refuse("Update one name at a time.", target.at);
  const operator = reader.text(parts[split]).slice(0, -1) as ArithmeticOperator;
  const value = readBareTuple(reader, parts.slice(split + 1));
  return { kind: "update", target, operator, value, at: reader.at(parts[split]) };
}

function readIf(reader: Reader, parts: SyntaxNode[], block: Block): Statement {
  const branches = [];
  for (let index = 0; index < parts.length; ) {
    const word = parts[index];
    const hasCondition = word.name !== "else";
    checkIndentation(reader, word, block.indentation);
    if (hasCondition && parts[index + 1].name === "Body")
      reader.refuse(word, "Give this a condition, or write `else`.");
    const condition = hasCondition ? readExpression(reader, parts[index + 1]) : undefined;
    index += hasCondition ? 3 : 2;
    branches.push({ condition, body: readBody(reader, parts[index - 1], block) });
  }
  return { kind: "if", branches, at: reader.at(parts[0]) };
}

function readFor(reader: Reader, parts: SyntaxNode[], block: Block): Statement {
  const otherwise = parts.find(({ name }) => name === "else");
  if (otherwise) reader.refuse(otherwise, "`else` after a loop is not supported. Put its statements after the loop.");
  const split = parts.findIndex(({ name }) => name === "in");
  return {
    kind: "for",
    target: asTarget(reader, readBareTuple(reader, parts.slice(1, split))),
    source: readBareTuple(reader, parts.slice(split + 1, -1)),
    body: readBody(reader, parts[parts.length - 1], { ...block, inLoop: true }),
    at: reader.at(parts[0]),
  };
}

function readDefinition(reader: Reader, parts: SyntaxNode[], block: Block): Statement {
  if (parts[2].name !== "ParamList") reader.refuse(parts[2], "Type parameters are not supported. Remove them.");
  const [name, parameters] = [reader.assignedName(parts[1]), readParameters(reader, parts[2])];
  const inner = { ...block, inLoop: false, inFunction: true };
  const [body, locals] = reader.inOwnScope(() => readBody(reader, parts[parts.length - 1], inner));
  return { kind: "def", definition: { name, parameters, body, locals }, at: reader.at(parts[0]) };
}

function readImports(reader: Reader, parts: SyntaxNode[], block: Block): Import[] {
  const namesIn = (nodes: SyntaxNode[]): string[] =>
    nodes.filter(({ name }) => name === "VariableName").map((node) => reader.name(node));
  const split = parts.findIndex(({ name }) => name === "import");
  if (split > 0 && parts[1].name !== "VariableName") reader.refuse(parts[1], "Import only from NumPy, SciPy and math.");
  const from = namesIn(parts.slice(0, split));
  if (parts[split + 1].name === "*") {
    if (block.inFunction) reader.refuse(parts[0], "`import *` cannot be in a function. Move it to the top.");
    return [{ module: from, member: "*" }];
  }
  return splitAt(
    ",",
    parts.slice(split + 1).filter(({ name }) => name !== "(" && name !== ")"),
  ).map((run) => {
    const [path, [alias] = []] = splitAt("as", run).map(namesIn);
    if (split > 0 && path.length > 1) reader.refuse(run[0], "Put the dotted part before `import`.");
    reader.assigned.add(alias ?? path[0]);
    return split > 0 ? { module: from, member: path[0], alias } : { module: path, alias };
  });
}

/** The parts of an error's message. It is only shown, so it may be any string, or an f-string. */
function readMessage(reader: Reader, node: SyntaxNode): Expression[] {
  if (node.name === "ContinuedString") return childrenOf(node).flatMap((part) => readMessage(reader, part));
  if (node.name !== "String" && node.name !== "FormatString") return [readExpression(reader, node)];
  const text = (from: number, to: number): Expression => ({
    kind: "constant",
    value: reader.text({ from, to }),
    at: reader.at(node),
  });
  const contents = stringContents(reader, node);
  const parts: Expression[] = [];
  let { from } = contents;
  for (const field of node.getChildren("FormatReplacement")) {
    parts.push(text(from, field.from), readExpression(reader, childrenOf(field)[1]));
    from = field.to;
  }
  return [...parts, text(from, contents.to)];
}

function readRaise(reader: Reader, [word, error]: SyntaxNode[]): Statement {
  const list = error?.name === "CallExpression" ? childrenOf(childrenOf(error)[1]) : [];
  return { kind: "raise", message: list.length > 2 ? readMessage(reader, list[1]) : [], at: reader.at(word) };
}

function readStatement(reader: Reader, node: SyntaxNode, block: Block): Statement[] {
  const [parts, at] = [childrenOf(node), reader.at(node)];
  if (parts[0]?.name === "async") refuse("`async` is not supported. Remove it.", at);
  switch (node.name) {
    case "StatementGroup":
      return splitAt(";", parts).flatMap(([each]) => readStatement(reader, each, block));
    case "ExpressionStatement":
      if (parts.length > 1 || parts[0].name !== "String") {
        return [{ kind: "expression", value: readBareTuple(reader, parts), at }];
      }
      // A string by itself is a docstring.
      stringContents(reader, parts[0]);
      return [];
    case "AssignStatement":
      return [readAssignment(reader, parts)];
    case "UpdateStatement":
      return [readUpdate(reader, parts)];
    case "IfStatement":
      return [readIf(reader, parts, block)];
    case "ForStatement":
      return [readFor(reader, parts, block)];
    case "FunctionDefinition":
      return [readDefinition(reader, parts, block)];
    case "ReturnStatement":
      if (!block.inFunction) refuse("`return` is outside a function. Assign the value to an output's name.", at);
      return [{ kind: "return", value: parts.length > 1 ? readBareTuple(reader, parts.slice(1)) : undefined, at }];
    case "BreakStatement":
    case "ContinueStatement":
      if (!block.inLoop) refuse(`\`${parts[0].name}\` is outside a loop. Remove it.`, at);
      return [{ kind: parts[0].name as "break" | "continue", at }];
    case "PassStatement":
      return [{ kind: "pass", at }];
    case "RaiseStatement":
      return [readRaise(reader, parts)];
    case "AssertStatement": {
      const message = parts[3] ? readMessage(reader, parts[3]) : [];
      return [{ kind: "raise", unless: readExpression(reader, parts[1]), message, at }];
    }
    case "ImportStatement":
      return [{ kind: "import", imports: readImports(reader, parts, block), at }];
    default:
      return refuse(UNSUPPORTED[node.name] ?? OTHER_STATEMENT, at);
  }
}

export function readBlock(reader: Reader, nodes: SyntaxNode[], block: Block): Statement[] {
  return nodes.flatMap((node) => {
    checkIndentation(reader, node, block.indentation);
    return readStatement(reader, node, block);
  });
}
