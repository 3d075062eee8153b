import type { Formula, IndexFormula, OwnedBuffer } from "../../runtime/program.ts";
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

/** Zero for a buffer that holds no formulas. */
export function tableBytesOf(buffer: OwnedBuffer, double: boolean): number {
  if (!("formulas" in buffer)) return 0;
  const elements = buffer.formulas.reduce((total, formula) => total + formulaLength(formula), 0);
  if (buffer.kind === "indexTable") return 4 * elements;
  return elements * (buffer.kind === "table" || buffer.complex ? 2 : 1) * (double ? 8 : 4);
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
