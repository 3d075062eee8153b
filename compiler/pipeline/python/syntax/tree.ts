/** The syntax tree of the subset of Python that pipelines are written in. */
import type { Place } from "../refusal.ts";

export type ArithmeticOperator = "+" | "-" | "*" | "/" | "//" | "%" | "**" | "@" | "&" | "|" | "^" | "<<" | ">>";
export type OrderOperator = "<" | "<=" | ">" | ">=" | "==" | "!=";
export type ComparisonOperator = OrderOperator | "is" | "is not" | "in" | "not in";
export type UnaryOperator = "+" | "-" | "~" | "not";

export interface Link<Operator> {
  operator: Operator;
  operand: Expression;
  at: Place;
}

export interface Parameter {
  name: string;
  /** `rest` is `*name`, and `keyword` one that follows a `*`. */
  passing: "either" | "rest" | "keyword";
}

export interface FunctionSyntax {
  name: string;
  parameters: (Parameter & { fallback?: Expression })[];
  body: Statement[];
  /** The names that the body assigns. Python makes them local throughout the function. */
  locals: ReadonlySet<string>;
}

export type Expression = { at: Place } & (
  | { kind: "constant"; value: null | boolean | bigint | number | string }
  | { kind: "imaginary"; value: number }
  | { kind: "ellipsis" }
  | { kind: "name"; name: string }
  /** Applied from left to right. */
  | { kind: "arithmetic"; first: Expression; links: Link<ArithmeticOperator>[] }
  | { kind: "comparison"; first: Expression; links: Link<ComparisonOperator>[] }
  | { kind: "logical"; operator: "and" | "or"; operands: Expression[] }
  | { kind: "unary"; operator: UnaryOperator; operand: Expression }
  | { kind: "conditional"; condition: Expression; chosen: Expression; otherwise: Expression }
  | { kind: "walrus"; name: string; value: Expression }
  | { kind: "tuple" | "list"; items: Expression[] }
  | { kind: "starred"; operand: Expression }
  | { kind: "comprehension"; item: Expression; target: Expression; source: Expression; condition?: Expression }
  | { kind: "slice"; bounds: (Expression | undefined)[] }
  | { kind: "subscript"; owner: Expression; index: Expression }
  | { kind: "attribute"; owner: Expression; name: string }
  | { kind: "call"; callee: Expression; positional: Expression[]; keywords: [string, Expression][] }
  | { kind: "lambda"; definition: FunctionSyntax }
);

/** With no `member`, `import module`; a member `*` is all of them. */
export interface Import {
  module: string[];
  member?: string;
  alias?: string;
}

export type Statement = { at: Place } & (
  | { kind: "expression"; value: Expression }
  | { kind: "assign"; targets: Expression[]; value: Expression }
  | { kind: "update"; target: Expression; operator: ArithmeticOperator; value: Expression }
  | { kind: "def"; definition: FunctionSyntax }
  | { kind: "return"; value?: Expression }
  | { kind: "if"; branches: { condition?: Expression; body: Statement[] }[] }
  | { kind: "for"; target: Expression; source: Expression; body: Statement[] }
  | { kind: "break" | "continue" | "pass" }
  /** An `assert` is a `raise` unless its condition holds. The message is the text of its parts. */
  | { kind: "raise"; unless?: Expression; message: Expression[] }
  | { kind: "import"; imports: Import[] }
);

/** The name that a statement assigns or updates, if its target is a plain name. */
export function nameAssignedBy(statement: Statement | undefined): string | undefined {
  const target =
    statement?.kind === "assign" ? statement.targets[0] : statement?.kind === "update" ? statement.target : undefined;
  return target?.kind === "name" ? target.name : undefined;
}
