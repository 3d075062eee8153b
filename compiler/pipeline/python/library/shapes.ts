/** The functions that NumPy answers with a view: reshapes, transposes, flips and sliding windows. */
import type { Size } from "../../../../runtime/program.ts";
import { broadcastTo, flip, frames } from "../../arrays/axes.ts";
import { dropAxes, permute } from "../../arrays/permute.ts";
import { canReshape, reshape } from "../../arrays/reshape.ts";
import { sumOfSizes, volumeRatio } from "../../arrays/unknown-sizes.ts";
import { refuse } from "../refusal.ts";
import {
  fixedSize,
  isAbsent,
  knownNumber,
  perAxis,
  toAxes,
  toAxis,
  toInteger,
  toShape,
  toSize,
} from "../values/arguments.ts";
import { broadcastsTo, nonEmpty } from "../values/casts.ts";
import type { Context } from "../values/context.ts";
import type { NdArray } from "../values/ndarray.ts";
import { type Callable, showShape, type Value } from "../values/values.ts";
import { ofArray } from "./signature.ts";

export const axesOrAll = (x: NdArray, axes: Value | undefined): number[] =>
  isAbsent(axes) ? [...x.shape.keys()] : toAxes(axes, x.rank);

export function reshaped(context: Context, x: NdArray, given: Value): NdArray {
  const sizes = perAxis(given).map((size) =>
    knownNumber(size) === -1n ? -1 : toSize(context, size, "Each size of a shape"),
  );
  const stated = sizes.filter((size) => size !== -1);
  if (stated.length < sizes.length - 1) refuse("Only one size of a shape can be -1. Give the others.");
  const rest = volumeRatio(nonEmpty(x).shape, stated);
  const shape = sizes.map((size): Size => (size === -1 ? (rest ?? 0) : size));
  if (!canReshape(x.node, shape)) {
    const hasNull = [...x.shape, ...sizes].some((size) => typeof size !== "number");
    const fix = hasNull
      ? "Keep a null size whole, and before the sizes that it is split from."
      : "Keep the number of elements.";
    refuse(`The shape ${showShape(x.shape)} cannot become ${showShape(sizes)}. ${fix}`);
  }
  return x.view(reshape(context.builder, x.node, shape));
}

export function transposed(context: Context, x: NdArray, axes?: Value): NdArray {
  const order = isAbsent(axes) ? [...x.shape.keys()].reverse() : toAxes(axes, x.rank);
  if (order.length !== x.rank) refuse(`\`transpose\` is given ${order.length} of ${x.rank} axes. List them all.`);
  return x.view(permute(context.builder, x.node, order));
}

function swapaxes(context: Context, x: NdArray, first: Value, second: Value): NdArray {
  const [a, b] = [toAxis(first, x.rank), toAxis(second, x.rank)];
  return x.view(permute(context.builder, x.node, [...x.shape.keys()].with(a, b).with(b, a)));
}

/** The order with `placed[i]` at `places[i]`, and `others` in the remaining places. */
function arranged(places: number[], placed: (number | null)[], others: number[]): (number | null)[] {
  const rest = [...others];
  return Array.from({ length: places.length + others.length }, (_, axis) =>
    places.includes(axis) ? placed[places.indexOf(axis)] : (rest.shift() as number),
  );
}

function moveaxis(context: Context, x: NdArray, source: Value, destination: Value): NdArray {
  const [from, to] = [toAxes(source, x.rank), toAxes(destination, x.rank)];
  if (from.length !== to.length) refuse("`source` and `destination` differ in length. Give one of each for an axis.");
  const others = [...x.shape.keys()].filter((axis) => !from.includes(axis));
  return x.view(permute(context.builder, x.node, arranged(to, from, others)));
}

function expandDims(context: Context, x: NdArray, axis: Value): NdArray {
  const places = toAxes(axis, x.rank + perAxis(axis).length);
  return x.view(
    permute(context.builder, x.node, arranged(places, Array(places.length).fill(null), [...x.shape.keys()])),
  );
}

function squeeze(context: Context, x: NdArray, axis?: Value): NdArray {
  const axes = axesOrAll(x, axis);
  const units = axes.filter((each) => fixedSize(x.shape, each, "`squeeze`") === 1);
  if (!isAbsent(axis) && units.length < axes.length) refuse("`squeeze` drops only axes of size 1. Name only those.");
  return x.view(dropAxes(context.builder, x.node, units));
}

function slidingWindowView(context: Context, x: NdArray, windowShape: Value, axis?: Value): NdArray {
  const { builder } = context;
  const lengths = perAxis(windowShape).map((length) => toInteger(length, "`window_shape`", 1));
  const axes = isAbsent(axis) ? [...x.shape.keys()] : perAxis(axis).map((each) => toAxis(each, x.rank));
  if (axes.length !== lengths.length)
    refuse(`\`window_shape\` has ${lengths.length} sizes for ${axes.length} axes. Give \`axis\`.`);
  const windows = axes.reduce((y, along, index) => {
    const [size, length] = [y.shape[along], lengths[index]];
    if (typeof size === "number" && size < length)
      refuse(`A window of ${length} is longer than its axis of ${size}. Shorten it.`);
    context.require(size, length);
    const framed = frames(builder, y, along, { count: sumOfSizes(size, 1 - length), length, hop: 1 });
    return permute(builder, framed, [...[...framed.shape.keys()].toSpliced(along + 1, 1), along + 1]);
  }, x.node);
  return x.view(windows, { readOnly: true });
}

export const SLIDING_WINDOW_VIEW = ofArray("sliding_window_view(x, window_shape, axis?)", slidingWindowView);

export const SHAPE_FUNCTIONS: Callable[] = [
  ofArray("reshape(a, shape)", reshaped),
  ofArray("ravel(a)", (context, x) => reshaped(context, x, -1n)),
  ofArray("transpose(a, axes?)", transposed),
  ofArray("swapaxes(a, axis1, axis2)", swapaxes),
  ofArray("moveaxis(a, source, destination)", moveaxis),
  ofArray("expand_dims(a, axis)", expandDims),
  ofArray("squeeze(a, axis?)", squeeze),
  ofArray("flip(m, axis?)", ({ builder }, x, axis?: Value) =>
    x.view(axesOrAll(x, axis).reduce((y, each) => flip(builder, y, each), nonEmpty(x).node)),
  ),
  ofArray("broadcast_to(array, shape)", (context, x, given) => {
    const shape = toShape(context, given);
    if (!broadcastsTo(x.shape, shape)) {
      refuse(`The shape ${showShape(x.shape)} does not broadcast to ${showShape(shape)}. Make its sizes equal or 1.`);
    }
    return x.view(broadcastTo(context.builder, x.node, shape), { readOnly: true });
  }),
  ofArray("iscomplexobj(x)", (_, x) => x.kind === "complex"),
  ofArray("isrealobj(x)", (_, x) => x.kind !== "complex"),
  ofArray("ndim(a)", (_, x) => BigInt(x.rank)),
];
