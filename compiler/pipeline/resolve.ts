/** From a pipeline's descriptor to what the planner solves: the source lowered, and every rule checked. */
import type { Precision, Size } from "../../runtime/program.ts";
import { BUFFER_FIELDS, layOut } from "../descriptor/layout/arrays.ts";
import { type CheckedArray, parameterRanges } from "../descriptor/layout/parameters.ts";
import { parsePipeline } from "../descriptor/parse-pipeline.ts";
import type { ValidPipeline } from "../descriptor/pipeline-schema.ts";
import { refuse, showList } from "../descriptor/refuse.ts";
import type { Layout } from "../descriptor/schema.ts";
import { packedStrides } from "../math/sizes.ts";
import { type Computation, constantNodes, type NamedArray } from "./computation.ts";
import { entriesOf, splitByEntries } from "./entries.ts";
import { type ArrayGraph, nodesOf, rootsOf } from "./graph/nodes.ts";
import { declare, isLeadingNullABatch } from "./null-axes.ts";
import { frontEnd } from "./python/prepare.ts";
import { rewritten } from "./rewrites/index.ts";
import { takeTurns } from "./rewrites/take-turns.ts";

type GivenInput = ValidPipeline["inputs"][string];

const roleOf = ({ constant, state }: GivenInput): NamedArray["role"] =>
  constant ? "constant" : state ? "state" : "input";

function checkInput(name: string, input: GivenInput): void {
  const field = `inputs.${name}`;
  const { shape, constant, state } = input;
  if (constant && state) refuse(field, "is both `constant` and `state`. Keep one.");
  if (shape.includes(null) && roleOf(input) !== "input") {
    refuse(`${field}.shape`, `is ${showList(shape)}, but \`${roleOf(input)}\` needs a fixed shape. Give every size.`);
  }
  if (shape.slice(1).filter((size) => size === null).length > 2) {
    refuse(`${field}.shape`, `is ${showList(shape)}, but only a leading batch and two other axes may be null.`);
  }
  const laidOut = state && [...BUFFER_FIELDS, "texture" as const].find((key) => input[key]);
  if (laidOut) refuse(`${field}.${laidOut}`, "does not apply to state, which the plan keeps to itself. Remove it.");
}

function lowerWithNulls({ inputs, source, outputs }: ValidPipeline) {
  const lowerWith = (hasBatch: boolean) => {
    const declared = declare(inputs, hasBatch);
    return { declared, ...frontEnd().lowerSource(source, declared, Object.keys(outputs)) };
  };
  const batched = lowerWith(true);
  return isLeadingNullABatch(inputs, batched.graph) ? batched : lowerWith(false);
}

const fieldOf = ({ role, name }: Pick<NamedArray, "role" | "name">): string =>
  `${role === "output" ? "outputs" : "inputs"}.${name}`;

function namedArray(
  identity: Pick<NamedArray, "role" | "name" | "integer">,
  layout: Layout,
  type: { shape: Size[]; complex: boolean },
  precision: Precision,
): NamedArray {
  const field = fieldOf(identity);
  const side = identity.role === "output" ? "output" : "input";
  const floatsOnly = identity.integer && (["pairs", "texture"] as const).find((key) => layout[key]);
  if (floatsOnly) {
    refuse(`${field}.${floatsOnly}`, "holds floats, but this output is of integers. Multiply it by 1.0 in `source`.");
  }
  if (layout.texture && type.shape.length === 0) {
    refuse(`${field}.texture`, `needs an array with an axis, but the ${side} is one number. Remove it.`);
  }
  const realFix = side === "input" ? "leave out `complex`" : "store its `abs` or its `real`";
  const typed: Layout = identity.integer ? { ...layout, type: layout.type ?? "i32" } : layout;
  return { ...identity, ...layOut({ field, side, layout: typed, precision, realFix }, type) };
}

function withIds(arrays: NamedArray[]): Computation["arrays"] {
  const counts = { input: 0, constant: 0, state: 0, output: 0 };
  return Object.fromEntries(arrays.map((array) => [`${array.role}${counts[array.role]++}`, array]));
}

/** What 32-bit indices must reach: each array and each value inside the source, or one entry of those that are cut. */
function checkedArrays({ arrays, graph, entries }: Pick<Computation, "arrays" | "graph" | "entries">): CheckedArray[] {
  const given = Object.entries(arrays).map(([id, array]): CheckedArray => {
    const [field, entryRank] = [fieldOf(array), entries.arrays.includes(id) ? entries.shape.length : 0];
    if (array.role !== "output") return { ...array, entryRank, field: `${field}.shape`, title: "an input" };
    return { ...array, entryRank, field, title: "an output", stridesField: `${field}.strides` };
  });
  const nodes = nodesOf(rootsOf(graph));
  const constants = constantNodes(nodes, { arrays });
  const { perEntry } = splitByEntries(nodes, rootsOf(graph), entries.shape, (node) => constants.has(node));
  const inner = nodes.map((node) => ({
    shape: [...node.shape],
    complex: node.type === "complex",
    entryRank: perEntry.has(node) ? entries.shape.length : 0,
  }));
  const distinct = [...new Map(inner.map((each) => [JSON.stringify(each), each])).values()];
  return [
    ...given,
    ...distinct.map((each) => ({ ...each, strides: packedStrides(each.shape), field: "source", title: "an array" })),
  ];
}

export interface ResolvedPipeline extends Computation {
  /** Before any rewrite, which makes it the one to judge results by. */
  graphAsWritten: ArrayGraph;
}

/** Needs `await preparePipelines()`. Throws a `DescriptorError` or a `LimitError` that names the field and the fix. */
export function resolvePipeline(given: unknown): ResolvedPipeline {
  const descriptor = parsePipeline(given);
  const { inputs, outputs, precision = "f32" } = descriptor;
  for (const [name, input] of Object.entries(inputs)) checkInput(name, input);
  const { declared, graph: graphAsWritten, builder, least, most } = lowerWithNulls(descriptor);
  const read = Object.entries(inputs).map(([name, input]) => {
    const { shape, complex } = declared[name];
    return namedArray({ name, role: roleOf(input) }, input, { shape, complex }, precision);
  });
  const written = Object.entries(outputs).map(([name, layout]) => {
    const { shape, type } = graphAsWritten.outputs[name];
    const identity = { name, role: "output" as const, ...(type === "integer" && { integer: true }) };
    return namedArray(identity, layout, { shape: [...shape], complex: type === "complex" }, precision);
  });
  const arrays = withIds([...read, ...written]);
  const graph = rewritten(graphAsWritten, builder);
  // The channels of a pixel stay in one entry, so that they can be stored as one word.
  const entryAxes = written.map(({ shape, type }) => shape.length - Number(type !== undefined && shape.length > 1));
  const entries = entriesOf({ graph, arrays }, Math.min(...entryAxes));
  const ranges = Object.entries(parameterRanges(checkedArrays({ arrays, graph, entries }), least));
  const parameters = Object.fromEntries(ranges.map(([name, [low, high]]) => [name, [low, Math.min(high, most)]]));
  return {
    descriptor,
    precision,
    arrays,
    graph,
    graphAsWritten,
    builder,
    inPlace: false,
    parameters,
    entries,
    takeTurns,
  };
}
