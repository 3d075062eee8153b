import type { Formula, IndexFormula } from "../../runtime/program.ts";
import { productOf } from "../math/number-theory.ts";

export function formulaLength(formula: Formula | IndexFormula): number {
  switch (formula.kind) {
    case "roots":
      return formula.multipliers.length * formula.count;
    case "chirp":
      return formula.n;
    case "chirpFilter":
    case "window":
    case "expression":
    case "limbs":
      return formula.length;
    case "raderFilter":
    case "powers":
      return formula.prime - 1;
    case "dft":
      return formulaLength(formula.of);
    case "permuted":
      return productOf(formula.digits.map(([size]) => size));
    case "values":
    case "indices":
      return formula.values.length;
  }
}

/** exp(-2 pi i (start + step j) / order) for j < count. */
export const roots = (order: number, count: number, start = 0, step = 1): Formula => ({
  kind: "roots",
  order,
  multipliers: [1],
  count,
  start,
  step,
});
