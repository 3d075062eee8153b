/** Distributes a stage's work items among the invocations, and runs each. */

import type { Complex } from "../../ir/complex.ts";
import { ALWAYS, all, type Condition, within } from "../../ir/condition.ts";
import {
  difference,
  digitsOf,
  divide,
  type Index,
  type IndexLike,
  index,
  isConstant,
  least,
  product,
  sum,
  variable,
} from "../../ir/integer.ts";
import { productOf, range } from "../../math/number-theory.ts";
import { ceilDivide } from "../../math/sizes.ts";
import type { Pass } from "../../recipe/pass.ts";
import { itemsOf, parallelDimsOf, rowsOf, type Shape } from "../../recipe/shape.ts";
import { type Dim, ENTRY, LINE, type Operation, type Stage } from "../../recipe/steps.ts";
import type { Held, KernelBuilder, Position, View } from "../builder.ts";
import { TILE } from "../order.ts";
import { butterfly, type Item } from "./butterflies.ts";
import { realPostprocess } from "./real-spectrum.ts";

/** The sizes of the dimensions that a tile holds whole, and of its line dimension. */
export type TileSizes = Readonly<Record<string, number>>;

export function tileSizes({ lineDims, linesPerTile }: Pass, shape: Shape): TileSizes {
  const whole = shape.filter(({ name }) => !lineDims.some((dim) => dim.name === name));
  return Object.fromEntries([...whole.map(({ name, size }) => [name, size]), [LINE, linesPerTile]]);
}

/** Where a stage comes among those of its tile. */
export interface StagePlace {
  first: boolean;
  last: boolean;
}

/** The number of the tile's first line, and how many of its lines the job has. With `rowRank`, it counts within `row`. */
function linesOf(builder: KernelBuilder): [first: Index, left: Index, row: Index] {
  const { linesPerTile, tactics } = builder.pass;
  const { rows, linesInRow } = rowsOf(builder.pass);
  const count = builder.size(linesInRow);
  const tilesInRow = Math.ceil(count.max / linesPerTile);
  const tile = variable(TILE, tilesInRow * builder.size(rows).max - 1);
  const rowTiles = tactics.rowRank ? builder.size(ceilDivide(linesInRow, linesPerTile)) : tilesInRow;
  const [row, inRow] = tactics.alignToRows || tactics.rowRank ? divide(tile, rowTiles) : [index(0), tile];
  const start = product(inRow, linesPerTile);
  const full = linesPerTile === 1 || (isConstant(count) && count.constant % linesPerTile === 0);
  const left = full ? index(linesPerTile) : least(difference(count, start), linesPerTile);
  return [tactics.rowRank ? start : sum(product(row, count), start), left, row];
}

function named(flat: Index, names: string[], sizes: IndexLike[]): Position {
  return Object.fromEntries(digitsOf(flat, sizes).map((digit, place) => [names[place], digit]));
}

/** Adds the position of a line of the tile in the dimensions that the tile does not hold. */
function onLine(builder: KernelBuilder, inTile: Position, line: Index): Position {
  const along = (flat: Index, dims: Dim[]): Position =>
    named(
      flat,
      dims.map(({ name }) => name),
      dims.map(({ size }) => builder.size(size)),
    );
  const [first, , row] = linesOf(builder);
  const dims = parallelDimsOf(builder.pass);
  const { rowRank = dims.length } = builder.pass.tactics;
  const at = { ...along(sum(first, line), dims.slice(0, rowRank)), ...along(row, dims.slice(rowRank)) };
  const { entryAxes } = builder.settings;
  const inBatch =
    entryAxes.length > 0 && at[ENTRY] ? along(sum(at[ENTRY], builder.size("firstEntry")), entryAxes.toReversed()) : {};
  return { ...at, ...builder.turn, ...inBatch, ...inTile };
}

/** This invocation's line of the tile, and its place among those of the line. */
export const laneOf = ({ thread, pass }: KernelBuilder, { lanes }: Stage): Index[] =>
  lanes[0] === LINE ? divide(thread, pass.linesPerTile).reverse() : divide(thread, pass.threadsPerLine);

interface WorkItem {
  reads: Position;
  writes: Position;
  live: Condition;
  inJob: Condition;
}

/**
 * This invocation's work items. One that has run out repeats the last item, and writes nothing. In a last tile that is
 * partly empty, a missing line repeats the last, so that its loads stay inside the buffer.
 */
