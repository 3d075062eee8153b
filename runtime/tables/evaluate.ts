import { type AnyFormula, type Doubles, type Features, need } from "../extension.ts";
import type { OwnedBuffer } from "../program.ts";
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

/** The contents of a buffer of formulas. In f64, `pack` puts a table in the form that the arithmetic reads. */
export function tableData(
  buffer: Extract<OwnedBuffer, { formulas: unknown }>,
  features: Partial<Features>,
  pack?: Doubles["pack"],
): ArrayBufferView {
  const values = evaluateTable(buffer.formulas, features);
  if (buffer.kind === "indexTable") return new Uint32Array(values);
  if (buffer.kind === "table") return pack?.(values) ?? new Float32Array(values);
  const step = buffer.complex ? 1 : 2;
  const literals = new (pack ? Float64Array : Float32Array)(values.length / step);
  for (let j = 0; j < literals.length; j++) literals[j] = values[step * j];
  return literals;
}
