/** What a stream keeps of its earlier blocks. */
import type { Size } from "../../../runtime/program.ts";
import { slice } from "../arrays/axes.ts";
import type { Ring } from "../computation.ts";
import type { GraphBuilder } from "../graph/builder.ts";
import type { ArrayNode } from "../graph/nodes.ts";

const HISTORY = "history";

export interface History {
  name: string;
  /** The state, newest first. */
  earlier: ArrayNode;
  /** What this run adds to it, newest first. */
  latest: ArrayNode;
  ring: Ring;
}

/** The result for one block. A stream whose blocks are independent has no history. */
export interface Streamed {
  result: ArrayNode;
  history?: History;
}

/** The `length` positions that came before `block` along an axis. */
export function historyOf(builder: GraphBuilder, block: ArrayNode, axis: number, length: number): History | undefined {
  if (length === 0) return undefined;
  const { shape, type } = block;
  const size = shape[axis];
  const mostAdded = typeof size === "number" ? Math.min(size, length) : length;
  const added: Size = typeof size === "number" ? mostAdded : ["min", size, length];
  return {
    name: HISTORY,
    earlier: builder.node({ kind: "input", name: HISTORY, shape: shape.with(axis, length), type }),
    latest: slice(builder, block, axis, { start: -1, step: -1, count: added }),
    ring: { axis, added, capacity: length + mostAdded },
  };
}
