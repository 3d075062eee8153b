/** The order in which an array's axes lie in memory, as far as the graph can tell. It only guides costs. */
import { packedStrides, sizeForCost } from "../../../math/sizes.ts";
import { type Computation, idOfInput } from "../../../pipeline/computation.ts";
import type { ArrayNode } from "../../../pipeline/graph/nodes.ts";

/** Further from an input than this, a value has most likely been stored, and is packed. */
const SEARCH_DEPTH = 12;

function stridesOf(computation: Computation, node: ArrayNode, depth = 0): number[] {
  const { operation, operands, shape } = node;
  const beneath = (operand = operands[0]): number[] => stridesOf(computation, operand, depth + 1);
  if (operation.kind === "input")
    return computation.arrays[idOfInput(computation, operation.name)].strides.map((stride) => sizeForCost(stride));
  if (depth < SEARCH_DEPTH) {
    if (operation.kind === "hook") return beneath();
    if (operation.kind === "permute") {
      const strides = beneath();
      return operation.order.map((axis) => (axis === null ? 0 : strides[axis]));
    }
    if (operation.kind === "remap") {
      const { axis, digits } = operation;
      const strides = beneath();
      return strides.toSpliced(axis, 1, ...digits.map(({ weight }) => strides[axis] * (Math.abs(weight) || Infinity)));
    }
    const whole = operands.find((operand) => operand.shape.every((size, axis) => size !== 1 || shape[axis] === 1));
    if (operation.kind === "pointwise" && whole) return beneath(whole);
  }
  return packedStrides(shape).map((stride) => sizeForCost(stride));
}

/** The axes in the order to transform them: a real one first, as it halves the data, then from the innermost out. */
export function inMemoryOrder<Axis extends { axis: number }>(
  computation: Computation,
  operand: ArrayNode,
  axes: Axis[],
  first?: Axis,
): (Axis & { innermost: boolean })[] {
  const strides = stridesOf(computation, operand).map((stride, axis) =>
    operand.shape[axis] === 1 ? Number.MAX_SAFE_INTEGER : Math.min(stride, Number.MAX_SAFE_INTEGER),
  );
  return axes
    .toSorted((a, b) => Number(b === first) - Number(a === first) || strides[a.axis] - strides[b.axis])
    .map((each) => ({ ...each, innermost: strides[each.axis] === Math.min(...strides) }));
}
