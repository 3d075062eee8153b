/** The forms of array that the one-line functions and the helpers take, and the one that they give. */
import * as v from "valibot";
import { kindOf } from "../../../runtime/checks.ts";
import { DataError, DescriptorError, LimitError } from "../../../runtime/errors.ts";
import { LIMITS } from "../../descriptor/limits.ts";
import { parseWith } from "../../descriptor/options.ts";
import { showList } from "../../descriptor/refuse.ts";
import { productOf } from "../../math/number-theory.ts";
import { integer } from "./arguments.ts";

/** Row-major; a complex value is stored as re, im. */
export interface NdArray<Values = Float32Array | Float64Array> {
  data: Values;
  shape: number[];
  complex: boolean;
}

/** A typed array, or a plain one, which may be nested. A lone number is an array with no axes. */
export type Numbers = number | ArrayLike<number> | ArrayLike<bigint> | readonly Numbers[];

/** Bare numbers are always real. */
export type Signal =
  | Numbers
  | { data: Numbers; shape?: readonly number[]; complex?: boolean }
  | { re: Numbers; im: Numbers; shape?: readonly number[] };

/** All that a signal says but its values. */
export interface SignalType extends Omit<NdArray, "data"> {
  /** Whether SciPy would compute in f64: it does for all but floats of 32 bits or fewer. */
  double: boolean;
}

/** A checked signal. Its `data` may be the caller's own array. */
export interface ParsedSignal extends NdArray<ArrayLike<number>>, SignalType {}

const TYPED_KINDS = /^(Float|Int|Uint|BigInt|BigUint)\d+(Clamped)?Array$/;

/** The usual arrays are tried first, which is several times as quick. */
const isTyped = (value: unknown): value is ArrayLike<number> =>
  value instanceof Float32Array ||
  value instanceof Float64Array ||
  (typeof value === "object" && TYPED_KINDS.test(kindOf(value)));
const isSingle = (value: unknown): boolean => kindOf(value) === "Float32Array" || kindOf(value) === "Float16Array";
const isScalar = (value: unknown): value is number | bigint => typeof value === "number" || typeof value === "bigint";

export const isArray = (value: unknown): value is ArrayLike<unknown> => Array.isArray(value) || isTyped(value);

const shapeField = v.optional(v.array(v.pipe(integer, v.minValue(0))));
const interleavedSchema = v.strictObject({ data: v.unknown(), shape: shapeField, complex: v.optional(v.boolean()) });
const planarSchema = v.strictObject({ re: v.unknown(), im: v.unknown(), shape: shapeField });

function parseFields<Schema extends v.GenericSchema>(name: string, schema: Schema, signal: object) {
  try {
    return parseWith(schema, signal, { name: "signal", member: "a field of a signal" });
  } catch (error) {
    throw error instanceof DescriptorError ? new DataError(`${name}: ${error.message}`) : error;
  }
}

export function zeros(shape: number[], complex: boolean, double: boolean): NdArray {
  const length = productOf(shape) * (complex ? 2 : 1);
  try {
    return { data: new (double ? Float64Array : Float32Array)(length), shape, complex };
  } catch (cause) {
    throw new LimitError(`An array of shape ${showList(shape)} does not fit in memory: split the work.`, { cause });
  }
}

function nestedShape(name: string, numbers: unknown): number[] {
  const shape: number[] = [];
  for (let row = numbers; isArray(row); row = row[0]) {
    shape.push(row.length);
    if (shape.length > LIMITS.rank) throw new LimitError(`${name} has over ${LIMITS.rank} axes: merge some of them.`);
  }
  return shape;
}

