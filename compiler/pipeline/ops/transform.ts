/** An FFT, DCT or DST with its windows, padding and shifts. */
import { resolveWith } from "../../descriptor/ops/resolve-with.ts";
import { resolveTransform } from "../../descriptor/ops/transform.ts";
import type { Problem, TransformedAxis } from "../../descriptor/problem.ts";
import type { ValidDescriptor } from "../../descriptor/schema.ts";
import { resize, roll } from "../arrays/axes.ts";
import { transform, windowed } from "../arrays/transform.ts";
import type { Computation } from "../computation.ts";
import type { GraphBuilder } from "../graph/builder.ts";
import type { ArrayNode } from "../graph/nodes.ts";
import { computationAround } from "./around.ts";

type TransformTask = Extract<Problem["task"], { axes: TransformedAxis[] }>;

export function transformed(
  builder: GraphBuilder,
  x: ArrayNode,
  task: TransformTask,
  { input, output, scale }: Problem,
): ArrayNode {
  // The halved axis of a real transform is never shifted.
  const shiftable = task.kind === "real" ? task.axes.slice(0, -1) : task.axes;
  /** A shifted axis has its DC in the middle, so it is padded or cropped at both ends. */
  function unshifted(y: ArrayNode, { axis, length }: TransformedAxis): ArrayNode {
    const middle = length >> 1;
    return roll(builder, resize(builder, y, axis, length, middle - ((y.shape[axis] as number) >> 1)), axis, -middle);
  }

  const weighted = task.axes.reduce((y, { axis, window }) => (window ? windowed(builder, y, axis, window) : y), x);
  const result = transform(builder, input.shift ? shiftable.reduce(unshifted, weighted) : weighted, {
    axes: task.axes.map(({ axis }) => axis),
    lengths: task.axes.map(({ length }) => length),
    scale,
    ...(task.kind === "trigonometric"
      ? { family: task.family, inverse: false, type: task.type, orthogonal: task.orthogonal }
      : { family: task.kind, inverse: task.inverse }),
  });
  return output.shift ? shiftable.reduce((y, { axis, length }) => roll(builder, y, axis, length >> 1), result) : result;
}

/** As `computationOf`, for these ops alone. It imports nothing of the others, which `plan()` loads on demand. */
export function computationOfTransform(descriptor: ValidDescriptor): Computation {
  const problem = resolveWith(resolveTransform, descriptor);
  const task = problem.task as TransformTask;
  return computationAround(problem, (builder, x) => ({ result: transformed(builder, x, task, problem) }));
}
