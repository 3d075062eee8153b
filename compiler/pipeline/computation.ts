/** What the planner solves: a graph, and where its inputs and outputs lie. Plain ops and pipelines both resolve to one. */
import type { Precision, Program, Size } from "../../runtime/program.ts";
import type { Problem, UserArray } from "../descriptor/problem.ts";
import { minus } from "../math/sizes.ts";
import type { GraphBuilder } from "./graph/builder.ts";
import type { ArrayGraph, ArrayNode } from "./graph/nodes.ts";
import type { takeTurns } from "./rewrites/take-turns.ts";

export interface NamedArray extends Omit<UserArray, "shift"> {
  /** The user's name for it, as the graph has it. An output may have the name of an input. */
  name: string;
  /** A constant is given once. State is packed, and the plan's own. */
  role: "input" | "constant" | "state" | "output";
  /** Whether the source computes an output as exact integers. Its `type` is then i32 by default. */
  integer?: boolean;
  /** Whether the `load` hook makes up an input, so that nothing is read. */
  generated?: boolean;
  /** Makes state a stream's history. */
  ring?: Ring;
}

/**
 * A history has its newest position first along `axis`. Its `nextState` is only what a run adds in front, and as many
 * of the oldest positions drop out. It is stored in a ring, so that the others stay where they are.
 */
export interface Ring {
  axis: number;
  added: Size;
  /** Enough for the history and all that a run adds, so that a run never writes a position that it reads. */
  capacity: number;
}

/** The parts that the runtime may cut a job into. */
export interface Entries {
  /** The sizes of the leading axes that number them. */
  shape: Size[];
  /** The ids of the arrays that have a part for each. */
  arrays: string[];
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
  /** The plain op that it was lowered from, which has the text of its hooks. */
  op?: Problem;
  parameters: Program["parameters"];
  entries: Entries;
  /** A rewrite that pays on some devices, so the planner prices both graphs. A lone transform has no use for it. */
  takeTurns?: typeof takeTurns;
}

export const ringOf = ({ arrays }: Computation): Ring | undefined => arrays.state?.ring;

/** A run moves the cursor back by what it adds, which modulo the capacity is this far forward. */
export const ringStepOf = ({ capacity, added }: Ring): Size => minus(capacity, added);

function idOf({ arrays }: Pick<Computation, "arrays">, name: string, isOutput: boolean): string {
  const id = Object.keys(arrays).find(
    (each) => arrays[each].name === name && (arrays[each].role === "output") === isOutput,
  );
  if (id === undefined) throw new Error(`fftgen has a bug: no array is called ${name}`);
  return id;
}

export const idOfInput = (computation: Pick<Computation, "arrays">, name: string): string =>
  idOf(computation, name, false);
export const idOfOutput = (computation: Pick<Computation, "arrays">, name: string): string =>
  idOf(computation, name, true);

/** Of `nodes`, which has operands first, those whose size and values are the same in every run. */
export function constantNodes<Node extends ArrayNode<{ kind: string; name?: string }>>(
  nodes: Node[],
  computation: Pick<Computation, "arrays">,
): Set<Node> {
  const constants = new Set<ArrayNode<unknown>>();
  const varies = ({ kind, name = "" }: Node["operation"]): boolean =>
    kind === "size" || (kind === "input" && computation.arrays[idOfInput(computation, name)].role !== "constant");
  for (const node of nodes) {
    const hasFixedShape = node.shape.every((size) => typeof size === "number");
    if (hasFixedShape && !varies(node.operation) && node.operands.every((operand) => constants.has(operand)))
      constants.add(node);
  }
  return constants as Set<Node>;
}
