import { type AnyFormula, type Features, need } from "./extension.ts";
import { roots } from "./roots.ts";

/** The values of formulas, end to end: complex numbers as (re, im), or indices. */
export function evaluateTable(formulas: AnyFormula[], features: Partial<Features>): Float64Array {
  const pieces = formulas.map((formula) =>
    formula.kind === "roots" ? roots(formula) : need(features, formula.kind)(formula as never, features),
  );
  const values = new Float64Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
  let at = 0;
  for (const piece of pieces) {
    values.set(piece, at);
    at += piece.length;
  }
  return values;
}
