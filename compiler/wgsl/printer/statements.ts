/** Statements and functions as WGSL. */
import type { FunctionDefinition, Statement } from "../../ir/kernel.ts";
import type { ExpressionPrinter } from "./expressions.ts";

const INDENT = "  ";
const ATOMICS = { max: "atomicMax", and: "atomicAnd", or: "atomicOr", xor: "atomicXor" };
const BARRIERS = { workgroup: "workgroupBarrier();", buffer: "storageBarrier();" };

function printBranch(
  printer: ExpressionPrinter,
  { when, body, otherwise }: Extract<Statement, { kind: "branch" }>,
  indent: string,
): string {
  const head = `if ${printer.text(when)} ${printBlock(printer, body, indent)}`;
  if (otherwise.length === 0) return head;
  const isChain = otherwise.length === 1 && otherwise[0].kind === "branch";
  return `${head} else ${isChain ? printStatement(printer, otherwise[0], indent) : printBlock(printer, otherwise, indent)}`;
}

/** `indent` is that of its first line, which the caller has begun. */
function printStatement(printer: ExpressionPrinter, statement: Statement, indent: string): string {
  switch (statement.kind) {
    case "define":
      return `let ${statement.name} = ${printer.text(statement.value)};`;
    case "declare": {
      const { name, type, value } = statement;
      return value ? `var ${name} = ${printer.text(value)};` : `var ${name}: ${printer.type(type)};`;
    }
    case "assign":
      return `${printer.text(statement.target)} = ${printer.text(statement.value)};`;
    case "store": {
      const { array, address } = statement;
      const [element, value] = [printer.element(array, address), printer.stored(array, statement.value)];
      return array.atomic ? `atomicStore(&${element}, ${value});` : `${element} = ${value};`;
    }
    case "atomic": {
      const { combine, array, address, value } = statement;
      return `${ATOMICS[combine]}(&${printer.element(array, address)}, ${printer.text(value)});`;
    }
    case "storeTexel":
      return `textureStore(${statement.texture.name}, ${printer.texel(statement.at)}, ${printer.text(statement.value)});`;
    case "invoke": {
      const { callee, operands } = statement;
      return `${typeof callee === "string" ? printer.template(callee) : callee.name}(${printer.list(operands)});`;
    }
    case "barrier":
      return BARRIERS[statement.memory];
    case "branch":
      return printBranch(printer, statement, indent);
    case "loop": {
      const { counter, count, body } = statement;
      const head = `for (var ${counter} = 0u; ${counter} < ${printer.text(count)}; ${counter}++)`;
      return `${head} ${printBlock(printer, body, indent)}`;
    }
    case "return":
      return statement.value ? `return ${printer.text(statement.value)};` : "return;";
    case "comment":
      return `// ${statement.text}`;
  }
}

/** One line or more for each statement, each line with its end. */
function printLines(printer: ExpressionPrinter, statements: readonly Statement[], indent = INDENT): string {
  return statements.map((statement) => `${indent}${printStatement(printer, statement, indent)}\n`).join("");
}

function printBlock(printer: ExpressionPrinter, statements: readonly Statement[], indent: string): string {
  const isExit = statements.length === 1 && statements[0].kind === "return";
  if (isExit) return `{ ${printStatement(printer, statements[0], indent)} }`;
  return `{\n${printLines(printer, statements, indent + INDENT)}${indent}}`;
}

/** The lines between a function's braces. */
export function printBody(printer: ExpressionPrinter, definition: FunctionDefinition): string {
  const prologue = printer.prologue(definition).map((line) => `${INDENT}${line}\n`);
  return prologue.join("") + printLines(printer, definition.body);
}

export function printFunction(printer: ExpressionPrinter, definition: FunctionDefinition): string {
  const { name, parameters, result } = definition;
  const list = parameters.map((parameter) => `${parameter.name}: ${printer.type(parameter.type)}`).join(", ");
  return `fn ${name}(${list})${result ? ` -> ${printer.type(result)}` : ""} {\n${printBody(printer, definition)}}`;
}
