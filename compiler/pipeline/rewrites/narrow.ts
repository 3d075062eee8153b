/**
 * Computes of each array only the box that something reads. A crop so moves up to just after the transform along its
 * axis, which then stores less and spares the other axes their work.
 */
import { slice } from "../arrays/axes.ts";
import { remap } from "../arrays/remap.ts";
import { axesKept } from "../graph/axes-kept.ts";
import type { GraphBuilder } from "../graph/builder.ts";
import { type ArrayGraph, type ArrayNode, nodesOf, type Remap, rootsOf } from "../graph/nodes.ts";
import { rebuild } from "../graph/rebuild.ts";

interface Interval {
  first: number;
  last: number;
}

/** For each axis, the positions that are read; undefined for all of them. */
type Box = (Interval | undefined)[];

const union = (a: Box, b: Box): Box =>
  a.map((one, axis) => {
    const other = b[axis];
    return one && other && { first: Math.min(one.first, other.first), last: Math.max(one.last, other.last) };
  });

/** The positions of its operand that a remap reads for a box of its result. */
function readBy({ axis, digits, offset, edge }: Remap, box: Box, operand: ArrayNode): Interval | undefined {
  const size = operand.shape[axis];
  let [first, last] = [offset, offset];
  for (const [place, digit] of digits.entries()) {
    if (typeof digit.size !== "number") return undefined;
    const interval = box[axis + place] ?? { first: 0, last: digit.size - 1 };
    const ends = [interval.first * digit.weight, interval.last * digit.weight];
    [first, last] = [first + Math.min(...ends), last + Math.max(...ends)];
  }
  if (edge !== "zero" || typeof size !== "number") return undefined;
  const clamp = (position: number): number => Math.min(Math.max(position, 0), size - 1);
  return { first: clamp(first), last: clamp(last) };
}

function neededOf(operand: ArrayNode, node: ArrayNode, box: Box): Box {
  const { operation } = node;
  const kept = axesKept(node, operand);
  return operand.shape.map((_, axis) =>
    operation.kind === "remap" && axis === operation.axis ? readBy(operation, box, operand) : box[kept.indexOf(axis)],
  );
}

/** `x` holds the box `held` of some array. This is its box `wanted`. */
function cropped(builder: GraphBuilder, x: ArrayNode, held: Box, wanted: Box): ArrayNode {
  const crop = (y: ArrayNode, interval: Interval | undefined, axis: number): ArrayNode => {
    if (!interval) return y;
    const start = interval.first - (held[axis]?.first ?? 0);
    return slice(builder, y, axis, { start, step: 1, count: interval.last - interval.first + 1 });
  };
  return wanted.reduce(crop, x);
}

export function narrow(graph: ArrayGraph, builder: GraphBuilder): ArrayGraph {
  const roots = rootsOf(graph);
  const boxes = new Map<ArrayNode, Box>(roots.map((root) => [root, root.shape.map(() => undefined)]));
  const boxOf = (node: ArrayNode): Box => boxes.get(node) as Box;
  for (const node of nodesOf(roots).reverse())
    for (const operand of node.operands) {
      const needed = neededOf(operand, node, boxOf(node));
      boxes.set(operand, union(needed, boxes.get(operand) ?? needed));
    }

  return rebuild(graph, builder, (node, rebuilt) => {
    const { operation } = node;
    const box = boxOf(node);
    const needs = node.operands.map((operand) => neededOf(operand, node, box));
    const operands = node.operands.map((operand, place) =>
      cropped(builder, rebuilt(operand), boxOf(operand), needs[place]),
    );
    if (operation.kind === "remap") {
      const { axis } = operation;
      const intervals = box.slice(axis, axis + operation.digits.length);
      const digits = operation.digits.map(({ size, weight }, place) => {
        const interval = intervals[place];
        return { size: interval ? interval.last - interval.first + 1 : size, weight };
      });
      const skipped = digits.reduce((total, { weight }, place) => total + weight * (intervals[place]?.first ?? 0), 0);
      return remap(builder, operands[0], {
        ...operation,
        digits,
        offset: operation.offset + skipped - (needs[0][axis]?.first ?? 0),
      });
    }
    // The axes that came from an operand are narrow already.
    const isInherited = (axis: number): boolean =>
      node.operands.some((operand) => axesKept(node, operand)[axis] !== undefined);
    const rest = box.map((interval, axis) => (isInherited(axis) ? undefined : interval));
    return cropped(builder, builder.node(operation, ...operands), [], rest);
  });
}
