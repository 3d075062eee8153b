/** Numbers in the graph, and the pointwise functions of numbers, in doubles. */
import type { GraphBuilder } from "../graph/builder.ts";
import type { ArrayNode, ElementType, PointwiseFunction } from "../graph/nodes.ts";
import { staysInside } from "./remap.ts";

export interface ComplexNumber {
  readonly re: number;
  readonly im: number;
}

export const number = (builder: GraphBuilder, re: number, type: ElementType = "real", im = 0): ArrayNode =>
  builder.node({ kind: "number", re, im, type });

/** Enough for a broadcast along every axis. It keeps the time linear. */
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

/** It has the divisor's sign, as in Python. */
function remainder(a: number, b: number): number {
  const truncated = a % b;
  return truncated !== 0 && truncated < 0 !== b < 0 ? truncated + b : truncated;
}

/** The quotient that goes with `remainder`. Flooring a / b would be one too high where that rounds up. */
const floorDivide = (a: number, b: number): number => (b === 0 ? a / b : Math.round((a - remainder(a, b)) / b));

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
  (compute: (...operands: number[]) => number | boolean): Fold =>
  (...operands) =>
    real(Number(compute(...operands.map(({ re }) => re))));

export const FOLDS: Record<PointwiseFunction, Fold> = {
  add: (a, b) => ({ re: a.re + b.re, im: a.im + b.im }),
  subtract: (a, b) => ({ re: a.re - b.re, im: a.im - b.im }),
  multiply,
  divide,
  negative: ({ re, im }) => ({ re: -re, im: -im }),
  where: (condition, a, b) => (condition.re !== 0 ? a : b),
  maximum: ofReals(Math.max),
  minimum: ofReals(Math.min),
  floorDivide: ofReals(floorDivide),
  remainder: ofReals(remainder),
  sign: ofReals(Math.sign),
  less: ofReals((a, b) => a < b),
  lessEqual: ofReals((a, b) => a <= b),
  equal: ofReals((a, b) => a === b),
  sqrt: ofReals(Math.sqrt),
  exp: ofReals(Math.exp),
  log: ofReals(Math.log),
  log10: ofReals(Math.log10),
  log1p: ofReals(Math.log1p),
  sin: ofReals(Math.sin),
  cos: ofReals(Math.cos),
  tanh: ofReals(Math.tanh),
  arctan2: ofReals(Math.atan2),
  power: ofReals((base, exponent) => (base === 1 ? 1 : base ** exponent)),
  floor: ofReals(Math.floor),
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
