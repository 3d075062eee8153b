/** Gives the null axes of a pipeline's inputs the names that `bind` knows them by. */
import type { FreeSize, Size } from "../../runtime/program.ts";
import { namesOfNullAxes } from "../descriptor/ops/resolved-op.ts";
import type { ValidPipeline } from "../descriptor/pipeline-schema.ts";
import { dependsOn } from "../math/sizes.ts";
import { factorsOf } from "./arrays/unknown-sizes.ts";
import { type ArrayGraph, nodesOf, rootsOf } from "./graph/nodes.ts";
import type { DeclaredInput } from "./python/lower.ts";

/** Without `hasBatch`, a leading null is like any other. */
export function declare(inputs: ValidPipeline["inputs"], hasBatch = true): Record<string, DeclaredInput> {
  /** Counted from the end, as broadcasting aligns axes. */
  const nullAxesOf = (shape: (number | null)[]): number[] =>
    shape.flatMap((size, axis) => (size === null && (axis > 0 || !hasBatch) ? [axis - shape.length] : []));
  const nullAxes = Object.values(inputs).map(({ shape }) => nullAxesOf(shape));
  const imageAxes = nullAxes.find((axes) => axes.length > 1) ?? [];
  const declared = Object.entries(inputs).map(([name, { shape, complex = false, state = false }], place) => {
    const own = nullAxes[place];
    // A row or a column that lines up with an image has that image's width or height.
    const axes = own.length === 1 && imageAxes.includes(own[0]) ? imageAxes : own;
    const nameOf = (fromEnd: number): FreeSize =>
      own.includes(fromEnd) ? namesOfNullAxes(axes.length)[axes.indexOf(fromEnd)] : "batch";
    return [name, { shape: shape.map((size, axis) => size ?? nameOf(axis - shape.length)), complex, state }];
  });
  return Object.fromEntries(declared);
}

/** Whether the source cuts the leading null axis into frames, or adds frames up along it. */
function framesTheBatch(graph: ArrayGraph): boolean {
  const countsFrames = (size: Size): boolean =>
    factorsOf([size]).unknown.some((factor) => factor !== "batch" && dependsOn(factor, "batch"));
  return nodesOf(rootsOf(graph)).some(({ operation, operands }) => {
    if (operation.kind === "overlapAdd") return dependsOn(operands[0].shape[operation.axis], "batch");
    // The blocks of a long argmax are no frames: only they repeat the edge.
    if (operation.kind !== "remap" || operation.digits.length === 1 || operation.edge === "edge") return false;
    return operation.digits.some(({ size }) => countsFrames(size));
  });
}

export const convolvesAlong = (graph: ArrayGraph, name: FreeSize): boolean =>
  nodesOf(rootsOf(graph)).some(
    ({ operation }) => operation.kind === "convolve" && operation.axes.some(({ size }) => dependsOn(size, name)),
  );

/** Whether the leading null is a batch, given the graph that the source makes if it is taken as one. */
export function isLeadingNullABatch(inputs: ValidPipeline["inputs"], graph: ArrayGraph): boolean {
  const shapes = Object.values(inputs).map(({ shape }) => shape);
  const hasNamesToSpare = shapes.every((shape) => shape.filter((size) => size === null).length <= 2);
  if (hasNamesToSpare && convolvesAlong(graph, "batch")) return false;
  // As in `stft`, it is the time axis if it is used as one, and if no other axis is.
  return shapes.some((shape) => shape.includes(null, 1)) || !framesTheBatch(graph);
}
