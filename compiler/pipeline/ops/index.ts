/** Any plain op as a small graph. */
import type { Problem } from "../../descriptor/problem.ts";
import { istft, stft } from "../arrays/signals.ts";
import type { Computation } from "../computation.ts";
import type { GraphBuilder } from "../graph/builder.ts";
import type { ArrayNode } from "../graph/nodes.ts";
import { takeTurns } from "../rewrites/take-turns.ts";
import { computationAround, type OpResult } from "./around.ts";
import { applyConvolution } from "./convolution.ts";
import { streamedShortTime } from "./short-time-stream.ts";
import { transformed } from "./transform.ts";

function applyOp(builder: GraphBuilder, x: ArrayNode, problem: Problem): OpResult {
  const { task, output, scale } = problem;
  if (task.kind === "convolution") return applyConvolution(builder, x, task, problem);
  if (task.kind !== "shortTime") return { result: transformed(builder, x, task, problem) };
  const size = output.shape[task.axis];
  if (task.stream) return streamedShortTime(builder, x, task, size, scale);
  return { result: (task.inverse ? istft : stft)(builder, x, task, size, scale) };
}

export const computationOfOp = (problem: Problem): Computation => ({
  ...computationAround(problem, (builder, x) => applyOp(builder, x, problem)),
  takeTurns,
});
