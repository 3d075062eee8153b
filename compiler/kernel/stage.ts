/** Deals a stage's work items out to the invocations, and runs each. */
import { productOf, range } from "../codelet/number-theory.ts";
import { volume } from "../descriptor/sizes.ts";
import type { Complex } from "../ir/complex.ts";
import { ALWAYS, all, type Condition, within } from "../ir/condition.ts";
import { digitsOf, divide, type Index, least, product, sum, variable } from "../ir/integer.ts";
import { itemsOf } from "../plan/shape.ts";
import { type Dim, ENTRY, LINE, type Stage } from "../plan/steps.ts";
import type { Held, Kernel, Position, View } from "./context.ts";
import { workItem } from "./operations.ts";

/** The sizes of the dimensions that a tile holds whole, and of its line dimension. */
export type TileSizes = Readonly<Record<string, number>>;

function lineNumber(kernel: Kernel, line: Index): [number: Index, count: Index] {
  const { linesPerTile, lineDims } = kernel.pass;
  const count = kernel.size(volume(lineDims.map(({ size }) => size)));
  const tile = variable("tile", Math.ceil(count.max / linesPerTile) - 1);
  return [sum(product(tile, linesPerTile), line), count];
}

/** Whether a line of the tile is part of the job: the last tile may be partly empty. */
export function lineExists(kernel: Kernel, line: Index): Condition {
  return kernel.pass.linesPerTile === 1 ? ALWAYS : within(...lineNumber(kernel, line));
}

/** A line past the end repeats the last, so that its loads stay inside the buffer. */
function linePosition(kernel: Kernel, line: Index): Position {
  const named = (flat: Index, dims: readonly Dim[]): Position =>
    Object.fromEntries(
      digitsOf(
        flat,
        dims.map(({ size }) => kernel.size(size)),
      ).map((digit, place) => [dims[place].name, digit]),
    );
  const [number, count] = lineNumber(kernel, line);
  const at = named(kernel.pass.linesPerTile === 1 ? number : least(number, sum(count, -1)), kernel.pass.lineDims);
  const { entryAxes } = kernel.settings;
  if (entryAxes.length === 0 || !at[ENTRY]) return at;
  return { ...at, ...named(sum(at[ENTRY], kernel.size("firstEntry")), entryAxes.toReversed()) };
}

/** This invocation's work items. One that has run out repeats the last item, and writes nothing. */
function deal(kernel: Kernel, { lanes, roaming }: Stage, counts: TileSizes): { at: Position; live: Condition }[] {
  const { linesPerTile, threadsPerLine } = kernel.pass;
  const dims = roaming ? lanes : lanes.filter((name) => name !== LINE);
  const sizes = dims.map((name) => counts[name]);
  const [line, lane] =
    lanes[0] === LINE ? divide(kernel.thread, linesPerTile).reverse() : divide(kernel.thread, threadsPerLine);
  const [first, workers] = roaming ? [kernel.thread, kernel.threads] : [lane, threadsPerLine];
  const total = productOf(sizes);
  return range(Math.ceil(total / workers)).map((round) => {
    const item = sum(first, round * workers);
    const digits = digitsOf(least(item, total - 1), sizes);
    const at: Position = { [LINE]: line, ...Object.fromEntries(dims.map((name, place) => [name, digits[place]])) };
    return { at: { ...linePosition(kernel, at[LINE]), ...at }, live: within(item, total) };
  });
}

export function runStage(kernel: Kernel, stage: Stage, sizes: TileSizes, view: View): Held[] {
  const { operations } = stage;
  const counts = {
    ...sizes,
    ...Object.fromEntries(operations.map((operation) => [operation.dim, itemsOf(operation).items])),
  };
  return deal(kernel, stage, counts).flatMap(({ at, live }) => {
    const items = operations.map((operation) => workItem(kernel, operation, at));

    // The values form a small array with one axis for each operation, the last fastest.
    let inputs: Position[] = [at];
    let outputs: { at: Position; valid: Condition }[] = [{ at, valid: live }];
    for (const [axis, { reads, writes }] of items.entries()) {
      const { dim } = operations[axis];
      inputs = inputs.flatMap((outer) => reads.map((position) => ({ ...outer, [dim]: position })));
      outputs = outputs.flatMap((outer) =>
        writes.map(({ position, valid }) => ({ at: { ...outer.at, [dim]: position }, valid: all(outer.valid, valid) })),
      );
    }
    const values: Complex[] = inputs.map(view);
    let stride = values.length;
    for (const { reads, compute } of items) {
      stride /= reads.length;
      for (const start of range(values.length).filter((place) => Math.floor(place / stride) % reads.length === 0)) {
        const results = compute(reads.map((_, leg) => values[start + leg * stride]));
        for (const [leg, result] of results.entries()) values[start + leg * stride] = result;
      }
    }
    return outputs.flatMap(({ at, valid }, place) => (valid ? [{ at, value: values[place], valid }] : []));
  });
}
