/** NumPy's operators on arrays, with its promotion between kinds of dtype. */
import { equal, power, wholePower } from "../../arrays/elementary.ts";
import { refuse } from "../refusal.ts";
import type { ArithmeticOperator, OrderOperator } from "../syntax/tree.ts";
import { knownNumber } from "../values/arguments.ts";
import { broadcastShape, commonNodes, inexact } from "../values/casts.ts";
import type { Context } from "../values/context.ts";
import { type Kind, type NdArray, widest } from "../values/ndarray.ts";
import { matrixProduct } from "./contraction.ts";
import { ARITHMETIC, refuseOperands } from "./python-numbers.ts";

/** Checks that the arrays broadcast, and gives the kind that NumPy promotes them to. */
export function commonKind(...arrays: NdArray[]): Kind {
  broadcastShape(arrays.map(({ shape }) => shape));
  return widest(arrays.map(({ kind }) => kind));
}

export function refuseComplex(name: string): never {
  return refuse(`\`${name}\` does not take complex values here. Take \`abs\`, \`.real\` or \`.imag\` first.`);
}

/** For these NumPy raises an error, or gives an int8 or a float16. */
export function refuseBooleans(name: string): never {
  return refuse(
    `\`${name}\` does not take truth values. Use \`&\`, \`|\`, \`^\` and \`~\`, or convert them with \`* 1.0\`.`,
  );
}

function logic(context: Context, operator: ArithmeticOperator, a: NdArray, b: NdArray): NdArray {
  const { make } = context;
  if (operator === "&" || operator === "*") return context.array(make("multiply", a.node, b.node), "bool");
  if (operator === "|" || operator === "+") return context.array(make("maximum", a.node, b.node), "bool");
  if (operator === "^") return context.array(make("abs", make("subtract", a.node, b.node)), "bool");
  return refuseBooleans(operator);
}

function integerPower(context: Context, base: NdArray, exponent: NdArray): NdArray {
  const { builder } = context;
  const { isConstant, range } = builder.factsOf(exponent.node);
  if (range[0] < 0) refuse("NumPy has no negative powers of integers. Make the base a float, as in `2.0 ** k`.");
  const known = knownNumber(exponent);
  if (known !== undefined)
    return context.array(wholePower(builder, context.stored(base.node, "int"), Number(known)), "int");
  if (!isConstant || !builder.factsOf(base.node).isConstant) {
    refuse("An integer power that depends on the inputs needs a fixed exponent. Make the base a float, with `* 1.0`.");
  }
  return context.array(context.make("power", base.node, exponent.node), "int");
}

function integerDivision(context: Context, operator: "//" | "%", a: NdArray, b: NdArray): NdArray {
  const { make } = context;
  const [dividend, divisor] = commonNodes(context, [a, b], "int");
  const { isConstant, range } = context.builder.factsOf(divisor);
  const isNeverZero = isConstant && (range[0] > 0 || range[1] < 0);
  if (isNeverZero) return context.array(make(ARITHMETIC[operator], dividend, divisor), "int");
  // NumPy's integers give 0 for a divisor of 0.
  const isZero = make("equal", divisor, 0);
  const result = make(ARITHMETIC[operator], dividend, make("where", isZero, 1, divisor));
  return context.array(make("where", isZero, 0, result), "int");
}

export function arrayArithmetic(context: Context, operator: ArithmeticOperator, a: NdArray, b: NdArray): NdArray {
  if (operator === "@") return matrixProduct(context, a, b);
  const common = commonKind(a, b);
  const kind = operator === "/" ? widest([common, "float"]) : common;
  if (kind === "bool") return logic(context, operator, a, b);
  if (operator === "**") {
    if (kind === "int") return integerPower(context, a, b);
    return context.array(power(context.builder, inexact(context, a), inexact(context, b)), kind);
  }
  if (!(operator in ARITHMETIC)) {
    refuse(
      `\`${operator}\` is not supported on arrays of ${kind}. Put each comparison in parentheses, ` +
        "write powers with `**`, and take bits with `//` and `%`.",
    );
  }
  if (operator === "//" || operator === "%") {
    if (kind === "complex") refuseComplex(operator);
    if (kind === "int") return integerDivision(context, operator, a, b);
  }
  const name = ARITHMETIC[operator as keyof typeof ARITHMETIC];
  return context.array(context.make(name, ...commonNodes(context, [a, b], kind)), kind);
}

export function arrayUnary(context: Context, operator: "+" | "-" | "~", x: NdArray): NdArray {
  const { make } = context;
  if (x.kind === "bool")
    return operator === "~" ? context.array(make("subtract", 1, x.node), "bool") : refuseBooleans(operator);
  if (operator !== "~") return context.array(operator === "-" ? make("negative", x.node) : x.node, x.kind);
  return x.kind === "int" ? context.array(make("subtract", -1, x.node), "int") : refuseOperands(operator, x);
}

export function compareArrays(context: Context, operator: OrderOperator, left: NdArray, right: NdArray): NdArray {
  const { builder, make } = context;
  const kind = commonKind(left, right);
  const [a, b] = commonNodes(context, [left, right], kind);
  if (operator === "==") return context.array(equal(builder, a, b), "bool");
  if (operator === "!=") return context.array(make("subtract", 1, equal(builder, a, b)), "bool");
  if (kind === "complex") refuseComplex(operator);
  const name = operator.endsWith("=") ? "lessEqual" : "less";
  return context.array(operator.startsWith("<") ? make(name, a, b) : make(name, b, a), "bool");
}
