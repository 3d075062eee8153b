/**
 * The generator's part in f64 at full accuracy. Each butterfly becomes one linear function together with its twiddles,
 * so that a printer can put all of it on one grid, and tables are read with more than a double's bits.
 */
import type { Formula } from "../../runtime/program.ts";
import { functionOf, vectorAlgebra } from "../codelet/butterfly.ts";
import { type Algebra, dft } from "../codelet/dft.ts";
import { COMPLEX_ZERO, type Complex, conjugate, fromReal, join, multiply, split } from "../ir/complex.ts";
import { Graph, isNode, isZero, type Node, type Real, real, scale, ZERO } from "../ir/graph.ts";
import { sum } from "../ir/integer.ts";
import type { FunctionDefinition } from "../ir/kernel.ts";
import { arrayOf } from "../ir/types.ts";
import { range } from "../math/number-theory.ts";
import { formulaLength } from "../recipe/formulas.ts";
import { isRealFormula } from "../recipe/shape.ts";
import type { FullAccuracy } from "./settings.ts";
import { directed } from "./steps/arithmetic.ts";

/** Of whole complex values. `turn` multiplies one by a root, which it takes by its place. */
type LinearMap = (algebra: Algebra<Real>, legs: Real[], turn: (value: Real, root: number) => Real) => Real[];

const isConstant = ({ re, im }: Complex): boolean => !re.node && !im.node;
const isAbsent = ({ re, im }: Complex): boolean => isZero(re) && isZero(im);
const isQuarterTurn = (root: Complex): boolean => isConstant(root) && (isZero(root.re) || isZero(root.im));

function isRootPart({ factor, node }: Real): boolean {
  const whole = node?.op.kind === "part" && isNode(node.operands[0]) ? node.operands[0] : node;
  const maker = whole?.op.kind === "library" && whole.op.name;
  return Math.abs(factor) === 1 && (maker === "fft_from_limbs" || maker === "fft_root_product");
}

/** Tables and their products have the form of roots already. */
const asRoot = (graph: Graph, root: Complex): Node =>
  isRootPart(root.re) && isRootPart(root.im) ? join(graph, root) : graph.call("fft_as_root", join(graph, root));

/** Legs that are zero and roots that are constants are no parameters, so that the simplifier sees them. */
function derive(name: string, legs: Complex[], roots: Complex[], map: LinearMap): FunctionDefinition {
  const graph = new Graph();
  const algebra = vectorAlgebra(graph);
  const present = range(legs.length).filter((leg) => !isAbsent(legs[leg]));
  const x = graph.variable("x", arrayOf("complex", present.length));
  const variables = roots.map((root, place) => (isConstant(root) ? undefined : graph.variable(`w${place}`, "complex")));
  const turn = (value: Real, place: number): Real => {
    const [{ re, im }, variable] = [roots[place], variables[place]];
    if (!variable) return algebra.add(scale(value, re.factor), scale(algebra.timesI(value), im.factor));
    return value.node ? scale(real(graph.call("fft_cmul", value.node, variable)), value.factor) : value;
  };
  const values = legs.map((_, leg) => (present.includes(leg) ? real(graph.part(x, present.indexOf(leg))) : ZERO));
  const parameters = [x, ...variables.flatMap((variable) => variable ?? [])];
  return { ...functionOf(graph, name, parameters, map(algebra, values, turn)), linear: true };
}

/** The functions of each kernel. */
const derived = new WeakMap<Graph, Map<string, FunctionDefinition>>();

/** `name` must tell the map from all others with as many legs and roots. It gives as many values as it takes. */
function callLinear(graph: Graph, name: string, legs: Complex[], roots: Complex[], map: LinearMap): Complex[] {
  if (legs.every(isAbsent)) return legs.map(() => COMPLEX_ZERO);
  const known = derived.get(graph) ?? new Map<string, FunctionDefinition>();
  derived.set(graph, known);
  const key = JSON.stringify([name, legs.map(isAbsent), roots.map((root) => isConstant(root) && root)]);
  const callee = known.get(key) ?? derive(`${name}_${known.size}`, legs, roots, map);
  known.set(key, callee);
  const present = legs.filter((leg) => !isAbsent(leg)).map((leg) => join(graph, leg));
  const loaded = roots.filter((root) => !isConstant(root)).map((root) => asRoot(graph, root));
  const results = graph.call(callee, graph.construct(arrayOf("complex", present.length), present), ...loaded);
  return legs.map((_, place) => split(graph, graph.part(results, place)));
}

const limbFormulas = new WeakMap<Formula, Formula>();

export const FULL_ACCURACY: FullAccuracy = {
  tableEntry(graph, formula, entry, read) {
    const length = formulaLength(formula);
    // A kernel finds a formula again faster by its identity than by its contents.
    const limbs = limbFormulas.get(formula) ?? { kind: "limbs", of: formula, length: 2 * length };
    limbFormulas.set(formula, limbs);
    const [head, rest] = [read(limbs, entry), read(limbs, sum(entry, length))];
    const [re, im] = (["re", "im"] as const).map((part) =>
      real(graph.call("fft_from_limbs", graph.node(head[part]), graph.node(rest[part]))),
    );
    return isRealFormula(formula) ? fromReal(re) : { re, im };
  },

  rootProduct(graph, a, b) {
    if (isQuarterTurn(a) || isQuarterTurn(b)) return multiply(graph, a, b);
    return split(graph, graph.call("fft_root_product", asRoot(graph, a), asRoot(graph, b)));
  },

  twiddledDft(graph, { radix, inverse, transposed }, power, legs) {
    const roots = range(radix - 1).map((leg) => (inverse ? conjugate(power(leg + 1)) : power(leg + 1)));
    const name = `fft_${inverse ? "i" : ""}dft${radix}${transposed ? "_transposed" : ""}`;
    return callLinear(graph, name, legs, roots, (algebra, values, turn) => {
      const twiddle = (list: Real[]): Real[] => list.map((value, leg) => (leg === 0 ? value : turn(value, leg - 1)));
      return transposed
        ? twiddle(directed(dft(algebra, values), inverse))
        : directed(dft(algebra, twiddle(values)), inverse);
    });
  },

  untangle: (graph, legs, root) =>
    callLinear(graph, "fft_untangle", legs, [root], (algebra, values, turn) => {
      const [even, odd] = dft(algebra, values);
      return dft(algebra, [even, turn(odd, 0)]);
    }),
};
