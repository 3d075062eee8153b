/** From values to arrays, and between kinds of dtype. */
import type { Size } from "../../../../runtime/program.ts";
import { concatenate } from "../../arrays/assemble.ts";
import { broadcastTo } from "../../arrays/axes.ts";
import { equal } from "../../arrays/elementary.ts";
import { number } from "../../arrays/numbers.ts";
import { insertAxis } from "../../arrays/permute.ts";
import { asComplex } from "../../arrays/pointwise.ts";
import { sizeValue } from "../../arrays/reduce.ts";
import { equalSizes } from "../../arrays/unknown-sizes.ts";
import type { ArrayNode } from "../../graph/nodes.ts";
import { refuse } from "../refusal.ts";
import { knownNumber } from "./arguments.ts";
import { checkRank } from "./checked-builder.ts";
import type { Context } from "./context.ts";
import { isWider, type Kind, NdArray, widest } from "./ndarray.ts";
import {
  describe,
  isPythonNumber,
  kindOfNumber,
  type PythonNumber,
  partsOf,
  Sequence,
  showShape,
  UnknownSize,
  type Value,
} from "./values.ts";

/** For every `bind`, however their null sizes are written. */
export const equalShapes = (a: readonly Size[], b: readonly Size[]): boolean =>
  a.length === b.length && a.every((size, axis) => equalSizes(size, b[axis]));

export function broadcastShape(shapes: readonly (readonly Size[])[]): Size[] {
  const rank = Math.max(...shapes.map(({ length }) => length));
  return Array.from({ length: rank }, (_, axis) => {
    const sizes = shapes.map((shape) => shape.at(axis - rank) ?? 1).filter((size) => size !== 1);
    if (sizes.every((size) => equalSizes(size, sizes[0]))) return sizes[0] ?? 1;
    const listed = shapes.map(showShape).join(" and ");
    return refuse(`The shapes ${listed} do not broadcast. Counting from the last axis, make the sizes equal or 1.`);
  });
}

export const broadcastsTo = (from: readonly Size[], to: readonly Size[]): boolean =>
  from.length <= to.length &&
  from.every((size, axis) => size === 1 || equalSizes(size, to[axis + to.length - from.length]));

/** An empty array may be sliced, assigned and joined. Nothing else takes one, so none reaches the planner. */
export function nonEmpty(x: NdArray): NdArray {
  if (!x.shape.includes(0)) return x;
  return refuse(`This array is empty, with shape ${showShape(x.shape)}. Check the slice or the size that makes it.`);
}

/** Reals, or complex values as they are. */
export const inexact = (context: Context, x: NdArray): ArrayNode =>
  x.node.type === "integer" ? context.make("asReal", x.node) : x.node;

/** The nodes of arrays that meet in an operation of `kind`. A real may stay so beside a complex value. */
export function commonNodes(context: Context, arrays: readonly NdArray[], kind: Kind): ArrayNode[] {
  const needsIntegers = kind === "int" && arrays.some(({ node }) => !context.builder.factsOf(node).isConstant);
  return arrays.map((x) => (needsIntegers ? context.make("asInteger", x.node) : inexact(context, x)));
}

/** NumPy's `astype`. */
export function cast(context: Context, x: NdArray, kind: Kind): NdArray {
  const { builder, make } = context;
  if (x.kind === kind || (kind === "int" && x.kind === "bool")) return context.created(x.node, kind);
  const node = inexact(context, x);
  if (isWider(kind, x.kind)) return context.created(kind === "complex" ? asComplex(builder, node) : node, kind);
  if (kind === "bool") return context.created(make("subtract", 1, equal(builder, node, number(builder, 0))), kind);
  if (x.kind === "complex") refuse("This would discard an imaginary part. Take `.real`, or make the target complex.");
  if (!builder.factsOf(node).isConstant) {
    refuse("Floats that depend on the inputs cannot become integers. Keep them floats, and use `floor`.");
  }
  return context.created(make("multiply", make("sign", node), make("floor", make("abs", node))), kind);
}

/** Arrays of one shape, along a new axis. */
export function stack(context: Context, arrays: readonly NdArray[], axis: number): NdArray {
  const [{ shape }] = arrays;
  const odd = arrays.find((x) => !equalShapes(x.shape, shape));
  if (odd)
    refuse(`Arrays of shapes ${showShape(shape)} and ${showShape(odd.shape)} cannot be stacked. Make them equal.`);
  const kind = widest(arrays.map((x) => x.kind));
  const parts = commonNodes(context, arrays, kind).map((node) => insertAxis(context.builder, node, axis));
  return context.array(concatenate(context.builder, parts, axis), kind);
}

/** The shape and the numbers of nested sequences, if they are regular and hold only finite numbers. */
function numbersIn(context: Context, sequence: Sequence): { shape: number[]; numbers: PythonNumber[] } | undefined {
  const shape: number[] = [];
  let level: Value[] = [sequence];
  while (level[0] instanceof Sequence) {
    const { length } = level[0].items;
    shape.push(length);
    checkRank(shape.length);
    context.spend(level.length * length);
    if (!level.every((each) => each instanceof Sequence && each.items.length === length)) return undefined;
    level = (level as Sequence[]).flatMap(({ items }) => items);
  }
  const numbers = level.map(knownNumber);
  const isFiniteNumber = (value: PythonNumber | undefined): value is PythonNumber =>
    value !== undefined && Number.isFinite(partsOf(value).re) && Number.isFinite(partsOf(value).im);
  return numbers.every(isFiniteNumber) ? { shape, numbers } : undefined;
}

function fromSequence(context: Context, sequence: Sequence, depth: number): NdArray {
  const { builder } = context;
  checkRank(depth);
  const found = numbersIn(context, sequence);
  if (!found) {
    const rows = sequence.items.map((item) => toArray(context, item, depth + 1));
    return stack(context, rows, 0);
  }
  const { shape, numbers } = found;
  const [re, im] = (["re", "im"] as const).map((part) => {
    const values = numbers.map((value) => partsOf(value)[part]);
    if (values.every((value) => value === values[0]))
      return broadcastTo(builder, number(builder, values[0] ?? 0), shape);
    return builder.node({ kind: "table", formula: { kind: "values", values }, shape, type: "real" });
  });
  const kind = numbers.length === 0 ? "float" : widest(numbers.map(kindOfNumber));
  return context.array(kind === "complex" ? context.make("complex", re, im) : re, kind);
}

/** NumPy's `asarray`. */
export function toArray(context: Context, value: Value, depth = 1): NdArray {
  if (value instanceof NdArray) return value;
  if (value instanceof Sequence) return fromSequence(context, value, depth);
  if (value instanceof UnknownSize) return context.array(sizeValue(context.builder, value.size, "integer"), "int");
  if (!isPythonNumber(value)) refuse(`This takes a number or an array, not ${describe(value)}. Pass one.`);
  const [{ re, im }, kind] = [partsOf(value), kindOfNumber(value)];
  return new NdArray(number(context.builder, re, kind === "complex" ? "complex" : "real", im), kind);
}
