/** A butterfly on whole complex values: its function, and its operation counts. */
import { type Arithmetic, countStatements } from "../ir/counts.ts";
import { Graph, isNode, isZero, type Node, type Real, real, scale, type Variable } from "../ir/graph.ts";
import type { FunctionDefinition } from "../ir/kernel.ts";
import { Scheduler } from "../ir/scheduler.ts";
import { arrayOf } from "../ir/types.ts";
import { range } from "../math/number-theory.ts";
import { type Algebra, dft } from "./dft.ts";

/** A DFT is linear, so the graph's real arithmetic serves for complex nodes too. */
export const vectorAlgebra = (graph: Graph): Algebra<Real> => ({
  add: (a, b) => graph.add(a, b),
  times: scale,
  timesI: (value) =>
    isZero(value) ? value : scale(real(graph.call("fft_times_i", graph.node({ ...value, factor: 1 }))), value.factor),
});

/** How often each node that the result needs is used. */
function countUses(result: Node): Map<Node, number> {
  const uses = new Map([[result, 1]]);
  // A map's iterator also visits what is added on the way.
  for (const node of uses.keys())
    for (const operand of node.operands.filter(isNode)) uses.set(operand, (uses.get(operand) ?? 0) + 1);
  return uses;
}

/** The function that returns an array of complex values. */
export function functionOf(graph: Graph, name: string, variables: Variable[], values: Real[]): FunctionDefinition {
  const result = graph.construct(
    arrayOf("complex", values.length),
    values.map((value) => graph.node(value)),
  );
  const uses = countUses(result);
  const code = new Scheduler((node) => uses.get(node) === 1);
  code.return(result);
  const parameters = variables.map(({ op, type }) => ({ name: op.name, type }));
  return { name, parameters, result: result.type, body: code.statements };
}

function derive(radix: number): FunctionDefinition {
  const graph = new Graph();
  const x = graph.variable("x", arrayOf("complex", radix));
  const legs = range(radix).map((leg) => real(graph.part(x, leg)));
  return functionOf(graph, `fft_dft${radix}`, [x], dft(vectorAlgebra(graph), legs));
}

const butterflies = new Map<number, { definition: FunctionDefinition; arithmetic: Arithmetic }>();

function butterflyOf(radix: number): { definition: FunctionDefinition; arithmetic: Arithmetic } {
  let butterfly = butterflies.get(radix);
  if (!butterfly) {
    const definition = derive(radix);
    const { adds, multiplies } = countStatements(definition.body);
    butterfly = { definition, arithmetic: { adds, multiplies } };
    butterflies.set(radix, butterfly);
  }
  return butterfly;
}

/** From an array of the legs to an array of the bins, in any precision. */
export const butterflyFunction = (radix: number): FunctionDefinition => butterflyOf(radix).definition;

export const countOperations = (radix: number): Arithmetic => butterflyOf(radix).arithmetic;
