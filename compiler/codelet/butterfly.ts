/** A butterfly on whole complex values: its function, and its operation counts. */
import { remember } from "../../runtime/cache.ts";
import { type Arithmetic, countStatements } from "../ir/counts.ts";
import { Graph, isNode, isZero, type Node, type Real, real, scale, type Variable } from "../ir/graph.ts";
import type { FunctionDefinition } from "../ir/kernel.ts";
import { Scheduler } from "../ir/scheduler.ts";
import { arrayOf } from "../ir/types.ts";
import { primeFactors, range } from "../math/number-theory.ts";
import { type Algebra, dft } from "./dft.ts";
import { frugalOrder, sourcesOf } from "./order.ts";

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
export function functionOf(
  graph: Graph,
  name: string,
  variables: Variable[],
  values: Real[],
  frugal = false,
): FunctionDefinition {
  const result = graph.construct(
    arrayOf("complex", values.length),
    values.map((value) => graph.node(value)),
  );
  const uses = countUses(result);
  const order = frugal ? frugalOrder(result) : [];
  // A sum that waits for its one use needs a name, or its operands would wait in its place.
  const waits = new Set(
    order.filter((node, place) => !order[place + 1] || !sourcesOf(order[place + 1]).includes(node)),
  );
  const code = new Scheduler((node) => uses.get(node) === 1 && !waits.has(node));
  for (const node of order) if (waits.has(node) || uses.get(node) !== 1) code.compute(node);
  code.return(result);
  const parameters = variables.map(({ op, type }) => ({ name: op.name, type }));
  return { name, parameters, result: result.type, body: code.statements };
}

/** Calls to smaller butterflies work in place, and make far shorter text. At 32 they take more operations than split radix. */
const canNest = (radix: number): boolean => radix >= 16 && radix < 32 && primeFactors(radix).length > 1;

function derive(radix: number, frugal: boolean): FunctionDefinition {
  const graph = new Graph();
  const x = graph.variable("x", arrayOf("complex", radix));
  const legs = range(radix).map((leg) => real(graph.part(x, leg)));
  const callSmaller = (values: Real[]): Real[] => {
    const nodes = values.map((value) => graph.node(value));
    const callee = butterflyFunction(values.length, true);
    const bins = graph.call(callee, graph.construct(arrayOf("complex", values.length), nodes));
    return values.map((_, bin) => real(graph.part(bins, bin)));
  };
  const nests = frugal && canNest(radix);
  const bins = dft(vectorAlgebra(graph), legs, nests ? callSmaller : undefined);
  return functionOf(graph, `fft_dft${radix}`, [x], bins, frugal && !nests);
}

const definitions = new Map<string, FunctionDefinition>();
const operations: Arithmetic[] = [];

/** From an array of the legs to an array of the bins, in any precision. A `frugal` one keeps fewer values alive. */
export const butterflyFunction = (radix: number, frugal = false): FunctionDefinition =>
  remember(definitions, Number.POSITIVE_INFINITY, `${radix} ${frugal}`, () => derive(radix, frugal));

export function countOperations(radix: number): Arithmetic {
  operations[radix] ??= countStatements(butterflyFunction(radix).body);
  const { adds, multiplies } = operations[radix];
  return { adds, multiplies };
}
