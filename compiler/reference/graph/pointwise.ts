/** The graph's pointwise functions, one element at a time. */
import type { PointwiseFunction } from "../../pipeline/graph/nodes.ts";
import { sizeOf, type Tensor, type Value, zeros } from "../tensor.ts";

function modulo(a: number, b: number): number {
  const rest = a % b;
  return rest * Math.sign(b) < 0 ? rest + b : rest;
}

type OfValues = (a: Value, b: Value, c: Value) => Value;

const real =
  (compute: (a: number, b: number) => number | boolean): OfValues =>
  ([a], [b]) => [Number(compute(a, b)), 0];

const FUNCTIONS: Record<PointwiseFunction, OfValues> = {
  add: ([a, b], [c, d]) => [a + c, b + d],
  subtract: ([a, b], [c, d]) => [a - c, b - d],
  // A real operand's zero takes no part, as it would turn an infinity into a NaN.
  multiply: ([a, b], [c, d]) => (b === 0 && d === 0 ? [a * c, 0] : [a * c - b * d, a * d + b * c]),
  divide([a, b], [c, d]) {
    if (d === 0) return [a / c, b / c];
    const size = Math.hypot(c, d);
    return [(a * (c / size) + b * (d / size)) / size, (b * (c / size) - a * (d / size)) / size];
  },
  negative: ([re, im]) => [-re, -im],
  where: ([condition], chosen, otherwise) => (condition !== 0 ? chosen : otherwise),
  maximum: real(Math.max),
  minimum: real(Math.min),
  floorDivide: real((a, b) => (b === 0 ? a / b : Math.round((a - modulo(a, b)) / b))),
  remainder: real(modulo),
  sign: real(Math.sign),
  less: real((a, b) => a < b),
  lessEqual: real((a, b) => a <= b),
  equal: real((a, b) => a === b),
  sqrt: real(Math.sqrt),
  exp: real(Math.exp),
  log: real(Math.log),
  log10: real(Math.log10),
  log1p: real(Math.log1p),
  sin: real(Math.sin),
  cos: real(Math.cos),
  tanh: real(Math.tanh),
  arctan2: real(Math.atan2),
  power: real((base, exponent) => (base === 1 ? 1 : base ** exponent)),
  floor: real(Math.floor),
  real: ([re]) => [re, 0],
  imag: ([, im]) => [im, 0],
  abs: ([re, im]) => [Math.hypot(re, im), 0],
  squaredAbs: ([re, im]) => [re * re + im * im, 0],
  angle: ([re, im]) => [Math.atan2(im, re), 0],
  decibels: ([re, im]) => [10 * Math.log10(Math.max(re * re + im * im, 1e-30)), 0],
  complex: ([re], [im]) => [re, im],
  cis: ([angle]) => [Math.cos(angle), Math.sin(angle)],
  conj: ([re, im]) => [re, -im],
  asReal: (value) => value,
  asInteger: ([value]) => [value | 0, 0],
};

/** Row-major strides, with 0 along the axes of size 1 so that they broadcast. */
export const stridesOf = (shape: readonly number[]): number[] =>
  shape.map((size, axis) => (size === 1 ? 0 : sizeOf(shape.slice(axis + 1))));

/** For each position of `shape` in row-major order, the sum of its coordinates times `strides`. */
export function offsetsOf(shape: readonly number[], strides: readonly number[]): Float64Array {
  return shape.reduce((outer, size, axis) => {
    const offsets = new Float64Array(outer.length * size);
    for (let at = 0; at < offsets.length; at++)
      offsets[at] = outer[Math.floor(at / size)] + (at % size) * strides[axis];
    return offsets;
  }, new Float64Array(1));
}

export function pointwise(name: PointwiseFunction, operands: Tensor[], shape: number[]): Tensor {
  const y = zeros(shape);
  const readers = operands.map(({ re, im, shape: own }) => {
    const offsets = offsetsOf(shape, stridesOf(own));
    return (at: number): Value => [re[offsets[at]], im[offsets[at]]];
  });
  const [a, b = a, c = a] = readers;
  for (let at = 0; at < y.re.length; at++) [y.re[at], y.im[at]] = FUNCTIONS[name](a(at), b(at), c(at));
  return y;
}
