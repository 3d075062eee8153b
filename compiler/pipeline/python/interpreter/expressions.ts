/** Evaluates expressions, in Python's order. Arrays are not computed: their operations are added to the graph. */
import { getAttribute, setAttribute } from "../names/attributes.ts";
import type { Namespace } from "../names/modules.ts";
import { getItem, iterate, setItem } from "../operators/indexing.ts";
import { arithmetic, compare, unary } from "../operators/operators.ts";
import { refuse } from "../refusal.ts";
import type { Expression, FunctionSyntax } from "../syntax/tree.ts";
import { isTrue } from "../values/arguments.ts";
import type { Context } from "../values/context.ts";
import { Callable, Complex, describe, ELLIPSIS, Sequence, Slice, Unsupported, type Value } from "../values/values.ts";
import { Scope } from "./scope.ts";

/** What expressions need of the interpreter of statements. */
export interface Evaluator {
  readonly context: Context;
  readonly namespace: Namespace;
  evaluate(expression: Expression, scope: Scope): Value;
  define(definition: FunctionSyntax, scope: Scope): Callable;
}

type Of<Kind> = Extract<Expression, { kind: Kind }>;

export function holds(evaluator: Evaluator, condition: Expression, scope: Scope): boolean {
  const value = evaluator.evaluate(condition, scope);
  evaluator.context.moveTo(condition.at);
  return isTrue(value);
}

const usable = (value: Value): Value => (value instanceof Unsupported ? refuse(value.message) : value);

const itemsOf = (evaluator: Evaluator, items: Expression[], scope: Scope): Value[] =>
  items.flatMap((item) =>
    item.kind === "starred"
      ? [...iterate(evaluator.context, evaluator.evaluate(item.operand, scope))]
      : [evaluator.evaluate(item, scope)],
  );

export function assign(evaluator: Evaluator, target: Expression, value: Value, scope: Scope): void {
  const { context } = evaluator;
  if (target.kind === "name") {
    scope.variables.set(target.name, value);
  } else if (target.kind === "tuple" || target.kind === "list") {
    context.moveTo(target.at);
    const items = [...iterate(context, value)];
    if (items.length !== target.items.length) {
      refuse(`There are ${items.length} values for ${target.items.length} names. Give one name for each.`);
    }
    for (const [index, item] of items.entries()) assign(evaluator, target.items[index], item, scope);
  } else if (target.kind === "subscript") {
    const [owner, index] = [evaluator.evaluate(target.owner, scope), evaluator.evaluate(target.index, scope)];
    context.moveTo(target.at);
    setItem(context, owner, index, value);
  } else if (target.kind === "attribute") {
    const owner = evaluator.evaluate(target.owner, scope);
    context.moveTo(target.at);
    setAttribute(context, owner, target.name, value);
  }
}

/** `a < b < c` is `a < b and b < c`, with `b` evaluated once. */
function comparison(evaluator: Evaluator, { first, links }: Of<"comparison">, scope: Scope): Value {
  let left = evaluator.evaluate(first, scope);
  let result: Value = true;
  for (const { operator, operand, at } of links) {
    if (!isTrue(result)) break;
    const right = evaluator.evaluate(operand, scope);
    evaluator.context.moveTo(at);
    result = compare(evaluator.context, operator, left, right);
    left = right;
  }
  return result;
}

function logical(evaluator: Evaluator, { operator, operands }: Of<"logical">, scope: Scope): Value {
  for (const operand of operands.slice(0, -1)) {
    const value = evaluator.evaluate(operand, scope);
    evaluator.context.moveTo(operand.at);
    if (isTrue(value) === (operator === "or")) return value;
  }
  return evaluator.evaluate(operands[operands.length - 1], scope);
}

function comprehension(
  evaluator: Evaluator,
  { item, target, source, condition }: Of<"comprehension">,
  outer: Scope,
): Value {
  const [scope, items]: [Scope, Value[]] = [new Scope(outer), []];
  for (const value of iterate(evaluator.context, evaluator.evaluate(source, outer))) {
    evaluator.context.spendIterations(1);
    assign(evaluator, target, value, scope);
    if (!condition || holds(evaluator, condition, scope)) items.push(evaluator.evaluate(item, scope));
  }
  return new Sequence("list", items);
}

function call(evaluator: Evaluator, expression: Of<"call">, scope: Scope): Value {
  const callee = evaluator.evaluate(expression.callee, scope);
  const positional = itemsOf(evaluator, expression.positional, scope);
  const keywords = new Map(expression.keywords.map(([name, value]) => [name, evaluator.evaluate(value, scope)]));
  evaluator.context.moveTo(expression.at);
  if (callee instanceof Callable) return callee.call(evaluator.context, { positional, keywords });
  return refuse(
    `This calls ${describe(callee)}, which is not a function. If a variable hides one, rename the variable.`,
  );
}

export function evaluateExpression(evaluator: Evaluator, expression: Expression, scope: Scope): Value {
  const { context } = evaluator;
  /** Evaluates a part, and comes back to the whole for what is done with it. */
  const part = (inner: Expression, at = expression.at): Value => {
    const value = evaluator.evaluate(inner, scope);
    context.moveTo(at);
    return value;
  };
  switch (expression.kind) {
    case "constant":
      return expression.value;
    case "imaginary":
      return new Complex({ re: 0, im: expression.value });
    case "ellipsis":
      return ELLIPSIS;
    case "name":
      return usable(scope.read(expression.name));
    case "arithmetic":
      return expression.links.reduce(
        (left: Value, { operator, operand, at }) => arithmetic(context, operator, left, part(operand, at)),
        part(expression.first),
      );
    case "comparison":
      return comparison(evaluator, expression, scope);
    case "logical":
      return logical(evaluator, expression, scope);
    case "unary":
      return unary(context, expression.operator, part(expression.operand));
    case "conditional":
      return part(holds(evaluator, expression.condition, scope) ? expression.chosen : expression.otherwise);
    case "walrus": {
      const value = part(expression.value);
      scope.variables.set(expression.name, value);
      return value;
    }
    case "tuple":
    case "list":
      return new Sequence(expression.kind, itemsOf(evaluator, expression.items, scope));
    case "starred":
      return refuse("`*` unpacks only into a tuple, a list or a call. Remove it.");
    case "comprehension":
      return comprehension(evaluator, expression, scope);
    case "slice":
      return new Slice(...expression.bounds.map((bound) => bound && part(bound)));
    case "subscript":
      return getItem(context, part(expression.owner), part(expression.index));
    case "attribute":
      return usable(getAttribute(context, evaluator.namespace, part(expression.owner), expression.name));
    case "call":
      return call(evaluator, expression, scope);
    case "lambda":
      return evaluator.define(expression.definition, scope);
  }
}
