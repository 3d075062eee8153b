/** Numbers in the graph, and the pointwise functions of numbers, in doubles. */

import type { RealFunction } from "../../../runtime/program.ts";
import { REAL_FUNCTIONS } from "../../../runtime/tables/real-functions.ts";
import type { GraphBuilder } from "../graph/builder.ts";
import type { ArrayNode, ElementType, PointwiseFunction } from "../graph/nodes.ts";
import { staysInside } from "./remap.ts";

export interface ComplexNumber {
  readonly re: number;
  readonly im: number;
}

/** An f32 holds each whole number up to here. */
export const EXACT_IN_F32 = 2 ** 24;

/** Adding 0 turns -0 into 0, which the builder takes for the same number. */
export const number = (builder: GraphBuilder, re: number, type: ElementType = "real", im = 0): ArrayNode =>
  builder.node({ kind: "number", re: re + 0, im: im + 0, type });

/** How many views `numberOf` looks through: enough for a broadcast along every axis. A bound keeps the time linear. */
const SEARCH_DEPTH = 40;

/** Whether each element of `x` is an element of its operand. */
export function onlyRearranges({ operation, operands }: ArrayNode): boolean {
  if (operation.kind === "remap") return operation.edge !== "zero" || staysInside(operands[0], operation);
  return operation.kind === "permute" || operation.kind === "merge";
}

/** The number that all the elements of `x` are known to be. */
export function numberOf(x: ArrayNode): ComplexNumber | undefined {
  let node = x;
  for (let depth = 0; depth < SEARCH_DEPTH && onlyRearranges(node); depth++) node = node.operands[0];
  return node.operation.kind === "number" ? node.operation : undefined;
}

export function isNumber(x: ArrayNode, value: number): boolean {
  const found = numberOf(x);
  return found?.re === value && found.im === 0;
}

const real = (re: number): ComplexNumber => ({ re, im: 0 });

function multiply(a: ComplexNumber, b: ComplexNumber): ComplexNumber {
  if (a.im === 0 && b.im === 0) return real(a.re * b.re);
  return { re: a.re * b.re - a.im * b.im, im: a.re * b.im + a.im * b.re };
}

/** Smith's method, which does not square the divisor. */
function divide(a: ComplexNumber, b: ComplexNumber): ComplexNumber {
  if (b.im === 0) return { re: a.re / b.re, im: a.im === 0 ? 0 : a.im / b.re };
  if (Math.abs(b.re) < Math.abs(b.im)) return divide({ re: a.im, im: -a.re }, { re: b.im, im: -b.re });
  const ratio = b.im / b.re;
  const scale = b.re + b.im * ratio;
  return { re: (a.re + a.im * ratio) / scale, im: (a.im - a.re * ratio) / scale };
}

type Fold = (...operands: ComplexNumber[]) => ComplexNumber;

const ofReals =
  (name: RealFunction): Fold =>
  (a, b = a) =>
    real(REAL_FUNCTIONS[name](a.re, b.re, 0));

export const FOLDS: Record<PointwiseFunction, Fold> = {
  add: (a, b) => ({ re: a.re + b.re, im: a.im + b.im }),
  subtract: (a, b) => ({ re: a.re - b.re, im: a.im - b.im }),
  multiply,
  divide,
  negative: ({ re, im }) => ({ re: -re, im: -im }),
  where: (condition, a, b) => (condition.re !== 0 ? a : b),
  maximum: ofReals("maximum"),
  minimum: ofReals("minimum"),
  floorDivide: ofReals("floorDivide"),
  remainder: ofReals("remainder"),
  sign: ofReals("sign"),
  less: ofReals("less"),
  lessEqual: ofReals("lessEqual"),
  equal: ofReals("equal"),
  sqrt: ofReals("sqrt"),
  exp: ofReals("exp"),
  log: ofReals("log"),
  log10: ofReals("log10"),
  log1p: ofReals("log1p"),
  sin: ofReals("sin"),
  cos: ofReals("cos"),
  tanh: ofReals("tanh"),
  arctan2: ofReals("arctan2"),
  power: ofReals("power"),
  floor: ofReals("floor"),
  real: ({ re }) => real(re),
  imag: ({ im }) => real(im),
  abs: ({ re, im }) => real(Math.hypot(re, im)),
  squaredAbs: ({ re, im }) => real(re * re + im * im),
  angle: ({ re, im }) => real(Math.atan2(im, re)),
  decibels: ({ re, im }) => real(Math.max(-300, 10 * Math.log10(re * re + im * im))),
  complex: (a, b) => ({ re: a.re, im: b.re }),
  cis: ({ re }) => ({ re: Math.cos(re), im: Math.sin(re) }),
  conj: ({ re, im }) => ({ re, im: -im }),
  asReal: (a) => a,
  asInteger: (a) => a,
};
