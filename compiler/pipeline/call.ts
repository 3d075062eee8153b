/** Writes the descriptor for a source that is called with arrays and numbers, as `evaluate` and `fftgen run` call one. */
import type { Precision } from "../../runtime/program.ts";
import type { ValidPipeline } from "../descriptor/pipeline-schema.ts";
import { accuracyFields } from "../descriptor/schema.ts";
import { type ArrayGraph, type ArrayNode, isPeriodic, nodesOf, rootsOf } from "./graph/nodes.ts";
import { declare } from "./null-axes.ts";
import type { SourceError } from "./python/errors.ts";
import { frontEnd } from "./python/prepare.ts";

export interface SourceCall {
  source: string;
  arrays: ValidPipeline["inputs"];
  numbers: Record<string, number>;
  precision: Precision;
  /** Default in f64: full. */
  accuracy?: ValidPipeline["accuracy"];
  /** Default: the value of the last expression. */
  outputs?: string[];
}

export interface DescribedCall {
  descriptor: ValidPipeline;
  graph: ArrayGraph;
  /** Whether the outputs are the items of a tuple. */
  isTuple: boolean;
}

/**
 * The numbers that make a phase from indices, with no array among its operands. Such a phase grows large, so it needs
 * the doubles in which constants are computed.
 */
function phaseNumbersOf(graph: ArrayGraph, numbers: SourceCall["numbers"]): string[] {
  const fromArrays = new Set<ArrayNode>();
  const phases: ArrayNode[] = [];
  for (const node of nodesOf(rootsOf(graph))) {
    const { operation, operands, shape } = node;
    const isArray = operation.kind === "input" && !Object.hasOwn(numbers, operation.name);
    if (isArray || operands.some((operand) => fromArrays.has(operand))) fromArrays.add(node);
    if (isPeriodic(node) && !fromArrays.has(node) && shape.some((size) => size !== 1)) phases.push(node);
  }
  return nodesOf(phases).flatMap(({ operation }) => (operation.kind === "input" ? operation.name : []));
}

const pick = <Value>(named: Record<string, Value>, isWanted: (name: string) => boolean): Record<string, Value> =>
  Object.fromEntries(Object.entries(named).filter(([name]) => isWanted(name)));

/**
 * Each number becomes an input of shape [], unless `known` names it or the source needs it when it is compiled. Then it
 * is written into the source. Needs `await preparePipelines()`.
 */
export function describeCall(call: SourceCall, known: readonly string[] = []): DescribedCall {
  const { source, arrays, numbers, precision, accuracy, outputs } = call;
  const { lowerSource, asNamedOutputs, withNumbers } = frontEnd();
  const written = pick(numbers, (name) => known.includes(name));
  const passed = Object.keys(numbers).filter((name) => !known.includes(name));
  const inputs = { ...arrays, ...Object.fromEntries(passed.map((name) => [name, { shape: [], complex: false }])) };
  let graph: ArrayGraph;
  try {
    ({ graph } = lowerSource(source, declare(inputs), outputs ?? "last expression", written));
  } catch (error) {
    const { line, lateInputs = [] } = error as SourceError;
    if (line === undefined || passed.length === 0) throw error;
    // A refusal that names none may still come from a number's being a float, as in `mask & flag`.
    const blamed = passed.filter((name) => lateInputs.includes(name));
    return describeCall(call, [...known, ...(blamed.length > 0 ? blamed : passed)]);
  }
  const inPhases = phaseNumbersOf(graph, numbers);
  if (inPhases.length > 0) return describeCall(call, [...known, ...inPhases]);

  const names = Object.keys(graph.outputs);
  const isTuple = !outputs && names[0] !== "result";
  const text = withNumbers(outputs ? source : asNamedOutputs(source, names, isTuple), written);
  const layouts = Object.fromEntries(names.map((name) => [name, {}]));
  const fields = { inputs, source: text, outputs: layouts, precision, ...accuracyFields(precision, accuracy) };
  return { descriptor: { op: "pipeline", ...fields }, graph, isTuple };
}
