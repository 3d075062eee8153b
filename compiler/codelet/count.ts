import { Graph, type Node, real } from "../ir/graph.ts";
import { dft } from "./dft.ts";
import { range } from "./number-theory.ts";

export interface OperationCount {
  adds: number;
  multiplies: number;
}

const counted = new Map<number, OperationCount>();

/** The real additions and multiplications in a complex butterfly. Changes of sign are free. */
export function countOperations(radix: number): OperationCount {
  const known = counted.get(radix);
  if (known) return known;
  const graph = new Graph();
  const input = range(radix).map((j) => ({ re: real(graph.wgsl`re${`${j}`}`), im: real(graph.wgsl`im${`${j}`}`) }));
  const reached = new Set<Node>(dft(graph, input).flatMap(({ re, im }) => [graph.node(re), graph.node(im)]));
  const count = { adds: 0, multiplies: 0 };
  for (const node of reached) {
    if (node.kind === "add" || node.kind === "sub") {
      count.adds++;
      reached.add(node.left).add(node.right);
    } else if (node.kind === "scale") {
      if (node.factor !== -1) count.multiplies++;
      reached.add(node.of);
    }
  }
  counted.set(radix, count);
  return count;
}