function redistribute(builder: KernelBuilder, stage: Stage, place: StagePlace, counts: TileSizes): WorkItem[] {
  const { lanes, crossesLines } = stage;
  const { linesPerTile, threadsPerLine } = builder.pass;
  const [, left] = linesOf(builder);
  const dims = crossesLines ? lanes : lanes.filter((name) => name !== LINE);
  const sizes = dims.map((name) => counts[name]);
  const total = productOf(sizes);
  const [line, lane] = laneOf(builder, stage);
  const [first, workers] = crossesLines ? [builder.thread, builder.threads] : [lane, threadsPerLine];
  const lastOf = (count: Index): Index => sum(count, -1);
  return range(Math.ceil(total / workers)).map((round) => {
    const item = sum(first, round * workers);
    const live = within(item, total);
    const inTile = named(least(item, total - 1), dims, sizes);
    if (!crossesLines) {
      const at = onLine(builder, { ...inTile, [LINE]: line }, least(line, lastOf(left)));
      return { reads: at, writes: at, live, inJob: within(line, left) };
    }
    // Clamping the item, rather than its line, keeps an address one sum. Only accesses to buffers need the clamp.
    const items = product(left, total / linesPerTile);
    const clamped = named(least(item, lastOf(items)), dims, sizes);
    const outer = onLine(builder, clamped, clamped[LINE]);
    // An expression between two stages may read a buffer too. A GPU clamps that address, where WebAssembly would trap.
    const innerLine = builder.settings.device.processor ? least(inTile[LINE], lastOf(left)) : inTile[LINE];
    const inner = onLine(builder, inTile, innerLine);
    if (!place.last) return { reads: outer, writes: inner, live, inJob: ALWAYS };
    return { reads: place.first ? outer : inner, writes: outer, live: ALWAYS, inJob: within(item, items) };
  });
}

/** `at` gives the item's number in the operation's dimension, and its position in the others. */
function itemOf(builder: KernelBuilder, operation: Operation, at: Position): Item {
  if (operation.kind === "butterfly") return butterfly(builder, operation, at[operation.dim], at);
  if (operation.kind === "realPostprocess") return realPostprocess(builder, operation, at[operation.dim], at);
  const reads = range(operation.size).map((position) => index(position));
  return { reads, compute: (values) => values, writes: reads.map((position) => ({ position, valid: ALWAYS })) };
}

/** Applies each item along its own axis of a small array, of which the last is the fastest. */
function computeAlongAxes(items: Item[], inputs: Complex[]): Complex[] {
  return items.reduce((values, { reads, writes, compute }, axis) => {
    const stride = productOf(items.slice(axis + 1).map((later) => later.reads.length));
    const results: Complex[] = [];
    for (const row of range(values.length / reads.length / stride))
      for (const column of range(stride)) {
        const legs = reads.map((_, leg) => values[(row * reads.length + leg) * stride + column]);
        for (const [leg, result] of compute(legs).entries())
          results[(row * writes.length + leg) * stride + column] = result;
      }
    return results;
  }, inputs);
}

export function runStage(
  builder: KernelBuilder,
  stage: Stage,
  place: StagePlace,
  sizes: TileSizes,
  view: View,
): Held[] {
  const { operations } = stage;
  const counts = {
    ...sizes,
    ...Object.fromEntries(operations.map((operation) => [operation.dim, itemsOf(operation).items])),
  };
  return redistribute(builder, stage, place, counts).flatMap(({ reads: from, writes: to, live, inJob }) => {
    const items = operations.map((operation) => itemOf(builder, operation, from));

    // The values form a small array with one axis for each operation, the last fastest.
    let inputs: Position[] = [from];
    let outputs: { at: Position; valid: Condition }[] = [{ at: to, valid: live }];
    for (const [axis, { reads, writes }] of items.entries()) {
      const { dim } = operations[axis];
      inputs = inputs.flatMap((outer) => reads.map((position) => ({ ...outer, [dim]: position })));
      outputs = outputs.flatMap((outer) =>
        writes.map(({ position, valid }) => ({ at: { ...outer.at, [dim]: position }, valid: all(outer.valid, valid) })),
      );
    }
    const values = computeAlongAxes(items, inputs.map(view));
    return outputs.flatMap(({ at, valid }, slot) => (valid ? [{ at, value: values[slot], valid, inJob }] : []));
  });
}