/** Plain numbers keep all their bits here, whatever precision is chosen later. */
function parseNumbers(name: string, numbers: unknown): ParsedSignal {
  if (!isArray(numbers) && !isScalar(numbers)) {
    throw new DataError(
      `${name} is ${kindOf(numbers)}: pass a typed array, an array of numbers, { data, shape, complex } or { re, im }.`,
    );
  }
  const shape = nestedShape(name, numbers);
  if (isTyped(numbers) && typeof numbers[0] !== "bigint") {
    return { data: numbers, shape, complex: false, double: !isSingle(numbers) };
  }
  const { data } = zeros(shape, false, true);
  let filled = 0;
  let double = shape.length === 0;
  const fill = (part: unknown, depth: number): void => {
    if (depth === shape.length) {
      if (!isScalar(part)) throw new DataError(`${name} holds a ${kindOf(part)} value: pass only numbers.`);
      data[filled++] = Number(part);
    } else if (isArray(part) && part.length === shape[depth]) {
      if (depth === shape.length - 1 && !isSingle(part)) double = true;
      for (let index = 0; index < part.length; index++) fill(part[index], depth + 1);
    } else throw new DataError(`${name} is ragged: give every row along axis ${depth} the length ${shape[depth]}.`);
  };
  fill(numbers, 0);
  return { data, shape, complex: false, double };
}

function parsePlanar(name: string, { re, im, shape }: v.InferOutput<typeof planarSchema>): ParsedSignal {
  const [real, imaginary] = [parseNumbers(`${name}.re`, re), parseNumbers(`${name}.im`, im)];
  if (`${real.shape}` !== `${imaginary.shape}`) {
    throw new DataError(`${name}.re has shape [${real.shape}] and ${name}.im [${imaginary.shape}]: make them equal.`);
  }
  const { data } = zeros(real.shape, true, true);
  for (let index = 0; index < real.data.length; index++) {
    data[2 * index] = real.data[index];
    data[2 * index + 1] = imaginary.data[index];
  }
  return { data, shape: shape ?? real.shape, complex: true, double: real.double || imaginary.double };
}

/** The shape of complex data whose rows hold re, im, re, im. */
function interleavedShape(name: string, nesting: number[]): number[] {
  const outer = nesting.slice(0, -1);
  const rowLength = nesting.at(-1) ?? 1;
  if (outer.length > 0 && rowLength === 2) {
    throw new DataError(
      `${name} is \`complex\` with rows of two numbers, which can be read two ways. ` +
        `Give \`shape\`: ${showList(outer)} if each row is one value, or ${showList([...outer, 1])} to keep the rows.`,
    );
  }
  return [...outer, Math.ceil(rowLength / 2)];
}

function parseInterleaved(name: string, fields: v.InferOutput<typeof interleavedSchema>): ParsedSignal {
  const { complex = false } = fields;
  const numbers = parseNumbers(`${name}.data`, fields.data);
  const shape = fields.shape ?? (complex ? interleavedShape(name, numbers.shape) : numbers.shape);
  return { ...numbers, shape, complex };
}

function parseForm(name: string, signal: unknown): ParsedSignal {
  if (typeof signal !== "object" || signal === null) return parseNumbers(name, signal);
  if (isArray(signal)) {
    const attached = ["shape", "complex"].find((key) => key in signal);
    if (attached) throw new DataError(`${name} is an array with a \`${attached}\`: pass { data, shape, complex }.`);
    return parseNumbers(name, signal);
  }
  if ("re" in signal || "im" in signal) return parsePlanar(name, parseFields(name, planarSchema, signal));
  const isRecord = "data" in signal || kindOf(signal) === "Object";
  return isRecord ? parseInterleaved(name, parseFields(name, interleavedSchema, signal)) : parseNumbers(name, signal);
}

export function parseSignal(signal: Signal, name = "The input"): ParsedSignal {
  const parsed = parseForm(name, signal);
  const { data, shape, complex } = parsed;
  const needed = productOf(shape) * (complex ? 2 : 1);
  if (data.length !== needed) {
    const kind = complex ? "complex" : "real";
    throw new DataError(`${name} has ${data.length} numbers, but ${kind} data of shape [${shape}] needs ${needed}.`);
  }
  return parsed;
}

/** A copy in floating point. Real data gets zeros as its imaginary parts if `complex` is asked for. */
export function copyOf(source: NdArray<ArrayLike<number>>, double: boolean, complex = source.complex): NdArray {
  const copy = zeros(source.shape, complex, double);
  if (complex === source.complex) copy.data.set(source.data);
  else for (let index = 0; index < source.data.length; index++) copy.data[2 * index] = source.data[index];
  return copy;
}
