/** NumPy's functions of reals, in doubles. */
import type { RealFunction } from "../program.ts";

/** It has the divisor's sign, as in Python. */
export function remainder(a: number, b: number): number {
  const truncated = a % b;
  return truncated !== 0 && truncated < 0 !== b < 0 ? truncated + b : truncated;
}

export const REAL_FUNCTIONS: Record<RealFunction, (a: number, b: number, c: number) => number> = {
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
  divide: (a, b) => a / b,
  negative: (a) => -a,
  // Flooring a / b would be one too high where that quotient rounds up.
  floorDivide: (a, b) => (b === 0 ? a / b : Math.round((a - remainder(a, b)) / b)),
  remainder,
  power: (a, b) => (a === 1 ? 1 : a ** b),
  hypot: (a, b) => Math.hypot(a, b),
  where: (a, b, c) => (a !== 0 ? b : c),
  less: (a, b) => +(a < b),
  lessEqual: (a, b) => +(a <= b),
  equal: (a, b) => +(a === b),
  maximum: (a, b) => Math.max(a, b),
  minimum: (a, b) => Math.min(a, b),
  sign: Math.sign,
  abs: Math.abs,
  floor: Math.floor,
  sqrt: Math.sqrt,
  exp: Math.exp,
  log: Math.log,
  log10: Math.log10,
  log1p: Math.log1p,
  sin: Math.sin,
  cos: Math.cos,
  tanh: Math.tanh,
  arctan2: Math.atan2,
};
