/**
 * The oracle for pipelines: evaluates an array graph in f64, one whole array after another. It takes only types from
 * the rest of the compiler.
 */
import type { FreeSize, Size } from "../../../runtime/program.ts";
import type { ArrayGraph, ArrayNode } from "../../pipeline/graph/nodes.ts";
import { overlapAdd } from "../short-time.ts";
import { banded, realPart, type Tensor, zeros } from "../tensor.ts";
import { permute, positions, reduce, remap } from "./movement.ts";
import { pointwise } from "./pointwise.ts";
import { convolve, tableValues, transform } from "./signals.ts";

export interface GraphOptions {
  /** The values of the null sizes. */
  sizes?: Partial<Record<FreeSize, number>>;
  /** Is shown each node's result, which it may change, before anything reads it. */
  onResult?: (node: ArrayNode, values: Tensor) => void;
}

function sizeValue(size: Size, sizes: Record<string, number | undefined>): number {
  if (typeof size === "number") return size;
  if (typeof size === "string") return sizes[size] ?? Number.NaN;
  const [a, b] = [sizeValue(size[1], sizes), sizeValue(size[2], sizes)];
  return { "+": a + b, "-": a - b, "*": a * b, "/": Math.floor(a / b), min: Math.min(a, b), max: Math.max(a, b) }[
    size[0]
  ];
}

const scalar = (re: number, im = 0): Tensor => ({ shape: [], re: Float64Array.of(re), im: Float64Array.of(im) });

/** A result has its own memory, so that `onResult` changes nothing else. */
const copied = ({ shape, re, im }: Tensor): Tensor => ({ shape, re: re.slice(), im: im.slice() });

function compute(
  node: ArrayNode,
  operands: Tensor[],
  inputs: Record<string, Tensor>,
  valueOfSize: (size: Size) => number,
): Tensor {
  const [{ operation }, [x], shape] = [node, operands, node.shape.map(valueOfSize)];
  switch (operation.kind) {
    case "input":
      return copied(inputs[operation.name]);
    case "number":
      return scalar(operation.re, operation.im);
    case "size":
      return scalar(valueOfSize(operation.size));
    case "positions":
      return positions(shape[0]);
    case "table":
      return { ...zeros(shape), re: tableValues(operation.formula) };
    case "pointwise":
      return pointwise(operation.name, operands, shape);
    case "remap": {
      const { axis, digits, offset, edge } = operation;
      const [sizes, weights] = [digits.map(({ size }) => valueOfSize(size)), digits.map(({ weight }) => weight)];
      return remap(x, axis, sizes, weights, offset, edge);
    }
    case "merge":
      return copied(x);
    case "permute":
      return permute(x, operation.order, shape);
    case "reduce":
      return operation.axes.reduce((y, axis) => reduce(operation.name, y, axis), x);
    case "transform":
      return transform(operation, x);
    case "convolve":
      return convolve(operation, x, operands[1], shape);
    case "overlapAdd": {
      const { axis, hop, padding, window } = operation;
      return overlapAdd(x, axis, shape[axis], { hop, margin: padding, weights: tableValues(window) });
    }
    case "filterbank":
      return banded(x, operation.axis, operation.rows);
    case "accumulate":
      throw new Error("The reference runs a graph as it was written, and not as the planner rewrites it.");
    case "hook":
      throw new Error("The reference cannot run a graph that holds WGSL hooks.");
  }
}

/** Each state is among the `inputs`. Integers and truth values come as reals. */
export function evaluateGraph(
  { outputs, nextState }: ArrayGraph,
  inputs: Record<string, Tensor>,
  { sizes = {}, onResult }: GraphOptions = {},
): Record<keyof ArrayGraph, Record<string, Tensor>> {
  const roots = [...Object.values(outputs), ...Object.values(nextState)];
  const readers = new Map(roots.map((node) => [node, Infinity]));
  for (const { operands } of readers.keys()) {
    for (const operand of operands) readers.set(operand, (readers.get(operand) ?? 0) + 1);
  }
  const results = new Map<ArrayNode, Tensor>();
  const resultOf = (node: ArrayNode): Tensor => results.get(node) as Tensor;
  const valueOfSize = (size: Size): number => sizeValue(size, sizes);
  for (const node of [...readers.keys()].sort((a, b) => a.id - b.id)) {
    const computed = {
      ...compute(node, node.operands.map(resultOf), inputs, valueOfSize),
      shape: node.shape.map(valueOfSize),
    };
    results.set(node, node.type === "complex" ? computed : realPart(computed));
    onResult?.(node, resultOf(node));
    for (const operand of node.operands) {
      readers.set(operand, (readers.get(operand) as number) - 1);
      if (readers.get(operand) === 0) results.delete(operand);
    }
  }
  const named = (nodes: Record<string, ArrayNode>): Record<string, Tensor> =>
    Object.fromEntries(Object.entries(nodes).map(([name, node]) => [name, resultOf(node)]));
  return { outputs: named(outputs), nextState: named(nextState) };
}
