/**
 * An order for a butterfly's operations that keeps few values alive. Computing one bin after the other keeps every leg
 * until the last bin, which doubles the registers. Here a sum and its difference come together, and so work in place.
 */
import { isNode, type Node } from "../ir/graph.ts";

/** A driver folds these into the instruction that uses them. */
const isFolded = ({ op }: Node): boolean => op.kind === "scale" || op.kind === "library";

/** The legs and the sums that an operation reads. */
export const sourcesOf = (node: Node): Node[] =>
  node.operands.filter(isNode).flatMap((operand) => (isFolded(operand) ? sourcesOf(operand) : operand));

/** The sums and differences that `bins` needs. Each step takes the one that frees most, and then reads the newest values. */
export function frugalOrder(bins: Node): Node[] {
  const sources = new Map<Node, Node[]>([[bins, sourcesOf(bins)]]);
  const readsLeft = new Map<Node, number>();
  for (const list of sources.values())
    for (const source of list) {
      readsLeft.set(source, (readsLeft.get(source) ?? 0) + 1);
      if (source.op.kind !== "part") sources.set(source, sourcesOf(source));
    }
  sources.delete(bins);

  const order: Node[] = [];
  const lastTouched = new Map<Node, number>();
  while (sources.size > 0) {
    const scoreOf = (list: Node[]): number =>
      list.filter((source) => readsLeft.get(source) === 1).length * 2 ** 20 +
      list.reduce((total, source) => total + (lastTouched.get(source) ?? 0), 0);
    const [next, list] = [...sources]
      .filter(([, list]) => !list.some((source) => sources.has(source)))
      .reduce((best, each) => (scoreOf(each[1]) > scoreOf(best[1]) ? each : best));
    order.push(next);
    sources.delete(next);
    for (const source of list) readsLeft.set(source, (readsLeft.get(source) as number) - 1);
    for (const touched of [next, ...list]) lastTouched.set(touched, order.length);
  }
  return order;
}
