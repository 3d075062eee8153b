/** The forms of array that the one-line functions and the helpers take, and the one that they give. */

import { kindOf } from "../../../runtime/binding/checks.ts";
import { DataError } from "../../../runtime/errors.ts";
import { productOf } from "../../math/number-theory.ts";

/** Row-major; a complex value is stored as re, im. */
export interface NdArray<Values = Float32Array | Float64Array> {
  data: Values;
  shape: number[];
  complex: boolean;
}

/** A typed array, or a plain one, which may be nested. */
export type Numbers = ArrayLike<number> | readonly Numbers[];

/** Bare numbers are always real. */
export type Signal =
  | Numbers
  | { data: Numbers; shape?: readonly number[]; complex?: boolean }
  | { re: Numbers; im: Numbers; shape?: readonly number[] };

const isTyped = (value: unknown): value is ArrayLike<number> =>
  /^(Float|Int|Uint)\d+(Clamped)?Array$/.test(kindOf(value));

export const isBare = (value: unknown): value is Numbers => Array.isArray(value) || isTyped(value);

/** Plain numbers keep all their bits here, whatever precision is chosen later. */
function flatten(name: string, numbers: unknown): { values: ArrayLike<number>; shape: number[]; double: boolean } {
  if (isTyped(numbers)) return { values: numbers, shape: [numbers.length], double: kindOf(numbers) === "Float64Array" };
  if (!Array.isArray(numbers)) {
    throw new DataError(
      `${name} is ${kindOf(numbers)}: pass a typed array, an array of numbers, { data, shape, complex } or { re, im }.`,
    );
  }
  const shape: number[] = [];
  let row: unknown = numbers;
  let double = false;
  for (; isBare(row) && shape.length <= 64; row = row[0]) {
    shape.push(row.length);
    double = kindOf(row) === "Float64Array";
  }
  const values = new Float64Array(productOf(shape));
  let filled = 0;
  const fill = (part: unknown, depth: number): void => {
    if (depth === shape.length) {
      if (typeof part !== "number") throw new DataError(`${name} holds a ${kindOf(part)} value: pass only numbers.`);
      values[filled++] = part;
    } else if (isBare(part) && part.length === shape[depth]) {
      for (let index = 0; index < part.length; index++) fill(part[index], depth + 1);
    } else throw new DataError(`${name} is ragged: give every row along axis ${depth} the length ${shape[depth]}.`);
  };
  fill(numbers, 0);
  return { values, shape, double };
}

export interface Parsed extends NdArray<ArrayLike<number>> {
  /** Whether it came as a `Float64Array`. */
  double: boolean;
}

function parsePlanes(name: string, re: unknown, im: unknown): Parsed {
  const [real, imaginary] = [flatten(`${name}.re`, re), flatten(`${name}.im`, im)];
  if (`${real.shape}` !== `${imaginary.shape}`) {
    throw new DataError(`${name}.re has shape [${real.shape}] and ${name}.im [${imaginary.shape}]: make them equal.`);
  }
  const data = new Float64Array(2 * real.values.length);
  for (let index = 0; index < real.values.length; index++) {
    data[2 * index] = real.values[index];
    data[2 * index + 1] = imaginary.values[index];
  }
  return { data, shape: real.shape, complex: true, double: real.double || imaginary.double };
}

function parseValues(name: string, numbers: unknown, complex: boolean): Parsed {
  const { values, shape, double } = flatten(name, numbers);
  if (complex) shape.push(Math.ceil((shape.pop() as number) / 2));
  return { data: values, shape, complex, double };
}

export function parseSignal(signal: Signal, name = "The input"): Parsed {
  const given = (signal ?? {}) as Partial<NdArray<unknown>> & { re?: unknown; im?: unknown };
  const parsed =
    given.re || given.im
      ? parsePlanes(name, given.re, given.im)
      : parseValues(name, given.data ?? signal, Boolean(given.complex));
  const { data, complex } = parsed;
  const shape = given.shape ?? parsed.shape;
  if (!Array.isArray(shape) || !shape.length || !shape.every((size) => Number.isInteger(size) && size > 0)) {
    throw new DataError(`${name} has the shape [${shape}]: it needs an axis, and at least one element along each.`);
  }
  const needed = productOf(shape) * (complex ? 2 : 1);
  if (data.length !== needed) {
    const kind = complex ? "complex" : "real";
    throw new DataError(`${name} has ${data.length} numbers, but ${kind} data of shape [${shape}] needs ${needed}.`);
  }
  return { ...parsed, shape: [...shape] };
}

/** A copy in floating point. Real data gets zeros as its imaginary parts if `complex` is asked for. */
export function copyOf(source: Parsed, double = source.double, complex = source.complex): NdArray {
  const Values = double ? Float64Array : Float32Array;
  if (complex === source.complex) return { data: new Values(source.data), shape: source.shape, complex };
  const data = new Values(2 * source.data.length);
  for (let index = 0; index < source.data.length; index++) data[2 * index] = source.data[index];
  return { data, shape: source.shape, complex };
}
