/** Visits the parts of a kernel, and finds what they use. */
import type { Expression, FunctionDefinition, HookName, Statement } from "./kernel.ts";

/** The expressions that a statement itself evaluates, less those of the blocks inside it. */
function expressionsOf(statement: Statement): readonly Expression[] {
  switch (statement.kind) {
    case "define":
    case "assign":
      return [statement.value];
    case "declare":
    case "return":
      return statement.value ? [statement.value] : [];
    case "store":
    case "atomic":
      return [statement.address, statement.value];
    case "storeTexel":
      return [...statement.at, statement.value];
    case "invoke":
      return statement.operands;
    case "branch":
      return [statement.when];
    case "loop":
      return [statement.count];
    case "barrier":
    case "comment":
      return [];
  }
}

export interface Visitor {
  statement?: (statement: Statement) => void;
  expression?: (expression: Expression) => void;
  /** For each call of a generated function. The walk does not enter it. */
  callee?: (callee: FunctionDefinition) => void;
}

/** In the order of the code: operands, then their expression, then its statement, then the blocks inside that. */
export function walk(statements: readonly Statement[], visitor: Visitor): void {
  const visit = (expression: Expression): void => {
    for (const operand of expression.operands) visit(operand);
    visitor.expression?.(expression);
    if (expression.op.kind === "call") visitor.callee?.(expression.op.callee);
  };
  for (const statement of statements) {
    for (const expression of expressionsOf(statement)) visit(expression);
    visitor.statement?.(statement);
    if (statement.kind === "invoke" && typeof statement.callee !== "string") visitor.callee?.(statement.callee);
    if (statement.kind === "branch" || statement.kind === "loop") walk(statement.body, visitor);
    if (statement.kind === "branch") walk(statement.otherwise, visitor);
  }
}

export interface Uses {
  uniforms: Set<string>;
  hooks: Set<HookName>;
  /** Each comes after those that it calls. */
  functions: Set<FunctionDefinition>;
}

/** What the statements use, directly or through the functions that they call. */
export function usesOf(statements: readonly Statement[]): Uses {
  const uses: Uses = { uniforms: new Set(), hooks: new Set(), functions: new Set() };
  const visitor: Visitor = {
    expression: ({ op }) => {
      if (op.kind === "uniform") uses.uniforms.add(op.name);
      if (op.kind === "hook") uses.hooks.add(op.name);
    },
    callee: (callee) => {
      if (uses.functions.has(callee)) return;
      walk(callee.body, visitor);
      uses.functions.add(callee);
    },
  };
  walk(statements, visitor);
  return uses;
}
