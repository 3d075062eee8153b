/** What must hold for the fast form of a phase to run. */
import { type Comparison, difference } from "../../ir/integer.ts";
import type { Node } from "../code/function.ts";

interface End {
  constant: number;
  node: Node;
}

export class Conditions {
  /** Indices that differ by a constant, as those of a frame or a window do, are all in range if the outermost two are. */
  readonly #ranges = new Map<string, [first: End, last: End]>();

  get size(): number {
    return this.#ranges.size;
  }

  get nodes(): Node[] {
    return [...new Set([...this.#ranges.values()].flat().map(({ node }) => node))];
  }

  add({ key, left, operator, right }: Comparison, node: Node): void {
    const end = { constant: left.constant, node };
    const range = operator === "<" ? `${difference(left, left.constant).key} in ${right.key}` : key;
    const [first, last] = this.#ranges.get(range) ?? [end, end];
    this.#ranges.set(range, [end.constant < first.constant ? end : first, end.constant > last.constant ? end : last]);
  }
}
