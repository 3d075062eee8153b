/** What an expression can be while the source is run. A Python `int` is a bigint, and a `float` a number. */
import type { Size } from "../../../../runtime/program.ts";
import { clip } from "../../../descriptor/options.ts";
import type { Context } from "./context.ts";
import { type Kind, NdArray } from "./ndarray.ts";

export class Complex {
  readonly re: number;
  readonly im: number;

  constructor({ re, im }: { re: number; im: number }) {
    this.re = re;
    this.im = im;
  }
}

/** A Python `int` that only `bind` knows. It never shrinks as a null size grows. */
export class UnknownSize {
  readonly size: Size;

  constructor(size: Size) {
    this.size = size;
  }
}

export class Sequence {
  readonly type: "tuple" | "list" | "range";
  readonly items: Value[];

  constructor(type: Sequence["type"], items: Value[]) {
    this.type = type;
    this.items = items;
  }
}

/** A Python iterator, such as `zip` gives: going through it uses it up. */
export class OnePass {
  readonly items: Iterator<Value>;

  constructor(items: Value[]) {
    this.items = items.values();
  }
}

export class Slice {
  readonly bounds: readonly [start: Value, stop: Value, step: Value];

  constructor(start: Value = null, stop: Value = null, step: Value = null) {
    this.bounds = [start, stop, step];
  }
}

export interface Arguments {
  positional: Value[];
  keywords: ReadonlyMap<string, Value>;
}

export class Callable {
  readonly name: string;
  readonly call: (context: Context, given: Arguments) => Value;
  /** For a type such as `float`, its meaning as a dtype. */
  readonly dtype?: Kind;

  constructor(name: string, call: Callable["call"], dtype?: Kind) {
    this.name = name;
    this.call = call;
    this.dtype = dtype;
  }
}

export class Module {
  readonly name: string;
  readonly members: ReadonlyMap<string, Value>;

  constructor(name: string, members: Module["members"]) {
    this.name = name;
    this.members = members;
  }
}

/** What an import names that pipelines lack. Only its use is refused. */
export class Unsupported {
  readonly message: string;

  constructor(message: string) {
    this.message = message;
  }
}

export const ELLIPSIS = { type: "ellipsis" } as const;

export type PythonNumber = boolean | bigint | number | Complex;

export type Value =
  | null
  | string
  | typeof ELLIPSIS
  | PythonNumber
  | UnknownSize
  | NdArray
  | Sequence
  | OnePass
  | Slice
  | Callable
  | Module
  | Unsupported;

export const isPythonNumber = (value: Value): value is PythonNumber =>
  typeof value === "boolean" || typeof value === "bigint" || typeof value === "number" || value instanceof Complex;

export const kindOfNumber = (value: PythonNumber): Kind =>
  typeof value === "boolean"
    ? "bool"
    : typeof value === "bigint"
      ? "int"
      : typeof value === "number"
        ? "float"
        : "complex";

export const partsOf = (value: PythonNumber): { re: number; im: number } =>
  value instanceof Complex ? value : { re: Number(value), im: 0 };

export const tuple = (items: Value[]): Sequence => new Sequence("tuple", items);

export const fromSize = (size: Size): Value => (typeof size === "number" ? BigInt(size) : new UnknownSize(size));

export function showSize(size: Size): string {
  if (typeof size !== "object") return String(size);
  const [operator, left, right] = [size[0], showSize(size[1]), showSize(size[2])];
  if (operator === "min" || operator === "max") return `${operator}(${left}, ${right})`;
  return `(${left} ${operator === "/" ? "//" : operator} ${right})`;
}

export const showShape = (shape: readonly Size[]): string =>
  `(${shape.map(showSize).join(", ")}${shape.length === 1 ? "," : ""})`;

/** For messages. */
export function describe(value: Value): string {
  if (value === null) return "None";
  if (value === ELLIPSIS) return "`...`";
  if (typeof value === "string") return `'${clip(value)}'`;
  if (typeof value === "boolean") return value ? "True" : "False";
  if (typeof value === "number") return Number.isInteger(value) ? value.toFixed(1) : String(value);
  if (typeof value === "bigint") return clip(String(value));
  if (value instanceof Complex) return "a complex number";
  if (value instanceof UnknownSize) return `the null size ${showSize(value.size)}`;
  if (value instanceof NdArray) {
    return value.rank === 0
      ? `a NumPy ${value.kind}`
      : `an array of ${value.kind} with shape ${showShape(value.shape)}`;
  }
  if (value instanceof Sequence) return `a ${value.type} of ${value.items.length}`;
  if (value instanceof Callable) return `the function \`${value.name}\``;
  if (value instanceof OnePass) return "an iterator";
  return value instanceof Slice ? "a slice" : "a module";
}
