/** A plain op as a small graph. */
import type { Problem } from "../../descriptor/problem.ts";
import { packedStrides } from "../../math/sizes.ts";
import { roll } from "../arrays/axes.ts";
import { pointwise } from "../arrays/pointwise.ts";
import { convolve, correlationKernel, EDGE_OF_BORDER, istft, stft } from "../arrays/signals.ts";
import type { Computation, NamedArray } from "../computation.ts";
import { entriesOf } from "../entries.ts";
import { GraphBuilder } from "../graph/builder.ts";
import type { ArrayNode, PointwiseFunction } from "../graph/nodes.ts";
import { streamedConvolution } from "./convolution-stream.ts";
import { HISTORY, type Streamed } from "./history.ts";
import { streamedShortTime } from "./short-time-stream.ts";
import { transformed } from "./transform.ts";

type ConvolutionTask = Extract<Problem["task"], { kind: "convolution" }>;

const VALUE_FUNCTIONS: Record<Exclude<Problem["value"], "complex">, PointwiseFunction> = {
  magnitude: "abs",
  power: "squaredAbs",
  db: "decibels",
  phase: "angle",
};

const packed = (name: string, role: NamedArray["role"], { shape, type }: ArrayNode): NamedArray => ({
  name,
  role,
  shape: [...shape],
  strides: packedStrides(shape),
  offset: 0,
  complex: type === "complex",
  planar: false,
  pairs: false,
});

function convolved(
  builder: GraphBuilder,
  x: ArrayNode,
  kernel: ArrayNode | undefined,
  task: ConvolutionTask,
  problem: Problem,
): ArrayNode {
  const { input, output, hooks } = problem;
  const shifted = (y: ArrayNode, direction: number): ArrayNode =>
    task.axes.reduce((z, { axis }) => roll(builder, z, axis, direction * ((z.shape[axis] as number) >> 1)), y);
  const axes = task.axes.map(({ axis, start }) => ({ axis, start, size: output.shape[axis] }));
  const edge = EDGE_OF_BORDER[task.border];
  const signal = input.shift ? shifted(x, -1) : x;
  // Along an axis with one tap, to convolve is to broadcast. A `product` hook is promised its spectrum all the same.
  const withSeveralTaps = axes.filter(({ axis }) => kernel?.shape[axis] !== 1);
  const result =
    kernel && !hooks.product
      ? convolve(builder, signal, kernel, withSeveralTaps, edge)
      : builder.node({ kind: "convolve", axes, edge, hooked: true }, signal, ...(kernel ? [kernel] : []));
  return output.shift ? shifted(result, 1) : result;
}

/** `output.value` and the filterbank. Powers add up and levels do not, so decibels are taken of the bands. */
function valued(builder: GraphBuilder, result: ArrayNode, { value, filterbank }: Problem): ArrayNode {
  if (value === "complex") return result;
  if (!filterbank) return builder.node({ kind: "pointwise", name: VALUE_FUNCTIONS[value] }, result);
  const bins = builder.node({ kind: "pointwise", name: VALUE_FUNCTIONS[value === "db" ? "power" : value] }, result);
  const bands = builder.node({ kind: "filterbank", ...filterbank }, bins);
  return value === "db"
    ? builder.node({ kind: "pointwise", name: "decibels" }, pointwise(builder, "sqrt", bands))
    : bands;
}

export function computationOfOp(problem: Problem): Computation {
  const { descriptor, task, precision, inPlace, hooks, parameters, scale } = problem;
  const [{ shift: _in, ...input }, { shift: _out, ...output }] = [problem.input, problem.output];
  const builder = new GraphBuilder();
  const type = input.complex ? "complex" : "real";
  const arrays: Computation["arrays"] = {
    input: { ...input, name: "input", role: "input", ...(!problem.readsInput && { generated: true }) },
    output: { ...output, name: "output", role: "output" },
  };
  const nextState: Record<string, ArrayNode> = {};
  const hooked = (name: "load" | "store", x: ArrayNode): ArrayNode =>
    hooks[name] ? builder.node({ kind: "hook", name }, x) : x;

  function keepingHistory({ result, history }: Streamed): ArrayNode {
    if (history) {
      arrays.state = { ...packed(HISTORY, "state", history.earlier), ring: history.ring };
      nextState[HISTORY] = history.latest;
    }
    return result;
  }

  function resultOf(x: ArrayNode): ArrayNode {
    if (task.kind === "shortTime" && task.stream)
      return keepingHistory(streamedShortTime(builder, x, task, output.shape[task.axis], scale));
    if (task.kind === "shortTime")
      return (task.inverse ? istft : stft)(builder, x, task, output.shape[task.axis], scale);
    if (task.kind !== "convolution") return transformed(builder, x, task, problem);
    const axes = task.axes.map(({ axis }) => axis);
    const given = task.kernelShape && builder.node({ kind: "input", name: "kernel", shape: task.kernelShape, type });
    if (given) arrays.kernel = packed("kernel", "constant", given);
    const kernel = given && task.correlate ? correlationKernel(builder, given, axes) : given;
    if (task.mode !== "stream" || !kernel) return convolved(builder, x, kernel, task, problem);
    return keepingHistory(streamedConvolution(builder, x, kernel, axes[0], precision));
  }

  const x = hooked("load", builder.node({ kind: "input", name: "input", shape: input.shape, type }));
  const outputs = { output: hooked("store", valued(builder, resultOf(x), problem)) };
  const graph = { outputs, nextState };
  return {
    descriptor,
    precision,
    arrays,
    graph,
    builder,
    inPlace,
    op: problem,
    parameters,
    entries: entriesOf({ graph, arrays }, problem.entryRank),
  };
}
