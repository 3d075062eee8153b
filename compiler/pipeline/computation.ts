/** What the planner solves: a graph, and where its inputs and outputs lie. Plain ops and pipelines both resolve to one. */
import type { Precision, Program } from "../../runtime/program.ts";
import type { Problem, UserArray } from "../descriptor/problem.ts";
import type { GraphBuilder } from "./graph/builder.ts";
import type { ArrayGraph } from "./graph/nodes.ts";

export interface NamedArray extends Omit<UserArray, "shift"> {
  /** The user's name for it, as the graph has it. An output may have the name of an input. */
  name: string;
  /** A constant is given once. State is packed, and the plan's own. */
  role: "input" | "constant" | "state" | "output";
  /** Whether an output holds i32, whatever the precision. */
  integer?: boolean;
  /** Whether the `load` hook makes up an input, so that nothing is read. */
  generated?: boolean;
}

export interface Computation {
  /** The validated descriptor, as the user gave it. */
  descriptor: Record<string, unknown>;
  precision: Precision;
  /**
   * By the id that programs and shaders know each by, so that no user's text goes into either: `input`, `output`,
   * `kernel` and `state` for a plain op, and for a pipeline the role with a number, as in `input0` and `constant1`.
   */
  arrays: Record<string, NamedArray>;
  graph: ArrayGraph;
  builder: GraphBuilder;
  /** Whether the arrays `input` and `output` share one buffer. */
  inPlace: boolean;
  hooks: Problem["hooks"];
  parameters: Program["parameters"];
  /** The most leading axes that may number the entries. The planner takes fewer where the graph mixes them. */
  mostEntryAxes: number;
}
