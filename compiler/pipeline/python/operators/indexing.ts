/** Reading and assigning `x[index]`, and going through the items of `x`. */
import { overwrite } from "../../arrays/assemble.ts";
import { broadcastTo, type Stride, slice } from "../../arrays/axes.ts";
import { permute } from "../../arrays/permute.ts";
import { refuse } from "../refusal.ts";
import { fixedSize, knownNumber, refuseUnknown } from "../values/arguments.ts";
import { broadcastsTo, cast, commonNodes, equalShapes, toArray } from "../values/casts.ts";
import { checkRank } from "../values/checked-builder.ts";
import type { Context } from "../values/context.ts";
import { NdArray } from "../values/ndarray.ts";
import { describe, ELLIPSIS, OnePass, Sequence, Slice, showShape, tuple, type Value } from "../values/values.ts";
import { fixedStride, position, sliceStride } from "./strides.ts";

interface Selection {
  /** For each axis of the array. */
  strides: Stride[];
  /** The array's axis for each of the result's, or null for a new one. */
  order: (number | null)[];
  /** Whether it is one element, which NumPy copies. */
  isElement: boolean;
}

const indexItemsOf = (index: Value): Value[] =>
  index instanceof Sequence && index.type === "tuple" ? index.items : [index];

function select(context: Context, x: NdArray, index: Value): Selection {
  const given = indexItemsOf(index);
  checkRank(given.length);
  const isArrayIndex = (item: Value): boolean =>
    item instanceof Sequence ||
    typeof item === "boolean" ||
    (item instanceof NdArray && knownNumber(item) === undefined);
  const arrayIndex = given.find(isArrayIndex);
  if (arrayIndex !== undefined) {
    refuseUnknown(
      "Indexing by an array, a list or a mask is not supported. Use slices, or `where(mask, a, b)`.",
      arrayIndex,
    );
  }
  const named = given.filter((item) => item !== null && item !== ELLIPSIS).length;
  if (named > x.rank) refuse(`This has ${named} indices for an array of shape ${showShape(x.shape)}. Give fewer.`);
  const gap = given.indexOf(ELLIPSIS);
  if (gap !== given.lastIndexOf(ELLIPSIS)) refuse("An index can hold only one `...`. Write `:` for each other axis.");
  const items = given.toSpliced(gap < 0 ? given.length : gap, 1, ...Array(x.rank - named).fill(new Slice()));
  const [strides, order]: [Stride[], Selection["order"]] = [[], []];
  for (const item of items) {
    const axis = strides.length;
    if (item === null) {
      order.push(null);
    } else if (item instanceof Slice) {
      order.push(axis);
      strides.push(sliceStride(context, item, x.shape[axis]));
    } else {
      strides.push({ start: position(context, item, x.shape[axis]), step: 1, count: 1 });
    }
  }
  return { strides, order, isElement: order.length === 0 && gap < 0 };
}

export function getItem(context: Context, owner: Value, index: Value): Value {
  const { builder } = context;
  if (owner instanceof NdArray) {
    const { strides, order, isElement } = select(context, owner, index);
    const sliced = strides.reduce((x, stride, axis) => slice(builder, x, axis, stride), owner.node);
    const node = permute(builder, sliced, order);
    return isElement ? context.array(node, owner.kind) : owner.view(node);
  }
  if (!(owner instanceof Sequence)) refuse(`Only arrays, tuples and lists take an index, not ${describe(owner)}.`);
  const { type, items } = owner;
  if (!(index instanceof Slice)) return items[position(context, index, items.length)];
  const { start, step, count } = fixedStride(index, items.length);
  context.spend(count);
  return new Sequence(
    type,
    Array.from({ length: count }, (_, at) => items[start + at * step]),
  );
}

