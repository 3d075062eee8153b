/** A reshape as the fewest merges and splits. The axes that it leaves alone, such as a batch, get neither. */
import type { Size } from "../../../runtime/program.ts";
import { volume } from "../../math/sizes.ts";
import type { GraphBuilder } from "../graph/builder.ts";
import type { ArrayNode } from "../graph/nodes.ts";
import { permute } from "./permute.ts";
import { remap } from "./remap.ts";
import { factorsOf, volumeRatio } from "./unknown-sizes.ts";

/** `count` axes from `axis` on become one. A merge that undoes a split leaves neither. */
export function merge(builder: GraphBuilder, x: ArrayNode, axis: number, count: number): ArrayNode {
  if (count === 1) return x;
  const { operation: split } = x;
  if (split.kind === "remap" && axis >= split.axis && axis + count <= split.axis + split.digits.length) {
    const joined = split.digits.slice(axis - split.axis, axis - split.axis + count);
    const evenlySpaced = joined
      .slice(1)
      .every(({ size, weight }, index) => typeof size === "number" && size * weight === joined[index].weight);
    if (evenlySpaced) {
      const digit = { size: volume(joined.map(({ size }) => size)), weight: joined[count - 1].weight };
      return remap(builder, x.operands[0], {
        ...split,
        digits: split.digits.toSpliced(axis - split.axis, count, digit),
      });
    }
  }
  return builder.node({ kind: "merge", axis, count }, x);
}

const longAxes = (shape: readonly Size[]): number[] => [...shape.keys()].filter((axis) => shape[axis] !== 1);

/** What `x` is a mere reshape of, through merges and axes of size 1, and the axes there that `axes` are made of. */
export function beneathMerges(x: ArrayNode, axes: readonly number[] = []): { source: ArrayNode; axes: number[] } {
  let found = { source: x, axes: [...axes] };
  let [node, traced] = [x, found.axes];
  for (; ; node = node.operands[0]) {
    const { operation, shape } = node;
    if (operation.kind === "merge") {
      const { axis: first, count } = operation;
      const merged = Array.from({ length: count }, (_, index) => first + index);
      traced = traced.flatMap((axis) => (axis === first ? merged : [axis < first ? axis : axis + count - 1]));
      found = { source: node.operands[0], axes: traced };
    } else if (operation.kind === "permute") {
      const origins = longAxes(shape).map((axis) => operation.order[axis] as number);
      if (origins.some((origin, index) => origin < origins[index - 1])) return found;
      traced = traced.flatMap((axis) => operation.order[axis] ?? []);
    } else {
      return found;
    }
  }
}

/** The shortest runs of axes, of the old shape and of the new, that hold the same elements. */
function matchingRuns(from: readonly Size[], to: readonly Size[]): { old: number[]; fresh: number[] }[] {
  const [oldAxes, freshAxes] = [longAxes(from), longAxes(to)];
  const runs = [];
  while (oldAxes.length > 0) {
    const [old, fresh] = [oldAxes.splice(0, 1), freshAxes.splice(0, 1)];
    for (;;) {
      const [oldSizes, freshSizes] = [old.map((axis) => from[axis]), fresh.map((axis) => to[axis])];
      if (volumeRatio(oldSizes, freshSizes) === 1) break;
      const [a, b] = [factorsOf(oldSizes), factorsOf(freshSizes)];
      const oldIsSmaller = (a.unknown.length - b.unknown.length || a.known - b.known) < 0;
      if (oldIsSmaller) old.push(...oldAxes.splice(0, 1));
      else fresh.push(...freshAxes.splice(0, 1));
    }
    runs.push({ old, fresh });
  }
  return runs;
}

/** Whether the volumes agree, and each split has known strides: only the first axis that it makes may be unknown. */
export function canReshape(x: ArrayNode, shape: readonly Size[]): boolean {
  const { source } = beneathMerges(x);
  if (volumeRatio(source.shape, shape) !== 1) return false;
  return matchingRuns(source.shape, shape).every(({ fresh }) =>
    fresh.slice(1).every((axis) => typeof shape[axis] === "number"),
  );
}

/** In row-major order. See `canReshape`. */
export function reshape(builder: GraphBuilder, x: ArrayNode, shape: readonly Size[]): ArrayNode {
  let y = beneathMerges(x).source;
  // From the last run to the first, so that the axes still to do keep their numbers.
  for (const { old, fresh } of matchingRuns(y.shape, shape).toReversed()) {
    const [axis] = old;
    y = merge(builder, y, axis, old[old.length - 1] - axis + 1);
    const sizes = fresh.map((each) => shape[each]);
    const digits = sizes.map((size, index) => ({ size, weight: volume(sizes.slice(index + 1)) as number }));
    y = remap(builder, y, { axis, digits, offset: 0, edge: "inside" });
  }
  const remaining = longAxes(y.shape);
  const order = shape.map((size) => (size === 1 ? null : (remaining.shift() as number)));
  return permute(builder, y, order);
}
