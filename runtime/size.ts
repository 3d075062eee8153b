import type { FreeSizes } from "./plan.ts";
import type { FreeSize, Size, Variable } from "./program.ts";

export const FREE_SIZES: FreeSize[] = ["batch", "length", "height", "width"];

type Operator = Exclude<Size, number | Variable>[0];

const operations: Record<Operator, (left: number, right: number) => number> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => Math.floor(left / right),
  min: Math.min,
  max: Math.max,
};

export type Variables = Partial<Record<Variable, number>>;

/** The value of a size; NaN if it depends on a variable that is not given. */
export function evaluate(size: Size, variables: Variables | FreeSizes): number {
  if (typeof size === "number") return size;
  if (typeof size === "string") return (variables as Variables)[size] ?? NaN;
  return operations[size[0]](evaluate(size[1], variables), evaluate(size[2], variables));
}