function setElements(context: Context, x: NdArray, index: Value, value: Value): void {
  const { builder } = context;
  const { strides, order, isElement } = select(context, x, index);
  const shape = order.map((axis) => (axis === null ? 1 : strides[axis].count));
  const given = toArray(context, value);
  // NumPy drops the leading axes of size 1 that the target lacks.
  const extra = isElement ? 0 : Math.max(0, given.rank - shape.length);
  if (!broadcastsTo(given.shape, [...Array(extra).fill(1), ...shape])) {
    refuse(`The shape ${showShape(given.shape)} cannot be assigned to ${showShape(shape)}. Make its sizes equal or 1.`);
  }
  if (strides.some(({ start }) => start < 0)) {
    refuse("Assignment cannot count from the end of a null axis. Count from its start, or declare its size.");
  }
  if (shape.includes(0)) return;
  const [whole, values] = commonNodes(context, [x, cast(context, given, x.kind)], x.kind);
  const axes = strides.map((_, axis) => {
    const from = order.indexOf(axis) + given.rank - shape.length;
    return order.includes(axis) && from >= 0 ? from : null;
  });
  const result = overwrite(builder, whole, strides, permute(builder, values, axes));
  x.write(context.stored(broadcastTo(builder, result, x.shape), x.kind), context.at.line);
}

const isMask = (item: Value): item is NdArray => item instanceof NdArray && item.kind === "bool" && item.rank > 0;

/** `x[mask] = number`, where other indices may stand around the mask. It is a `where` over the axes that it covers. */
function setMasked(context: Context, x: NdArray, index: Value, value: Value): void {
  const items = indexItemsOf(index);
  const place = items.findIndex(isMask);
  const [mask, given] = [items[place] as NdArray, toArray(context, value)];
  if (given.rank > 0) refuse("Only one number can be assigned through a mask. Write `a = where(mask, b, a)`.");
  const whole = tuple(items.toSpliced(place, 1, ...mask.shape.map(() => new Slice())));
  const part = getItem(context, x, whole) as NdArray;
  const [before, after] = [items.slice(0, place), items.slice(place + 1)];
  const axesIn = (some: Value[]): number => some.filter((item) => item === null || item instanceof Slice).length;
  const first = before.includes(ELLIPSIS) ? part.rank - mask.rank - axesIn(after) : axesIn(before);
  const covered = part.shape.slice(first, first + mask.rank);
  if (!equalShapes(mask.shape, covered))
    refuse(`A mask of shape ${showShape(mask.shape)} cannot index the sizes ${showShape(covered)}. Make them equal.`);
  const order = part.shape.map((_, axis) => (axis >= first && axis < first + mask.rank ? axis - first : null));
  const [, ...choices] = commonNodes(context, [mask, cast(context, given, x.kind), part], x.kind);
  const chosen = context.make("where", permute(context.builder, mask.node, order), ...choices);
  setElements(context, x, whole, context.array(chosen, x.kind));
}

export function setItem(context: Context, owner: Value, index: Value, value: Value): void {
  if (owner instanceof NdArray)
    (indexItemsOf(index).some(isMask) ? setMasked : setElements)(context, owner, index, value);
  else if (owner instanceof Sequence && owner.type === "list")
    owner.items[position(context, index, owner.items.length)] = value;
  else refuse(`Only arrays and lists can be assigned to, not ${describe(owner)}. Use \`array\` or \`list\` first.`);
}

/** Each item is read when its turn comes, as Python does, since a loop's body may change the later ones. */
export function* iterate(context: Context, value: Value): Generator<Value> {
  if (value instanceof Sequence) {
    for (const item of value.items) {
      context.spend(1);
      yield item;
    }
  } else if (value instanceof OnePass) {
    for (let next = value.items.next(); !next.done; next = value.items.next()) yield next.value;
  } else if (value instanceof NdArray && value.rank > 0) {
    const count = fixedSize(value.shape, 0, "going through its rows");
    context.spend(count);
    for (let row = 0; row < count; row++) yield getItem(context, value, BigInt(row));
  } else {
    refuse(`This needs a tuple, a list, a range or an array, not ${describe(value)}.`);
  }
}
