/** A convolution or correlation with its shifts. */
import type { Problem } from "../../descriptor/problem.ts";
import { roll } from "../arrays/axes.ts";
import { convolve, correlationKernel, EDGE_OF_BORDER } from "../arrays/signals.ts";
import type { GraphBuilder } from "../graph/builder.ts";
import type { ArrayNode } from "../graph/nodes.ts";
import type { OpResult } from "./around.ts";
import { streamedConvolution } from "./convolution-stream.ts";

type ConvolutionTask = Extract<Problem["task"], { kind: "convolution" }>;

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

export function applyConvolution(
  builder: GraphBuilder,
  x: ArrayNode,
  task: ConvolutionTask,
  problem: Problem,
): OpResult {
  const axes = task.axes.map(({ axis }) => axis);
  const type = problem.input.complex ? "complex" : "real";
  const kernel = task.kernelShape && builder.node({ kind: "input", name: "kernel", shape: task.kernelShape, type });
  const taps = kernel && task.correlate ? correlationKernel(builder, kernel, axes) : kernel;
  if (task.mode !== "stream" || !taps) return { kernel, result: convolved(builder, x, taps, task, problem) };
  return { kernel, ...streamedConvolution(builder, x, taps, axes[0], problem.precision) };
}
