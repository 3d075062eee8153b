/** Evaluates the constant expressions that give array lengths, bindings and alignments. */
import type { Expression, Name } from "./expressions.ts";
import { perDefinition, type Scope } from "./scope.ts";

/** NaN stands for whatever is not evaluated here. A `bool` is the integer 0 or 1. */
interface Scalar {
  value: number;
  integer: boolean;
}

/** A vector, an array or a struct. Only a struct has names of its own for its parts. */
interface Composite {
  parts: Value[];
  names?: string[];
}

type Value = Scalar | Composite;

const UNKNOWN: Scalar = { value: Number.NaN, integer: false };
const MAX_COMPONENTS = 4;

const OPERATIONS = new Map<string, (...operands: number[]) => number | boolean>(
  Object.entries({
    "+": (a: number, b: number) => a + b,
    "-": (a: number, b?: number) => (b === undefined ? -a : a - b),
    "*": (a: number, b: number) => a * b,
    "/": (a: number, b: number) => a / b,
    "%": (a: number, b: number) => a % b,
    "<<": (a: number, b: number) => a * 2 ** b,
    ">>": (a: number, b: number) => Math.floor(a / 2 ** b),
    "&": (a: number, b: number) => (a & b) >>> 0,
    "|": (a: number, b: number) => (a | b) >>> 0,
    "^": (a: number, b: number) => (a ^ b) >>> 0,
    "~": (a: number) => ~a,
    "!": (a: number) => !a,
    "&&": (a: number, b: number) => a && b,
    "||": (a: number, b: number) => a || b,
    "==": (a: number, b: number) => a === b,
    "!=": (a: number, b: number) => a !== b,
    "<": (a: number, b: number) => a < b,
    "<=": (a: number, b: number) => a <= b,
    ">": (a: number, b: number) => a > b,
    ">=": (a: number, b: number) => a >= b,
    select: (no: number, yes: number, condition: number) => (condition ? yes : no),
    clamp: (a: number, low: number, high: number) => Math.min(Math.max(a, low), high),
    round: (a: number) => (Math.abs(a % 1) === 0.5 ? 2 * Math.round(a / 2) : Math.round(a)),
    exp2: (a: number) => 2 ** a,
    firstLeadingBit: (a: number) => 31 - Math.clz32(a),
    countLeadingZeros: Math.clz32,
    ...Object.fromEntries(
      (["min", "max", "abs", "floor", "ceil", "trunc", "sqrt", "log2", "pow"] as const).map((name) => [
        name,
        Math[name],
      ]),
    ),
  }),
);
const FLOAT_RESULTS = ["sqrt", "log2", "pow", "exp2", "floor", "ceil", "trunc", "round"];

function literal(text: string): Scalar {
  const integer = /^(0[xX][\da-fA-F]+|\d+)[iu]?$/.test(text);
  return { value: Number(text.replace(integer ? /[iu]$/ : /^([^xX]*)[fh]$/, integer ? "" : "$1")), integer };
}

const partOf = (whole: Value, place: number): Value => ("parts" in whole && whole.parts[place]) || UNKNOWN;

/** On vectors, each component by itself. */
function apply(name: string, operands: Value[]): Value {
  const vector = operands.find((operand) => "parts" in operand);
  if (vector) {
    const componentsAt = (place: number): Value[] =>
      operands.map((operand) => ("parts" in operand ? partOf(operand, place) : operand));
    const isFlat = vector.parts.every((part) => "value" in part);
    return isFlat ? { parts: vector.parts.map((_, place) => apply(name, componentsAt(place))) } : UNKNOWN;
  }
  const scalars = operands as Scalar[];
  const operation = OPERATIONS.get(name);
  if (!operation || scalars.some(({ value }) => Number.isNaN(value))) return UNKNOWN;
  const result = operation(...scalars.map(({ value }) => value));
  if (typeof result === "boolean") return { value: Number(result), integer: true };
  const integer = scalars.every((scalar) => scalar.integer) && !FLOAT_RESULTS.includes(name);
  return { value: integer ? Math.trunc(result) : result, integer };
}

/** A function from an expression to its value as a whole number, or NaN where that is not known. */
export function integerEvaluator(scope: Scope): (expression: Expression | undefined) => number {
  /** Follows aliases. */
  const typeNamed = (type: Name): Name => {
    const definition = scope.find(type.name);
    return definition?.keyword === "alias" ? aliased(definition) : type;
  };
  const aliased = perDefinition(({ name, value }): Name => {
    return value?.kind === "name" ? typeNamed(value) : { kind: "name", name, template: [] };
  });

  /** To the scalar type that `type` is, or is made of. */
  function convert(value: Value, type: Name): Value {
    const { name, template } = typeNamed(type);
    const [, suffix] = name.match(/^vec\d([fiu])$/) ?? name.match(/^([fiu])32$/) ?? [];
    if (!suffix) return template[0]?.kind === "name" && name !== "array" ? convert(value, template[0]) : value;
    if ("parts" in value) return { parts: value.parts.map((part) => convert(part, type)) };
    const integer = suffix !== "f";
    return { value: integer ? Math.trunc(value.value) : Math.fround(value.value), integer };
  }

  function call(callee: Name, operands: Value[]): Value {
    const { name } = typeNamed(callee);
    const definition = scope.find(name);
    if (definition) return { parts: operands, names: definition.fields.map((field) => field.name) };
    if (name === "array") return { parts: operands };
    if (/^[fiu]32$/.test(name)) return convert(operands[0] ?? { value: 0, integer: true }, callee);
    const [, length] = name.match(/^vec([234])[fiu]?$/) ?? [];
    if (!length) return apply(name, operands);
    const given = operands.flatMap((operand) => ("parts" in operand ? operand.parts : [operand]));
    const parts = given.length === 1 ? Array(Number(length)).fill(given[0]) : given.slice(0, MAX_COMPONENTS);
    return parts.every((part) => "value" in part) ? convert({ parts }, callee) : UNKNOWN;
  }

  const constant = perDefinition(({ keyword, type, value }): Value => {
    if (!value || (keyword !== "const" && keyword !== "override")) return UNKNOWN;
    return type ? convert(evaluate(value), type) : evaluate(value);
  });

  function evaluate(expression: Expression): Value {
    switch (expression.kind) {
      case "number":
        return literal(expression.text);
      case "name": {
        const definition = scope.find(expression.name);
        if (definition) return constant(definition);
        const truth = ["false", "true"].indexOf(expression.name);
        return truth < 0 ? UNKNOWN : { value: truth, integer: true };
      }
      case "call":
        return call(expression.callee, expression.operands.map(evaluate));
      case "member": {
        const whole = evaluate(expression.of);
        const names = ("parts" in whole && whole.names) || [..."xyzw"];
        return partOf(whole, names.indexOf(expression.name));
      }
      case "operator": {
        const operands = expression.operands.map(evaluate);
        if (expression.operator !== "[]") return apply(expression.operator, operands);
        return "value" in operands[1] ? partOf(operands[0], operands[1].value) : UNKNOWN;
      }
    }
  }

  return (expression) => {
    const result = expression ? evaluate(expression) : UNKNOWN;
    const isWhole = "value" in result && Number.isSafeInteger(result.value) && result.value >= 0;
    return isWhole ? result.value : Number.NaN;
  };
}
