/**
 * A butterfly of a power of two with its twiddles folded in, for f32. It evaluates a polynomial at a root times each
 * root of unity, from its even and odd halves. A pair of values then costs six fused multiply-adds where it would cost
 * eight operations, and no leg is multiplied beforehand.
 */
import { Graph, type Node, negate, real } from "../ir/graph.ts";
import type { FunctionDefinition } from "../ir/kernel.ts";
import type { LibraryName } from "../ir/library.ts";
import { Scheduler } from "../ir/scheduler.ts";
import { arrayOf } from "../ir/types.ts";
import { range } from "../math/number-theory.ts";
import { exactRoot } from "../math/roots.ts";

/** The powers of the root that it takes after its legs. */
export const fusedExponents = (radix: number): number[] => range(Math.log2(radix)).map((level) => 2 ** level);

function derive(radix: number): FunctionDefinition {
  const graph = new Graph();
  const [half, quarter] = [radix / 2, radix / 4];
  const type = arrayOf("complex", radix);
  const legs = graph.variable("x", type);
  const powers = fusedExponents(radix).map((exponent) => graph.variable(`w${exponent}`, "complex"));
  const [root, ...higherPowers] = powers;
  const transform = (values: Node[], roots: Node[]): Node =>
    graph.call(fusedFunction(values.length), graph.construct(arrayOf("complex", values.length), values), ...roots);

  const [even, odd] = [0, 1].map((parity) =>
    transform(
      range(half).map((leg) => graph.part(legs, 2 * leg + parity)),
      higherPowers,
    ),
  );
  const firstQuadrant = range(quarter).map((bin) => {
    const parts = exactRoot(radix, bin).map((part) => graph.constant("real", part));
    return bin === 0 ? root : graph.call("fft_cmul", root, graph.construct("complex", parts));
  });
  const timesI = firstQuadrant.map((each) => graph.call("fft_times_i", each));
  const secondQuadrant = timesI.map((each) => graph.node(negate(real(each))));
  const pairs = [...firstQuadrant, ...secondQuadrant].map((twiddle, bin) =>
    transform([graph.part(even, bin), graph.part(odd, bin)], [twiddle]),
  );
  const bins = range(radix).map((bin) => graph.part(pairs[bin % half], Math.floor(bin / half)));

  const code = new Scheduler((node) => timesI.includes(node) || secondQuadrant.includes(node));
  for (const node of [even, odd, ...firstQuadrant]) code.compute(node);
  code.return(graph.construct(type, bins));
  const parameters = [legs, ...powers].map(({ op, type }) => ({ name: op.name, type }));
  return { name: `fft_twiddle_dft${radix}`, parameters, result: type, body: code.statements };
}

const functions = new Map<number, FunctionDefinition>();

/** From an array of the legs and the `fusedExponents` powers of the root, to an array of the bins. */
export function fusedFunction(radix: number): FunctionDefinition | LibraryName {
  if (radix === 2) return "fft_twiddle_dft2";
  const definition = functions.get(radix) ?? derive(radix);
  functions.set(radix, definition);
  return definition;
}
