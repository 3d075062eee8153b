/** The functions that copy elements to new places: rolls, padding and joins. */
import type { Size } from "../../../../runtime/program.ts";
import { concatenate, padWith } from "../../arrays/assemble.ts";
import { pad, roll } from "../../arrays/axes.ts";
import { reshape } from "../../arrays/reshape.ts";
import type { ArrayNode } from "../../graph/nodes.ts";
import { iterate } from "../operators/indexing.ts";
import { refuse } from "../refusal.ts";
import {
  fixedSize,
  isAbsent,
  perAxis,
  refuseArgument,
  toAxis,
  toChoice,
  toInteger,
  toSize,
} from "../values/arguments.ts";
import { cast, commonNodes, equalShapes, nonEmpty, stack, toArray } from "../values/casts.ts";
import type { Context } from "../values/context.ts";
import { type NdArray, widest } from "../values/ndarray.ts";
import { type Callable, Sequence, showShape, type Value } from "../values/values.ts";
import { axesOrAll, reshaped } from "./shapes.ts";
import { builtin, ofArray } from "./signature.ts";

function rolled(context: Context, x: NdArray, shift: Value, axis?: Value): NdArray {
  const { builder } = context;
  if (isAbsent(axis)) {
    const flat = rolled(context, reshaped(context, x, -1n), shift, 0n);
    if (x.shape.slice(1).some((size) => typeof size !== "number")) refuse("`roll` needs an `axis` here. Give one.");
    return context.created(reshape(builder, flat.node, x.shape), x.kind);
  }
  const shifts = perAxis(shift).map((each) => toInteger(each, "`shift`"));
  const axes = perAxis(axis).map((each) => toAxis(each, x.rank));
  const count = shifts.length === 1 ? axes.length : shifts.length;
  if (axes.length !== count && axes.length !== 1)
    refuse("`shift` and `axis` differ in length. Give one shift for each axis.");
  let { node } = nonEmpty(x);
  for (let index = 0; index < count; index++)
    node = roll(builder, node, axes[index] ?? axes[0], shifts[index] ?? shifts[0]);
  return context.created(node, x.kind);
}

const centring = (name: string, sign: number): Callable =>
  ofArray(`${name}(x, axes?)`, (context, x, axes?: Value) => {
    if (x.rank === 0) refuse(`\`${name}\` takes an array with an axis, not a single number. Give it one.`);
    const shift = (y: ArrayNode, axis: number): ArrayNode =>
      roll(context.builder, y, axis, sign * (fixedSize(x.shape, axis, `\`${name}\``) >> 1));
    return context.created(axesOrAll(x, axes).reduce(shift, nonEmpty(x).node), x.kind);
  });

export const SHIFTS: Callable[] = [centring("fftshift", 1), centring("ifftshift", -1)];

/** Broadcasts `value` to a [before, after] for each axis, as `numpy.pad` does. */
function pairsOf(value: Value, rank: number, name: string): Value[][] {
  const isNested = value instanceof Sequence && value.items.every((item) => item instanceof Sequence);
  const rows = (isNested ? perAxis(value) : [value]).map(perAxis);
  const width = rows[0]?.length;
  const fits = (rows.length === 1 || rows.length === rank) && (width === 1 || width === 2);
  if (!fits || rows.some(({ length }) => length !== width)) {
    refuseArgument(name, "a number, a pair (before, after), or a pair for each axis", value);
  }
  return Array.from({ length: rank }, (_, axis) => rows[axis] ?? rows[0]).map((row) => [row[0], row[width - 1]]);
}

const PAD_MODES = ["constant", "edge", "reflect", "symmetric", "wrap"] as const;

function padded(context: Context, x: NdArray, padWidth: Value, givenMode: Value = "constant", values?: Value): NdArray {
  const { builder } = context;
  if (x.rank === 0) refuse("`pad` takes an array with an axis, not a single number. Give it one.");
  const mode = toChoice(givenMode, "`mode`", PAD_MODES);
  if (mode !== "constant" && values !== undefined)
    refuse("`constant_values` applies only in mode 'constant'. Remove it.");
  const widths = pairsOf(padWidth, x.rank, "`pad_width`");
  const fills = pairsOf(values === undefined ? 0n : values, x.rank, "`constant_values`");
  const padConstant = (y: NdArray, axis: number, sides: [number, Size], value: Value): NdArray => {
    const fill = cast(context, toArray(context, value), x.kind);
    if (fill.rank > 0) refuseArgument("Each of `constant_values`", "a number", value);
    const [node, filler] = commonNodes(context, [y, fill], x.kind);
    return context.array(padWith(builder, node, axis, sides, filler), x.kind);
  };
  const padAxis = (y: NdArray, [first, last]: Value[], axis: number): NdArray => {
    const [before, after] = [toInteger(first, "`pad_width`", 0), toSize(context, last, "`pad_width`")];
    // Kernels reflect only once along a null axis, so that must be long enough for it.
    const reflects = (mode === "reflect" || mode === "symmetric") && typeof y.shape[axis] !== "number";
    if (reflects)
      context.require(y.shape[axis], Math.max(before, toInteger(last, "`pad_width`")) + Number(mode === "reflect"));
    if (mode !== "constant") return context.array(pad(builder, y.node, axis, [before, after], mode), x.kind);
    const [low, high] = fills[axis];
    if (low === high) return padConstant(y, axis, [before, after], low);
    return padConstant(padConstant(y, axis, [before, 0], low), axis, [0, after], high);
  };
  return widths.reduce(padAxis, context.created(nonEmpty(x).node, x.kind));
}

function arraysOf(context: Context, given: Value): NdArray[] {
  const arrays = [...iterate(context, given)].map((item) => toArray(context, item));
  return arrays.length > 0 ? arrays : refuse("There are no arrays to join. Give at least one.");
}

function concatenated(context: Context, given: Value, givenAxis: Value = 0n): NdArray {
  const arrays = arraysOf(context, given).map((x) => (givenAxis === null ? reshaped(context, x, -1n) : x));
  const [{ shape }] = arrays;
  const axis = toAxis(givenAxis ?? 0n, shape.length);
  const odd = arrays.find(
    (x) => !equalShapes(x.shape.toSpliced(axis, 1, 0), shape.with(axis, 0)) || x.rank !== shape.length,
  );
  if (odd) {
    refuse(
      `The shapes ${showShape(shape)} and ${showShape(odd.shape)} cannot be joined along axis ${axis}. Make the other sizes equal.`,
    );
  }
  for (const x of arrays.slice(0, -1)) fixedSize(x.shape, axis, "any part but the last of `concatenate`");
  const kind = widest(arrays.map((x) => x.kind));
  return context.array(concatenate(context.builder, commonNodes(context, arrays, kind), axis), kind);
}

export const ASSEMBLY: Callable[] = [
  ofArray("roll(a, shift, axis?)", rolled),
  ofArray("pad(array, pad_width, mode?, *, constant_values?)", padded),
  builtin("concatenate(arrays, axis?)", concatenated),
  builtin("stack(arrays, axis?)", (context, given, axis: Value = 0n) => {
    const arrays = arraysOf(context, given);
    return stack(context, arrays, toAxis(axis, arrays[0].rank + 1));
  }),
];
