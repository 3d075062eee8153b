/** Makes the nodes of a graph. Equal operations on equal operands give one node, so common work is done once. */
import { resultOf } from "./inference.ts";
import type { ArrayNode, ArrayOperation } from "./nodes.ts";

/** JSON spells NaN and both infinities alike. */
const spellNumbers = (_: string, value: unknown): unknown =>
  typeof value === "number" && !Number.isFinite(value) ? String(value) : value;

export class GraphBuilder {
  /** The line of source that new nodes are marked with. */
  line?: number;
  readonly #nodes = new Map<string, ArrayNode>();

  node(operation: ArrayOperation, ...operands: ArrayNode[]): ArrayNode {
    const key = `${JSON.stringify(operation, spellNumbers)} ${operands.map(({ id }) => id)}`;
    let node = this.#nodes.get(key);
    if (!node) {
      node = { id: this.#nodes.size, operation, operands, ...resultOf(operation, operands), line: this.line };
      this.#nodes.set(key, node);
    }
    return node;
  }
}
