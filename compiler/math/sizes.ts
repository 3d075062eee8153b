/** Arithmetic on sizes that may depend on the parameters of `bind`. Known numbers stay numbers. */
import type { FreeSizes } from "../../runtime/plan.ts";
import type { FreeSize, Size, Variable } from "../../runtime/program.ts";
import { evaluate, FREE_SIZES } from "../../runtime/size.ts";

function fold(size: Exclude<Size, number | string>): Size {
  return typeof size[1] === "number" && typeof size[2] === "number" ? evaluate(size, {}) : size;
}

export const plus = (a: Size, b: Size): Size => (a === 0 ? b : b === 0 ? a : fold(["+", a, b]));
export const minus = (a: Size, b: Size): Size => (b === 0 ? a : fold(["-", a, b]));
export const times = (a: Size, b: Size): Size =>
  a === 0 || b === 0 ? 0 : a === 1 ? b : b === 1 ? a : fold(["*", a, b]);
export const floorDivide = (a: Size, b: Size): Size => (b === 1 ? a : fold(["/", a, b]));
export const ceilDivide = (a: Size, b: Size): Size => floorDivide(plus(a, minus(b, 1)), b);
export const least = (a: Size, b: Size): Size => fold(["min", a, b]);
export const greatest = (a: Size, b: Size): Size => fold(["max", a, b]);
export const volume = (sizes: readonly Size[]): Size => sizes.reduce(times, 1);
export const sameSize = (a: Size, b: Size): boolean => a === b || JSON.stringify(a) === JSON.stringify(b);

const OPERATIONS = { "+": plus, "-": minus, "*": times, "/": floorDivide, min: least, max: greatest };

/** `size` with these in place of some of its variables. */
export function substitute(size: Size, known: Partial<Record<Variable, Size>>): Size {
  if (typeof size === "number") return size;
  if (typeof size === "string") return known[size] ?? size;
  return OPERATIONS[size[0]](substitute(size[1], known), substitute(size[2], known));
}

export const dependsOn = (size: Size, variable: Variable): boolean =>
  typeof size === "object" ? dependsOn(size[1], variable) || dependsOn(size[2], variable) : size === variable;

/** A value for each of the sizes that `bind` can be given. */
export const mapFreeSizes = <Value>(valueFor: (name: FreeSize) => Value): Record<FreeSize, Value> =>
  Object.fromEntries(FREE_SIZES.map((name) => [name, valueFor(name)])) as Record<FreeSize, Value>;

/** The free sizes among some options, without those that are undefined. */
export const freeSizesIn = (options: FreeSizes): FreeSizes =>
  Object.fromEntries(FREE_SIZES.flatMap((name) => (options[name] === undefined ? [] : [[name, options[name]]])));

/** A size that cannot depend on the parameters of `bind`. */
export function knownSize(size: Size): number {
  if (typeof size === "number") return size;
  throw new Error(`fftgen has a bug: the size ${JSON.stringify(size)} is needed before it is known`);
}

/** Row-major strides with no gaps. */
export const packedStrides = (shape: readonly Size[]): Size[] => shape.map((_, axis) => volume(shape.slice(axis + 1)));

/** The distance from an array's first element to just past its last. */
export const span = (shape: readonly Size[], strides: readonly Size[]): Size =>
  shape.reduce<Size>((sum, size, axis) => plus(sum, times(minus(size, 1), strides[axis])), 1);

export const sameShape = (a: readonly Size[], b: readonly Size[]): boolean =>
  a.length === b.length && a.every((size, axis) => sameSize(size, b[axis]));

/**
 * A typical value for a size that only `bind` knows. It may guide a cost, but proves nothing: whatever decides safety or
 * sizes a buffer uses `knownSize`, or holds for every value.
 */
export const sizeForCost = (size: Size, entries = 4096): number =>
  typeof size === "number"
    ? size
    : evaluate(size, { batch: 4096, length: 2 ** 20, height: 1500, width: 1500, entries });
