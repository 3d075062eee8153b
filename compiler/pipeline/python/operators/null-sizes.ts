/** Arithmetic and comparisons on the sizes that only `bind` knows. */
import type { Size } from "../../../../runtime/program.ts";
import { evaluate } from "../../../../runtime/size.ts";
import { LIMITS } from "../../../descriptor/limits.ts";
import { floorDivide, mapFreeSizes, sameSize, times } from "../../../math/sizes.ts";
import { equalSizes, sumOfSizes, termsOf, volumeRatio } from "../../arrays/unknown-sizes.ts";
import { refuse } from "../refusal.ts";
import type { ArithmeticOperator, OrderOperator } from "../syntax/tree.ts";
import { checkedSize } from "../values/checked-builder.ts";
import type { Context } from "../values/context.ts";
import { showSize, UnknownSize, type Value } from "../values/values.ts";
import { compareNumbers } from "./python-numbers.ts";

export function asSize(value: Value): Size | undefined {
  if (value instanceof UnknownSize) return value.size;
  return typeof value === "bigint" && Math.abs(Number(value)) <= LIMITS.integer ? Number(value) : undefined;
}

/** a - b, where that is the same for every `bind`. */
export function knownDifference(a: Size, b: Size): number | undefined {
  const [[unknownA, knownA], [unknownB, knownB]] = [termsOf(a), termsOf(b)];
  return sameSize(unknownA, unknownB) || equalSizes(unknownA, unknownB) ? knownA - knownB : undefined;
}

function growingResult(context: Context, operator: ArithmeticOperator, a: Size, b: Size): Size | undefined {
  const isNeverNegative = (size: Size): boolean => evaluate(size, context.builder.least) >= 0;
  if (operator === "+") return sumOfSizes(a, b);
  if (operator === "-") return typeof b === "number" ? sumOfSizes(a, -b) : knownDifference(a, b);
  if (operator === "*") return isNeverNegative(a) && isNeverNegative(b) ? times(a, b) : undefined;
  if (operator === "//" && typeof b === "number" && b > 0) return volumeRatio([a], [b]) ?? floorDivide(a, b);
  return undefined;
}

/** The result as a size, if it never shrinks as a null size grows. Otherwise it can only be a number in the graph. */
export function sizeArithmetic(context: Context, operator: ArithmeticOperator, a: Size, b: Size): Size | undefined {
  const result = growingResult(context, operator, a, b);
  return result === undefined ? undefined : checkedSize(result);
}

/** Refuses unless the answer is the same for every `bind`. */
export function compareSizes(context: Context, operator: OrderOperator, a: Size, b: Size): boolean {
  const difference = knownDifference(a, b);
  if (difference !== undefined) return compareNumbers(operator, difference, 0);
  const [least, most] = [context.builder.least, mapFreeSizes(() => LIMITS.integer)];
  const [low, high] = [evaluate(a, least) - evaluate(b, most), evaluate(a, most) - evaluate(b, least)];
  const answers = [low, high, Math.min(Math.max(0, low), high)].map((each) => compareNumbers(operator, each, 0));
  if (answers.every((answer) => answer === answers[0])) return answers[0];
  return refuse(
    `\`${showSize(a)} ${operator} ${showSize(b)}\` is not known when the pipeline is compiled. Declare the null size.`,
  );
}
