/** Python's operators on any values: each picks the rules of numbers, sizes, sequences or arrays. */
import { SOURCE_LIMITS } from "../limits.ts";
import { refuse, refuseLimit } from "../refusal.ts";
import type { ArithmeticOperator, ComparisonOperator, OrderOperator, UnaryOperator } from "../syntax/tree.ts";
import { isTrue } from "../values/arguments.ts";
import { equalShapes, toArray } from "../values/casts.ts";
import type { Context } from "../values/context.ts";
import { isWider, NdArray } from "../values/ndarray.ts";
import { fromSize, isPythonNumber, Sequence, showShape, UnknownSize, type Value } from "../values/values.ts";
import { arrayArithmetic, arrayUnary, compareArrays } from "./array-arithmetic.ts";
import { asSize, compareSizes, sizeArithmetic } from "./null-sizes.ts";
import { compareNumbers, numberArithmetic, numberUnary, refuseOperands } from "./python-numbers.ts";

const isNumeric = (value: Value): boolean =>
  isPythonNumber(value) || value instanceof UnknownSize || value instanceof NdArray;
const hasAxes = (value: Value): boolean => value instanceof NdArray && value.rank > 0;

/** A sequence counts as an array only beside one. Beside a NumPy integer, `*` would repeat it. */
const meetAsArrays = (a: Value, b: Value): boolean =>
  (isNumeric(a) && isNumeric(b)) || (hasAxes(a) && b instanceof Sequence) || (a instanceof Sequence && hasAxes(b));

function sequenceArithmetic(context: Context, operator: ArithmeticOperator, a: Value, b: Value): Sequence | undefined {
  const [sequence, other] = a instanceof Sequence ? [a, b] : [b, a];
  if (!(sequence instanceof Sequence) || sequence.type === "range") return undefined;
  const { type, items } = sequence;
  if (operator === "+" && other instanceof Sequence && other.type === type) {
    context.spend(items.length + other.items.length);
    return new Sequence(type, items.concat(other.items));
  }
  if (operator !== "*" || typeof other !== "bigint") return undefined;
  const length = Math.max(0, Number(other)) * items.length;
  context.spend(length);
  return new Sequence(
    type,
    Array.from({ length }, (_, index) => items[index % items.length]),
  );
}

export function arithmetic(context: Context, operator: ArithmeticOperator, a: Value, b: Value): Value {
  if (isPythonNumber(a) && isPythonNumber(b)) return numberArithmetic(operator, a, b);
  // A null size is a Python integer, so it is refused where any other would be.
  if (a instanceof UnknownSize && isPythonNumber(b)) numberArithmetic(operator, 1n, b);
  const [sizeA, sizeB] = [asSize(a), asSize(b)];
  const size = sizeA === undefined || sizeB === undefined ? undefined : sizeArithmetic(context, operator, sizeA, sizeB);
  if (size !== undefined) return fromSize(size);
  if (meetAsArrays(a, b)) return arrayArithmetic(context, operator, toArray(context, a), toArray(context, b));
  if (operator === "+" && typeof a === "string" && typeof b === "string") {
    context.spend(a.length + b.length);
    return a + b;
  }
  return sequenceArithmetic(context, operator, a, b) ?? refuseOperands(operator, a, b);
}

/** What `a += b` and its like compute. NumPy refuses a result that does not fit the array `a`. */
export function inPlaceResult(context: Context, operator: ArithmeticOperator, a: Value, b: Value): Value {
  if (!(a instanceof NdArray) || a.isScalar) return arithmetic(context, operator, a, b);
  const result = arrayArithmetic(context, operator, a, toArray(context, b));
  const fix = `Write \`a = a ${operator} b\`.`;
  if (isWider(result.kind, a.kind))
    refuse(`\`${operator}=\` cannot put ${result.kind} values into an array of ${a.kind}. ${fix}`);
  if (!equalShapes(result.shape, a.shape)) {
    refuse(`\`${operator}=\` cannot put the shape ${showShape(result.shape)} into ${showShape(a.shape)}. ${fix}`);
  }
  return result;
}

/** `a += b` and its like, which change an array or a list under all its names. Gives the name's new value. */
export function update(context: Context, operator: ArithmeticOperator, a: Value, b: Value): Value {
  if (a instanceof Sequence && a.type === "list") {
    if (operator !== "+" || !(b instanceof Sequence)) refuse(`\`${operator}=\` is not supported here. Use \`append\`.`);
    context.spend(b.items.length);
    for (const item of [...b.items]) a.items.push(item);
    return a;
  }
  const result = inPlaceResult(context, operator, a, b);
  if (!(a instanceof NdArray) || a.isScalar) return result;
  a.write((result as NdArray).node, context.at.line);
  return a;
}

export function unary(context: Context, operator: UnaryOperator, value: Value): Value {
  if (operator === "not") return !isTrue(value);
  if (isPythonNumber(value)) return numberUnary(operator, value);
  return isNumeric(value) ? arrayUnary(context, operator, toArray(context, value)) : refuseOperands(operator, value);
}

function areEqual(context: Context, a: Value, b: Value, depth = 0): boolean {
  context.spend(1);
  if (depth > SOURCE_LIMITS.nesting)
    refuseLimit(`These lists are nested over ${SOURCE_LIMITS.nesting} deep. Flatten them.`);
  if (meetAsArrays(a, b)) return isTrue(order(context, "==", a, b));
  if (a instanceof Sequence && b instanceof Sequence) {
    const areAlike = a.type === b.type && a.items.length === b.items.length;
    return areAlike && a.items.every((item, index) => areEqual(context, item, b.items[index], depth + 1));
  }
  const isPlain = (value: Value): boolean =>
    value === null ||
    typeof value === "string" ||
    value instanceof Sequence ||
    (isNumeric(value) && !(value instanceof NdArray));
  return isPlain(a) && isPlain(b) ? a === b : refuseOperands("==", a, b);
}

function order(context: Context, operator: OrderOperator, a: Value, b: Value): Value {
  if (isPythonNumber(a) && isPythonNumber(b)) return compareNumbers(operator, a, b);
  const [sizeA, sizeB] = [asSize(a), asSize(b)];
  if (sizeA !== undefined && sizeB !== undefined) return compareSizes(context, operator, sizeA, sizeB);
  if (meetAsArrays(a, b)) return compareArrays(context, operator, toArray(context, a), toArray(context, b));
  if (operator !== "==" && operator !== "!=") refuseOperands(operator, a, b);
  return areEqual(context, a, b) === (operator === "==");
}

export function compare(context: Context, operator: ComparisonOperator, a: Value, b: Value): Value {
  if (operator === "is" || operator === "is not") {
    // NumPy may or may not return an array itself where this makes a view, so only the templates may compare arrays.
    const isSingleton = (value: Value): boolean => value === null || typeof value === "boolean";
    const areArrays = a instanceof NdArray && b instanceof NdArray && !a.isScalar;
    if (!isSingleton(a) && !isSingleton(b) && !(areArrays && context.libraryFunction))
      refuse("`is` compares only with None, True and False here. Use `==`.");
    return (a === b) === (operator === "is");
  }
  if (operator !== "in" && operator !== "not in") return order(context, operator, a, b);
  if (!(b instanceof Sequence)) refuseOperands(operator, a, b);
  return b.items.some((item) => areEqual(context, a, item)) === (operator === "in");
}
