/** `stft` and `istft` as streams: the same operations, on the history followed by the block. */
import type { Size } from "../../../runtime/program.ts";
import { historyLengthOf } from "../../descriptor/ops/short-time-stream.ts";
import type { Framing } from "../../descriptor/problem.ts";
import { concatenate } from "../arrays/assemble.ts";
import { flip } from "../arrays/axes.ts";
import { overlapAdd, stft, synthesisFrames } from "../arrays/signals.ts";
import type { GraphBuilder } from "../graph/builder.ts";
import type { ArrayNode } from "../graph/nodes.ts";
import { historyOf, type Streamed } from "./history.ts";

/** `count` is the size of the result's time axis. */
export function streamedShortTime(
  builder: GraphBuilder,
  x: ArrayNode,
  framing: Framing,
  count: Size,
  scale: number,
): Streamed {
  const { axis, hop, inverse } = framing;
  const length = historyLengthOf(framing);
  const block = inverse ? synthesisFrames(builder, x, framing, scale) : x;
  const history = historyOf(builder, block, axis, length);
  const joined = history ? concatenate(builder, [flip(builder, history.earlier, axis), block], axis) : block;
  const result = inverse
    ? overlapAdd(builder, joined, { ...framing, padding: length * hop }, count)
    : stft(builder, joined, { ...framing, padding: 0 }, count, scale);
  return { result, history };
}
