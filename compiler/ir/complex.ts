/** Complex arithmetic over the graph. A real value is a complex one whose imaginary part is the constant zero. */
import { type Graph, isNode, type Node, negate, type Predicate, type Real, real, scale, ZERO } from "./graph.ts";

export interface Complex {
  re: Real;
  im: Real;
}

export const COMPLEX_ZERO: Complex = { re: ZERO, im: ZERO };

export const fromReal = (re: Real): Complex => ({ re, im: ZERO });
export const conjugate = ({ re, im }: Complex): Complex => ({ re, im: negate(im) });

export const timesI = ({ re, im }: Complex): Complex => ({ re: negate(im), im: re });
export const times = ({ re, im }: Complex, factor: number): Complex => ({
  re: scale(re, factor),
  im: scale(im, factor),
});

export const add = (graph: Graph, a: Complex, b: Complex): Complex => ({
  re: graph.add(a.re, b.re),
  im: graph.add(a.im, b.im),
});

export const subtract = (graph: Graph, a: Complex, b: Complex): Complex => add(graph, a, times(b, -1));

export const multiply = (graph: Graph, a: Complex, b: Complex): Complex => ({
  re: graph.sub(graph.mul(a.re, b.re), graph.mul(a.im, b.im)),
  im: graph.add(graph.mul(a.re, b.im), graph.mul(a.im, b.re)),
});

export const select = (graph: Graph, when: Predicate, yes: Complex, no: Complex): Complex => ({
  re: graph.select(when, yes.re, no.re),
  im: graph.select(when, yes.im, no.im),
});

/** The parts of a node of type `complex`. */
export const split = (graph: Graph, whole: Node): Complex => ({
  re: real(graph.part(whole, 0)),
  im: real(graph.part(whole, 1)),
});

/** The node of type `complex` that has this one as its part at `place`, if any. */
function wholeOf({ op, operands: [whole] }: Node, place: number): Node | undefined {
  return op.kind === "part" && op.place === place && isNode(whole) && whole.type === "complex" ? whole : undefined;
}

/** A node of type `complex`. Joining what was split gives the first node back. */
export function join(graph: Graph, value: Complex): Node {
  const [re, im] = [graph.node(value.re), graph.node(value.im)];
  const whole = wholeOf(re, 0);
  return whole && whole === wholeOf(im, 1) ? whole : graph.construct("complex", [re, im]);
}

/** For `dft`, on values whose parts are separate reals. */
export const pairAlgebra = (graph: Graph) => ({
  add: (a: Complex, b: Complex): Complex => add(graph, a, b),
  times,
  timesI,
});
