/** A place in the graph where the planner has a choice of algorithms: a transform or a convolution. */
import type { Computation } from "../../../pipeline/computation.ts";
import type { ArrayNode } from "../../../pipeline/graph/nodes.ts";
import type { TileBudget } from "../../algorithms/cooley-tukey.ts";
import type { LoweredGraph, LoweredNode } from "./lowered-graph.ts";

export interface Choice {
  /** For people: the algorithm for each axis. */
  algorithms: string[];
  /** In copies of the data. */
  estimate: number;
  passCount: number;
  /** Whether its first and last passes keep each value in its tile, so that a neighbour can share them. */
  canSharePasses: boolean;
  lower(graph: LoweredGraph, operands: LoweredNode[]): LoweredNode;
}

export interface Site {
  /** The site stands for all nodes from just after its `operands` up to its `result`. */
  operands: readonly ArrayNode[];
  result: ArrayNode;
  /** Sites with one key have the same list of choices. They all take the same one, so that their passes meet. */
  key: string;
  choices(): Choice[];
}

/** What the whole graph tells of each node. */
export interface Surroundings {
  computation: Computation;
  budget: TileBudget;
  /** The one node that uses this one, unless several do or it is a result. */
  onlyUser(node: ArrayNode): ArrayNode | undefined;
  /** Whether it is computed once, from constants. */
  isConstant(node: ArrayNode): boolean;
  /** Whether the sign of a zero in it may reach a result. */
  showsSigns(node: ArrayNode): boolean;
  /** Whether a transform takes its axes from the outermost in, to meet its neighbour. */
  runsBackwards(node: ArrayNode): boolean;
  /** The nodes that earlier transforms do as their last steps, and no later one may do as its first. */
  taken: Set<ArrayNode>;
}
