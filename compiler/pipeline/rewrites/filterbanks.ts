/**
 * Turns a product with a banded matrix that depends on no input into a `filterbank`, which skips the zeros and runs in
 * the pass of the transform before it. A few coefficients of the bands, as in an MFCC, become a second filterbank, which
 * stays in that pass too.
 */
import { LIMITS } from "../../descriptor/limits.ts";
import { productOf, range } from "../../math/number-theory.ts";
import { sameShape } from "../../math/sizes.ts";
import { unbroadcast } from "../arrays/axes.ts";
import { permute } from "../arrays/permute.ts";
import { staysInside } from "../arrays/remap.ts";
import type { GraphBuilder } from "../graph/builder.ts";
import { type ArrayGraph, type ArrayNode, nodesOf, rootsOf, type Transform } from "../graph/nodes.ts";
import { rebuild } from "../graph/rebuild.ts";
import { constantsAmong } from "./tabulate.ts";
import { type Part, Parts } from "./tabulation/parts.ts";
import { Terms, valuesOf } from "./tabulation/terms.ts";

/** A matrix is banded if its rows, each from its first weight to its last, cover at most this share of it. */
const MOST_COVERED = 0.5;
/** By the cost model, a larger dense matrix takes longer than the bands' trip through memory. */
const MOST_DENSE_WEIGHTS = 1200;

/** The rows of a real matrix that spans just the axes `bands` and `bins`. */
function rowsOf(parts: Parts, matrix: Part, bands: number, bins: number): number[][] {
  const { term, shape } = parts.permute(matrix, [bands, bins]);
  const [bandCount, binCount] = shape;
  const values = valuesOf(parts.terms.expression([term]));
  return range(bandCount).map((band) => range(binCount).map((bin) => values[2 * (band * binCount + bin)]));
}

function isBanded(rows: number[][]): boolean {
  const isSet = (weight: number): boolean => weight !== 0;
  const covered = rows.reduce((total, row) => total + row.findLastIndex(isSet) + 1 - row.findIndex(isSet), 0);
  return covered <= MOST_COVERED * rows.length * rows[0].length;
}

/** Whether only pointwise work lies between `x` and a filterbank along the axis. */
function holdsBands(x: ArrayNode, axis: number): boolean {
  const isSource = ({ operation }: ArrayNode): boolean => operation.kind !== "pointwise";
  const [only, ...others] = nodesOf([x], isSource).filter((node) => isSource(node) && sameShape(node.shape, x.shape));
  return only?.operation.kind === "filterbank" && only.operation.axis === axis && others.length === 0;
}

/** Row k of a DCT of type 2. */
function cosineRow({ lengths: [length], scale, orthogonal }: Transform, k: number): number[] {
  const gain = scale * (orthogonal && k === 0 ? Math.SQRT2 : 2);
  return range(length).map((n) => gain * Math.cos((Math.PI * ((k * (2 * n + 1)) % (4 * length))) / (2 * length)));
}

/** A slice of the DCT of some bands as a filterbank, if `node` is one. `dct` stands for its operand. */
function cepstrum(builder: GraphBuilder, { operation: slice }: ArrayNode, dct: ArrayNode): ArrayNode | undefined {
  const { operation: transform, operands } = dct;
  if (slice.kind !== "remap" || transform.kind !== "transform") return undefined;
  const { axis, digits, offset } = slice;
  const isAlongSlice = transform.axes.length === 1 && transform.axes[0] === axis;
  if (transform.family !== "dct" || transform.type !== 2 || !isAlongSlice) return undefined;
  const [{ size, weight }] = digits;
  if (digits.length > 1 || typeof size !== "number" || !staysInside(dct, slice)) return undefined;
  if (size * transform.lengths[0] > MOST_DENSE_WEIGHTS || !holdsBands(operands[0], axis)) return undefined;
  const rows = range(size).map((kept) => cosineRow(transform, offset + kept * weight));
  return builder.node({ kind: "filterbank", axis, rows }, operands[0]);
}

/** The axes of `x` in the order that they had before any permute, so that none need stand before a filterbank. */
function axesAsMade({ operation, shape }: ArrayNode): number[] {
  const origin = (axis: number): number => (operation.kind === "permute" ? (operation.order[axis] ?? -1) : axis);
  return [...shape.keys()].sort((a, b) => origin(a) - origin(b));
}

/** The two factors of a sum of real products along one axis. */
function factorsOfSum({ operation, operands: [product], type }: ArrayNode) {
  if (operation.kind !== "reduce" || operation.name !== "sum" || operation.axes.length > 1) return undefined;
  const isProduct = product.operation.kind === "pointwise" && product.operation.name === "multiply";
  if (!isProduct || type !== "real") return undefined;
  return { factors: product.operands.map(unbroadcast), bins: operation.axes[0] };
}

export function findFilterbanks(graph: ArrayGraph, builder: GraphBuilder): ArrayGraph {
  const nodes = nodesOf(rootsOf(graph));
  if (!nodes.some(factorsOfSum)) return graph;
  const parts = new Parts(new Terms());
  const constants = constantsAmong(nodes, parts);
  // Each filterbank spells out its weights, so a long loop must not make one for every turn.
  let weightsLeft: number = LIMITS.filterbankWeights;

  function matrixProduct(node: ArrayNode, rebuilt: (earlier: ArrayNode) => ArrayNode): ArrayNode | undefined {
    const sum = factorsOfSum(node);
    const x = sum?.factors.find((factor) => !constants.has(factor));
    const [matrix] = sum?.factors.flatMap((factor) => constants.get(factor) ?? []) ?? [];
    if (!sum || !x || !matrix) return undefined;
    const { bins } = sum;
    const [bands, ...others] = [...matrix.shape.keys()].filter((axis) => axis !== bins && matrix.shape[axis] > 1);
    const isMatrixProduct = others.length === 0 && x.shape[bands] === 1 && x.shape[bins] === matrix.shape[bins];
    if (!isMatrixProduct || x.shape[bins] === 1 || productOf(matrix.shape) > weightsLeft) return undefined;

    weightsLeft -= productOf(matrix.shape);
    parts.terms.line = node.line;
    const rows = rowsOf(parts, matrix, bands, bins);
    // The filterbank puts its bands where the bins were, but the sum has them along an axis of their own.
    const kept = axesAsMade(rebuilt(x)).filter((axis) => axis !== bands);
    const [axis, operand] = [kept.indexOf(bins), permute(builder, rebuilt(x), kept)];
    const isInRange = rows.every((row) => row.every((weight) => Math.abs(weight) <= LIMITS.magnitude));
    const pays = isBanded(rows) || (productOf(matrix.shape) <= MOST_DENSE_WEIGHTS && holdsBands(operand, axis));
    if (!isInRange || !pays) return undefined;
    const order = x.shape.map((_, each) => (each === bins ? null : each === bands ? axis : kept.indexOf(each)));
    return permute(builder, builder.node({ kind: "filterbank", axis, rows }, operand), order);
  }

  return rebuild(graph, builder, (node, rebuilt) => {
    const { operation, operands } = node;
    // The permutes around a product mostly cancel, and must not hide its filterbank from what follows.
    if (operation.kind === "permute") return permute(builder, rebuilt(operands[0]), operation.order);
    return operation.kind === "remap" ? cepstrum(builder, node, rebuilt(operands[0])) : matrixProduct(node, rebuilt);
  });
}
