/** Reads values as the numbers, shapes, axes and choices that must be known when the source is compiled. */
import type { Size } from "../../../../runtime/program.ts";
import { LIMITS } from "../../../descriptor/limits.ts";
import { numberOf } from "../../arrays/numbers.ts";
import { nodesOf } from "../../graph/nodes.ts";
import { refuse, refuseLate, refuseLimit } from "../refusal.ts";
import { checkRank } from "./checked-builder.ts";
import type { Context } from "./context.ts";
import { type Kind, NdArray } from "./ndarray.ts";
import {
  Callable,
  Complex,
  describe,
  isPythonNumber,
  type PythonNumber,
  Sequence,
  showSize,
  UnknownSize,
  type Value,
} from "./values.ts";

/** An argument left out, or given as None. */
export const isAbsent = (value: Value | undefined): value is null | undefined => value === undefined || value === null;

/** The Python number that a value equals, if it is one or is a NumPy scalar that is already known. */
export function knownNumber(value: Value): PythonNumber | undefined {
  if (isPythonNumber(value)) return value;
  if (!(value instanceof NdArray) || value.rank > 0) return undefined;
  const parts = numberOf(value.node);
  if (!parts) return undefined;
  if (value.kind === "complex") return new Complex(parts);
  if (value.kind === "int") return Number.isFinite(parts.re) ? BigInt(parts.re) : undefined;
  return value.kind === "bool" ? parts.re !== 0 : parts.re;
}

/** Refuses a value that is not known when the pipeline is compiled, and notes the numbers that would make it so. */
export function refuseUnknown(message: string, value: Value): never {
  const sources = value instanceof NdArray && value.rank === 0 ? nodesOf([value.node]) : [];
  const inputs = sources.flatMap(({ operation }) => (operation.kind === "input" ? [operation] : []));
  const areNumbers = inputs.every(({ shape }) => shape.length === 0);
  return refuseLate(message, areNumbers ? inputs.map(({ name }) => name) : []);
}

export function refuseArgument(name: string, expected: string, value: Value): never {
  const isLate = value instanceof UnknownSize || (value instanceof NdArray && knownNumber(value) === undefined);
  const fix = isLate ? " It must be known when the pipeline is compiled: use Python numbers and declared sizes." : "";
  return refuseUnknown(`${name} must be ${expected}, not ${describe(value)}.${fix}`, value);
}

export function toBigInteger(value: Value, name: string): bigint {
  const known = knownNumber(value);
  if (typeof known === "bigint") return known;
  return refuseArgument(name, typeof known === "number" ? "an integer (use `//` or `int`)" : "an integer", value);
}

export function toInteger(value: Value, name: string, least = -Infinity): number {
  const integer = Number(toBigInteger(value, name));
  if (integer < least) refuseArgument(name, `at least ${least}`, BigInt(integer));
  if (Math.abs(integer) > LIMITS.integer)
    refuseLimit(`${name} is beyond the limit of ${LIMITS.integer}. Make it smaller.`);
  return integer;
}

export function toFloat(value: Value, name: string): number {
  const known = knownNumber(value);
  return known === undefined || known instanceof Complex ? refuseArgument(name, "a real number", value) : Number(known);
}

export function toSize(context: Context, value: Value, name: string): Size {
  if (!(value instanceof UnknownSize)) return toInteger(value, name, 0);
  context.require(value.size, 1);
  return value.size;
}

/** The items of a sequence, or a lone value as one item. There is one for each axis at most. */
export function perAxis(value: Value): Value[] {
  if (!(value instanceof Sequence)) return [value];
  checkRank(value.items.length);
  return value.items;
}

export const toShape = (context: Context, value: Value): Size[] =>
  perAxis(value).map((size) => toSize(context, size, "Each size of a shape"));

export function toAxis(value: Value, rank: number): number {
  const axis = toInteger(value, "An axis");
  if (axis >= -rank && axis < rank) return axis < 0 ? axis + rank : axis;
  if (rank === 0) refuse("This needs an array with an axis, but has a single number. Give it an array.");
  return refuse(`There is no axis ${axis} in an array of ${rank} axes. Use ${-rank} to ${rank - 1}.`);
}

/** One axis or several different ones. */
export function toAxes(value: Value, rank: number): number[] {
  const axes = perAxis(value).map((axis) => toAxis(axis, rank));
  const repeated = axes.find((axis, index) => axes.indexOf(axis) < index);
  return repeated === undefined ? axes : refuse(`Axis ${repeated} is named twice. List it once.`);
}

/** The size of an axis that `action` cannot take a null for. */
export function fixedSize(shape: readonly Size[], axis: number, action: string): number {
  const size = shape[axis];
  if (typeof size === "number") return size;
  return refuse(`Axis ${axis} has the null size ${showSize(size)}, but ${action} needs a fixed one. Declare its size.`);
}

export function toChoice<Choice extends string>(value: Value, name: string, choices: readonly Choice[]): Choice {
  const choice = choices.find((each) => each === value);
  return choice ?? refuseArgument(name, `one of ${choices.map((each) => `'${each}'`).join(", ")}`, value);
}

const DTYPE_NAMES = new Map<Value, Kind>([
  ["bool", "bool"],
  ...["int", "int64"].map((name) => [name, "int"] as const),
  ...["float", "float32", "float64"].map((name) => [name, "float"] as const),
  ...["complex", "complex64", "complex128"].map((name) => [name, "complex"] as const),
]);

/** Only the kind of a dtype counts, as the pipeline's `precision` holds for every value. */
export function toKind(value: Value): Kind {
  const kind = value instanceof Callable ? value.dtype : DTYPE_NAMES.get(value);
  return kind ?? refuseArgument("A dtype", "bool, int, float or complex", value);
}

/** An option that is true or false. None is false. */
export function toFlag(value: Value | undefined, name: string): boolean {
  if (isAbsent(value)) return false;
  const known = knownNumber(value);
  return typeof known === "boolean" || typeof known === "bigint"
    ? Boolean(known)
    : refuseArgument(name, "True or False", value);
}

/** Python's `bool`. */
export function isTrue(value: Value | undefined): boolean {
  if (isAbsent(value)) return false;
  if (typeof value === "string") return value !== "";
  if (value instanceof Sequence) return value.items.length > 0;
  const known = knownNumber(value);
  if (known !== undefined) return known instanceof Complex ? known.re !== 0 || known.im !== 0 : Number(known) !== 0;
  if (!(value instanceof NdArray || value instanceof UnknownSize)) return true;
  return refuseUnknown(
    `The truth of ${describe(value)} is not known when the pipeline is compiled. ` +
      "Choose with `where(condition, a, b)`, and combine conditions with `&`, `|` and `~`, each in parentheses.",
    value,
  );
}
