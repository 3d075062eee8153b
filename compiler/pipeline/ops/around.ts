/** What surrounds every plain op in its graph: the arrays, the hooks and the output's value. */
import type { Problem } from "../../descriptor/problem.ts";
import { packedStrides } from "../../math/sizes.ts";
import { pointwise } from "../arrays/pointwise.ts";
import type { Computation, NamedArray } from "../computation.ts";
import { entriesOf } from "../entries.ts";
import { GraphBuilder } from "../graph/builder.ts";
import type { ArrayNode, PointwiseFunction } from "../graph/nodes.ts";
import type { Streamed } from "./history.ts";

export interface OpResult extends Streamed {
  /** The input called `kernel`, if the op has one. */
  kernel?: ArrayNode;
}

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

/** `applyOp` adds the op's own nodes, from its input `x` on. */
export function computationAround(
  problem: Problem,
  applyOp: (builder: GraphBuilder, x: ArrayNode) => OpResult,
): Computation {
  const { descriptor, precision, inPlace, hooks, parameters } = problem;
  const [{ shift: _in, ...input }, { shift: _out, ...output }] = [problem.input, problem.output];
  const builder = new GraphBuilder();
  const type = input.complex ? "complex" : "real";
  const hooked = (name: "load" | "store", x: ArrayNode): ArrayNode =>
    hooks[name] ? builder.node({ kind: "hook", name }, x) : x;

  const x = hooked("load", builder.node({ kind: "input", name: "input", shape: input.shape, type }));
  const { result, kernel, history } = applyOp(builder, x);
  const outputs = { output: hooked("store", valued(builder, result, problem)) };
  const graph = { outputs, nextState: history ? { [history.name]: history.latest } : {} };
  const arrays: Computation["arrays"] = {
    input: { ...input, name: "input", role: "input", ...(!problem.readsInput && { generated: true }) },
    output: { ...output, name: "output", role: "output" },
    ...(kernel && { kernel: packed("kernel", "constant", kernel) }),
    ...(history && { state: { ...packed(history.name, "state", history.earlier), ring: history.ring } }),
  };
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
