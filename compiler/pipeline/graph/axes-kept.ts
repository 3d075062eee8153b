import type { ArrayNode, ArrayOperation } from "./nodes.ts";

/** For each axis of a node, the axis of another that is read at the very same position, if there is one. */
export type AxisMap = (number | undefined)[];

/** The axes that a node passes through from an operand. The operations of a lowered graph count as pointwise. */
export function axesKept(node: ArrayNode<{ kind: string }>, operand: ArrayNode<unknown>): AxisMap {
  const operation = node.operation as ArrayOperation;
  const all: AxisMap = [...operand.shape.keys()];
  const unless = (changed: number[]): AxisMap =>
    node.shape.map((size, axis) =>
      changed.includes(axis) || (size !== 1 && operand.shape[axis] === 1) ? undefined : axis,
    );
  switch (operation.kind) {
    case "permute":
      return operation.order.map((axis) => axis ?? undefined);
    case "remap":
      return all.toSpliced(operation.axis, 1, ...operation.digits.map(() => undefined));
    case "merge":
      return all.toSpliced(operation.axis, operation.count, undefined);
    case "overlapAdd":
      return all.toSpliced(operation.axis, 2, undefined);
    case "accumulate":
      return unless([operation.axis + 1, ...(operation.overlap ? [operation.axis + 2] : [])]);
    case "filterbank":
      return unless([operation.axis]);
    case "reduce":
    case "transform":
      return unless(operation.axes);
    case "convolve":
      return unless(operation.axes.map(({ axis }) => axis));
    default:
      return unless([]);
  }
}
