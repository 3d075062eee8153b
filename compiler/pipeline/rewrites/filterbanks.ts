/**
 * Turns a product with a banded matrix that depends on no input into a `filterbank`, which skips the zeros and runs in
 * the pass of the transform before it.
 */
import { LIMITS } from "../../descriptor/limits.ts";
import { productOf, range } from "../../math/number-theory.ts";
import { unbroadcast } from "../arrays/axes.ts";
import { permute } from "../arrays/permute.ts";
import type { GraphBuilder } from "../graph/builder.ts";
import { type ArrayGraph, type ArrayNode, nodesOf, rootsOf } from "../graph/nodes.ts";
import { rebuild } from "../graph/rebuild.ts";
import { constantsAmong } from "./tabulate.ts";
import { type Part, Parts } from "./tabulation/parts.ts";
import { Terms, valuesOf } from "./tabulation/terms.ts";

/** A matrix is banded if its rows, each from its first weight to its last, cover at most this share of it. */
const MOST_COVERED = 0.5;

/** The rows of a real matrix that spans just the axes `bands` and `bins`, if it is banded. */
function bandedRows(parts: Parts, matrix: Part, bands: number, bins: number): number[][] | undefined {
  const { term, shape } = parts.permute(matrix, [bands, bins]);
  const [bandCount, binCount] = shape;
  const values = valuesOf(parts.terms.expression([term]));
  const rows = range(bandCount).map((band) => range(binCount).map((bin) => values[2 * (band * binCount + bin)]));
  const isSet = (weight: number): boolean => weight !== 0;
  const covered = rows.reduce((total, row) => total + row.findLastIndex(isSet) + 1 - row.findIndex(isSet), 0);
  const isInRange = values.every((weight) => Math.abs(weight) <= LIMITS.magnitude);
  return isInRange && covered <= MOST_COVERED * bandCount * binCount ? rows : undefined;
}

/** The two factors of a sum of real products along one axis. */
function factorsOfSum({ operation, operands: [product], type }: ArrayNode) {
  if (operation.kind !== "reduce" || operation.name !== "sum" || operation.axes.length > 1) return undefined;
  const isProduct = product.operation.kind === "pointwise" && product.operation.name === "multiply";
  return isProduct && type === "real"
    ? { factors: product.operands.map(unbroadcast), bins: operation.axes[0] }
    : undefined;
}

export function findFilterbanks(graph: ArrayGraph, builder: GraphBuilder): ArrayGraph {
  const nodes = nodesOf(rootsOf(graph));
  if (!nodes.some(factorsOfSum)) return graph;
  const parts = new Parts(new Terms());
  const constants = constantsAmong(nodes, parts);
  // Each filterbank spells out its weights, so a long loop must not make one for every turn.
  let weightsLeft: number = LIMITS.filterbankWeights;

  return rebuild(graph, builder, (node, rebuilt) => {
    const sum = factorsOfSum(node);
    const x = sum?.factors.find((factor) => !constants.has(factor));
    const [matrix] = sum?.factors.flatMap((factor) => constants.get(factor) ?? []) ?? [];
    if (!sum || !x || !matrix) return undefined;
    const { bins } = sum;
    const [bands, ...others] = [...matrix.shape.keys()].filter((axis) => axis !== bins && matrix.shape[axis] > 1);
    const isMatrixProduct = others.length === 0 && x.shape[bands] === 1 && x.shape[bins] === matrix.shape[bins];
    if (!isMatrixProduct || productOf(matrix.shape) > weightsLeft) return undefined;

    weightsLeft -= productOf(matrix.shape);
    parts.terms.line = node.line;
    const rows = bandedRows(parts, matrix, bands, bins);
    if (!rows) return undefined;
    // The filterbank puts its bands where the bins were, but the sum has them along an axis of their own.
    const kept = [...x.shape.keys()].filter((axis) => axis !== bands);
    const axis = kept.indexOf(bins);
    const banded = builder.node({ kind: "filterbank", axis, rows }, permute(builder, rebuilt(x), kept));
    const order = x.shape.map((_, each) => (each === bins ? null : each === bands ? axis : kept.indexOf(each)));
    return permute(builder, banded, order);
  });
}
