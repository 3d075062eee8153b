/** Complex arithmetic over the graph. A real value is a complex one whose imaginary part is the constant zero. */
import type { Condition } from "./condition.ts";
import { type Graph, negate, type Real, scale, ZERO } from "./graph.ts";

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

export const select = (graph: Graph, when: Condition, yes: Complex, no: Complex): Complex => ({
  re: graph.select(when, yes.re, no.re),
  im: graph.select(when, yes.im, no.im),
});

/** For `dft`, on values whose parts are separate reals. */
export const pairAlgebra = (graph: Graph) => ({
  add: (a: Complex, b: Complex): Complex => add(graph, a, b),
  times,
  timesI,
});
