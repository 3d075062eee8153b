/** The instructions that an expression takes for each value. */
import type { PointwiseFunction } from "../../pipeline/graph/nodes.ts";
import type { Term } from "../../recipe/steps.ts";

/** In f64, an operation on plain doubles converts each operand and its result. A hook is taken to do as much. */
export const IEEE_ARITHMETIC = 50;

/** In f32, counted in a compiled shader. What is not listed takes one for each part of its result. */
const INSTRUCTIONS: Partial<Record<PointwiseFunction, number>> = {
  ...{ abs: 6, squaredAbs: 6, angle: 6, decibels: 6, sqrt: 7, maximum: 7, minimum: 7, less: 6, lessEqual: 6, equal: 6 },
  ...{
    divide: 23,
    exp: 25,
    log: 32,
    log10: 32,
    log1p: 40,
    tanh: 40,
    cis: 41,
    sin: 41,
    cos: 41,
    arctan2: 50,
    power: 114,
  },
  ...{ floorDivide: 100, remainder: 100, real: 0, imag: 0, complex: 0, conj: 0, negative: 0 },
};
/** In instructions, with fused multiply-adds. */
export const COMPLEX_PRODUCT = 4;

function termWork(term: Term, terms: Term[], double: boolean): number {
  if (term.kind === "operand")
    return term.operand.steps.reduce(
      (total, step) => total + (step.kind === "expression" ? expressionWork(step.terms, double) : 1),
      0,
    );
  if (term.kind === "productHook") return COMPLEX_PRODUCT + (double ? 2 * IEEE_ARITHMETIC : 0);
  if (term.kind !== "call") return 0;
  const isComplexProduct = term.name === "multiply" && term.of.every((place) => terms[place].type === "complex");
  const instructions =
    INSTRUCTIONS[term.name] ?? (isComplexProduct ? COMPLEX_PRODUCT : term.type === "complex" ? 2 : 1);
  const converts = double && !(term.name in INSTRUCTIONS);
  return instructions + (converts ? (IEEE_ARITHMETIC * instructions) / COMPLEX_PRODUCT : 0);
}

export const expressionWork = (terms: Term[], double: boolean): number =>
  terms.reduce((total, term) => total + termWork(term, terms, double), 0);
