/**
 * Finds how far a hook is certain to index its buffers, because WebGPU clamps an index past the end without a word.
 * It follows the hook's own function at the last position that the hook is called for, and evaluates each index that is
 * integer arithmetic on `at`. An access under a condition, in a loop or in a helper is not certain, and is left out.
 */
import type { Size } from "../../../runtime/program.ts";
import { axesOf, type HookName, type Problem } from "../../descriptor/problem.ts";
import { floorDivide, greatest, least, minus, plus, times } from "../../math/sizes.ts";
import { integerEvaluator } from "../reader/constants.ts";
import type { Declaration } from "../reader/declarations.ts";
import type { Expression } from "../reader/expressions.ts";
import type { Variable } from "../reader/reflection.ts";
import { type Definition, Scope } from "../reader/scope.ts";
import { accessesIn, certainStatements, readStatement } from "../reader/statements.ts";
import { WgslMistake } from "../reader/tokens.ts";

const OPERATIONS = new Map<string, (left: Size, right: Size) => Size>([
  ["+", plus],
  ["-", minus],
  ["*", times],
  ["/", floorDivide],
  ["%", (left, right) => minus(left, times(floorDivide(left, right), right))],
  ["min", least],
  ["max", greatest],
]);
/** A larger literal is part of a hash, which counts on wrapping around. */
const MAX_LITERAL = 2 ** 24;
const MAX_INDEX = 2 ** 31;
const MAX_DEPTH = 32;
/** Of an index that depends on a `null` size, as JSON. A chain of `let`s could double it at each step. */
const MAX_FORMULA_LENGTH = 400;

/** A position that the hook is sure to be called for, as far along each axis as is known. */
function lastPosition(hook: HookName, { descriptor, task, input, output }: Problem): Size[] | undefined {
  const last = (hook === "store" ? output : input).shape.map((size) => minus(size, 1));
  const onTransformedAxes = (index: (axis: number) => Size): Size[] =>
    last.map((each, axis) => (axesOf(task).includes(axis) ? index(axis) : each));
  if (hook === "store") return last;
  if (hook === "product") {
    // The other modes pad to a length of their own, and real data has only half a spectrum.
    if (task.kind !== "convolution" || task.mode !== "circular") return undefined;
    return input.complex ? last : onTransformedAxes((axis) => floorDivide(input.shape[axis], 2));
  }
  const mayCrop = descriptor.s !== undefined || task.kind === "shortTime";
  if (!mayCrop) return last;
  return input.shift ? undefined : onTransformedAxes(() => 0);
}

/** The bytes that each buffer with an array of open length needs. Throws where an array of fixed length is too short. */
export function reachOf(
  hook: HookName,
  problem: Problem,
  declarations: Declaration[],
  resources: Variable[],
): Map<string, Size> {
  const reach = new Map<string, Size>();
  const position = lastPosition(hook, problem);
  if (!position || resources.length === 0) return reach;
  const scope = new Scope(declarations);
  const constantOf = integerEvaluator(scope);
  const definition = scope.find(hook) as Definition;
  /** `position` stands for the parameter `at`, and `undefined` for a value that is not known. */
  const locals = new Map<string, Size | "position" | undefined>(definition.fields.map(({ name }) => [name, undefined]));
  locals.set(definition.fields[definition.fields.length - 1].name, "position");

  function evaluateIndex(expression: Expression, depth = 0): Size | undefined {
    const value = depth < MAX_DEPTH ? combine(expression, (each) => evaluateIndex(each, depth + 1)) : undefined;
    // Outside this range the shader's integers wrap around.
    if (typeof value === "number") return value >= 0 && value < MAX_INDEX ? value : undefined;
    return value && JSON.stringify(value).length <= MAX_FORMULA_LENGTH ? value : undefined;
  }

  function combine(expression: Expression, operandOf: (each: Expression) => Size | undefined): Size | undefined {
    if (expression.kind === "member") return undefined;
    if (expression.kind === "name" && locals.has(expression.name)) {
      const local = locals.get(expression.name);
      return local === "position" ? undefined : local;
    }
    if (expression.kind === "name" || expression.kind === "number") {
      const isFloat = expression.kind === "number" && !/^(0[xX][\da-fA-F]+|\d+)[iu]?$/.test(expression.text);
      const constant = constantOf(expression);
      return !isFloat && constant <= MAX_LITERAL ? constant : undefined;
    }
    const name = expression.kind === "call" ? expression.callee.name : expression.operator;
    const [first] = expression.operands;
    const [left, right] = expression.operands.map(operandOf);
    if (name === "[]" && first.kind === "name" && locals.get(first.name) === "position") {
      return typeof right === "number" ? position?.[right] : undefined;
    }
    if (scope.find(name) || left === undefined) return undefined;
    if (name === "u32" || name === "i32") return left;
    return right === undefined || (right === 0 && "/%".includes(name))
      ? undefined
      : OPERATIONS.get(name)?.(left, right);
  }

  function noteAccess([array, indexExpression]: Expression[], line: number): void {
    const base = array.kind === "member" ? array.of : array;
    const variable = resources.find(({ name }) => base.kind === "name" && base.name === name && !locals.has(name));
    if (!variable) return;
    const member =
      array.kind === "member" ? variable.type.members?.get(array.name) : { offset: 0, type: variable.type };
    const index = evaluateIndex(indexExpression);
    if (!member?.type.array || index === undefined || Number.isNaN(variable.type.size)) return;
    const { stride, length } = member.type.array;
    if (length === undefined) {
      const bytes = plus(member.offset, times(plus(index, 1), stride));
      const furthest = greatest(reach.get(variable.name) ?? 0, bytes);
      if (JSON.stringify(furthest).length <= 4 * MAX_FORMULA_LENGTH) reach.set(variable.name, furthest);
    } else if (typeof index === "number" && index >= length) {
      const fix = "Declare it longer, or leave its length out";
      throw new WgslMistake(
        line,
        `this reaches element ${index} of \`${variable.name}\`, which has ${length}. ${fix}.`,
      );
    }
  }

  for (const statement of certainStatements(definition)) {
    const { local, constant, expressions } = readStatement(statement);
    for (const access of accessesIn(expressions)) noteAccess(access, statement[0].line);
    if (local) locals.set(local, constant && expressions[0] ? evaluateIndex(expressions[0]) : undefined);
  }
  return reach;
}
