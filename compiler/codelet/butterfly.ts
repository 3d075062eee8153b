/** A butterfly on whole complex values: its WGSL function, and its operation counts. */
import { Graph, isZero, type Node, type Real, real, scale } from "../ir/graph.ts";
import { range } from "../math/number-theory.ts";
import { Printer } from "../wgsl/printer.ts";
import { type Algebra, dft } from "./dft.ts";

/** A DFT is linear, so the graph's real arithmetic serves for vectors too. */
const vectorAlgebra = (graph: Graph): Algebra<Real> => ({
  add: (a, b) => graph.add(a, b),
  times: scale,
  timesI: (value) =>
    isZero(value) ? value : scale(real(graph.wgsl`fft_times_i(${{ ...value, factor: 1 }})`), value.factor),
});

function operandsOf(node: Node): Node[] {
  if (node.kind === "scale") return [node.of];
  if (node.kind === "wgsl") return node.operands as Node[];
  return "left" in node ? [node.left, node.right] : [];
}

/** The bins, and how often each node that they need is used. */
function derive(radix: number): { bins: Node[]; uses: Map<Node, number> } {
  const graph = new Graph();
  const input = range(radix).map((j) => real(graph.inline`x[${`${j}`}]`));
  const bins = dft(vectorAlgebra(graph), input).map((bin) => graph.node(bin));
  const uses = new Map<Node, number>();
  const use = (node: Node): void => void uses.set(node, (uses.get(node) ?? 0) + 1);
  bins.forEach(use);
  for (const node of uses.keys()) operandsOf(node).forEach(use);
  return { bins, uses };
}

export interface OperationCount {
  adds: number;
  multiplies: number;
}

const counts = new Map<number, OperationCount>();

/** In real numbers. Changes of sign are free. */
export function countOperations(radix: number): OperationCount {
  let count = counts.get(radix);
  if (!count) {
    const nodes = [...derive(radix).uses.keys()];
    count = {
      adds: 2 * nodes.filter(({ kind }) => kind === "add" || kind === "sub").length,
      multiplies: 2 * nodes.filter((node) => node.kind === "scale" && node.factor !== -1).length,
    };
    counts.set(radix, count);
  }
  return count;
}

const functions = new Map<string, string>();

export const butterflyName = (radix: number): string => `fft_dft${radix}`;

export function butterflyFunction(radix: number, double: boolean): string {
  let code = functions.get(`${radix} ${double}`);
  if (!code) {
    const { bins, uses } = derive(radix);
    const printer = new Printer(double ? "doubleVectors" : "single", (node) => uses.get(node) === 1);
    printer.line(`return array(${bins.map((bin) => printer.text(bin)).join(", ")});`);
    const type = `array<Complex, ${radix}>`;
    code = `fn ${butterflyName(radix)}(x: ${type}) -> ${type} {\n${printer.code}\n}`;
    functions.set(`${radix} ${double}`, code);
  }
  return code;
}
