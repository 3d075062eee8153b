/** Sums of products over labelled axes, for `einsum` and `@`: a broadcast product, then a reduction. */
import { permute } from "../../arrays/permute.ts";
import { reduce } from "../../arrays/reduce.ts";
import { equalSizes, factorsOf } from "../../arrays/unknown-sizes.ts";
import { refuse } from "../refusal.ts";
import { broadcastShape, commonNodes, nonEmpty } from "../values/casts.ts";
import type { Context } from "../values/context.ts";
import { type NdArray, widest } from "../values/ndarray.ts";
import { showShape } from "../values/values.ts";

export interface Labelled {
  array: NdArray;
  /** One for each axis, all different. */
  labels: string[];
}

/** Labels for the last `count` of the axes that broadcast. They agree between operands, counting from the last. */
export const broadcastLabels = (count: number): string[] => Array.from({ length: count }, (_, at) => `${count - at}`);

/** Whether `a` has more elements than `b`, where a null size counts as more than any number. */
export function isLarger(a: NdArray, b: NdArray): boolean {
  const [first, second] = [factorsOf(a.shape), factorsOf(b.shape)];
  return (first.unknown.length - second.unknown.length || first.known - second.known) > 0;
}

/** The product's axes: the larger operand's in their own order, and the others where the result wants them. */
function productLabels(operands: Labelled[], output: string[]): string[] {
  const larger = operands.reduce((a, b) => (isLarger(b.array, a.array) ? b : a));
  const order = [...larger.labels];
  for (const label of new Set([...output, ...operands.flatMap(({ labels }) => labels)])) {
    if (order.includes(label)) continue;
    const later = output.includes(label) ? output.slice(output.indexOf(label)) : [];
    const next = order.findIndex((each) => later.includes(each));
    order.splice(next < 0 ? order.length : next, 0, label);
  }
  return order;
}

export function contract(context: Context, operands: Labelled[], output: string[]): NdArray {
  const { builder } = context;
  const arrays = operands.map(({ array }) => nonEmpty(array));
  const kind = widest(arrays.map((array) => array.kind));
  const order = productLabels(operands, output);
  const factors = commonNodes(context, arrays, kind).map((node, index) => {
    const { labels } = operands[index];
    const axes = order.map((label) => (labels.includes(label) ? labels.indexOf(label) : null));
    return permute(builder, node, axes);
  });
  broadcastShape(factors.map(({ shape }) => shape));
  const product = factors.reduce((a, b) => context.make("multiply", a, b));
  const summed = [...order.keys()].filter((axis) => !output.includes(order[axis]));
  // NumPy's sum of truth values is their `or`.
  const sums = reduce(builder, kind === "bool" ? "max" : "sum", product, summed);
  const kept = output.map((label) => order.indexOf(label));
  return context.array(permute(builder, sums, kept), kind);
}

export function matrixProduct(context: Context, a: NdArray, b: NdArray): NdArray {
  if (a.rank === 0 || b.rank === 0) refuse("`@` needs arrays with axes. Use `*` to multiply by a number.");
  if (!equalSizes(a.shape[a.rank - 1], b.shape[Math.max(0, b.rank - 2)])) {
    const shapes = `${showShape(a.shape)} and ${showShape(b.shape)}`;
    refuse(`\`@\` cannot multiply the shapes ${shapes}. Give the first as many columns as the second has rows.`);
  }
  const [rows, columns] = [a.rank > 1 ? ["row"] : [], b.rank > 1 ? ["column"] : []];
  const stacked = (rank: number): string[] => broadcastLabels(Math.max(0, rank - 2));
  const operands = [
    { array: a, labels: [...stacked(a.rank), ...rows, "inner"] },
    { array: b, labels: [...stacked(b.rank), "inner", ...columns] },
  ];
  return contract(context, operands, [...stacked(Math.max(a.rank, b.rank)), ...rows, ...columns]);
}
