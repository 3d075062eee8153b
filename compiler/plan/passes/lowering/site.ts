/** A place in the graph where the planner has a choice of algorithms: a transform or a convolution. */
import type { Computation } from "../../../pipeline/computation.ts";
import type { ArrayNode } from "../../../pipeline/graph/nodes.ts";
import type { TileBudget } from "../../budget.ts";
import type { LoweredGraph, LoweredNode } from "./lowered-graph.ts";

export interface Choice {
  /** For people: the algorithm for each axis. */
  algorithms: string[];
  /** A rough time, in units of the time to copy the data once. */
  estimate: number;
  passCount: number;
  /** Choices that differ in this are too unlike for the rough estimate to rank, as with a convolution's sizes of block. */
  approach?: string;
  /** Whether its first and last passes keep each value in its tile, so that a neighbour can share them. */
  canSharePasses: boolean;
  lower(graph: LoweredGraph, operands: LoweredNode[]): LoweredNode;
}

export interface Site {
  /** The site stands for all nodes from just after its `operands` up to its `result`. */
  operands: readonly ArrayNode[];
  result: ArrayNode;
  /** Sites with one key have the same list of choices. They all take the same one, so that they can share passes. */
  key: string;
  choices(): Choice[];
}

/** Facts about a node that depend on the rest of the graph. */
export interface Surroundings {
  computation: Computation;
  budget: TileBudget;
  /** The one node that uses this one, unless several do or it is a result. */
  onlyUser(node: ArrayNode): ArrayNode | undefined;
  /** Whether it is computed once, from constants. */
  isConstant(node: ArrayNode): boolean;
  /** Whether the sign of a zero in it may reach a result. */
  showsSigns(node: ArrayNode): boolean;
  /** Whether a transform takes its axes from the outermost in, so that it can share a pass with its neighbour. */
  runsBackwards(node: ArrayNode): boolean;
  /** The nodes that are already in some transform's epilogue, so that no prologue may take them too. */
  absorbed: Set<ArrayNode>;
}
