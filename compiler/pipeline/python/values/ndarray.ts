/** A NumPy array: a node of the graph, with its kind of dtype and what assignment to it must respect. */
import type { Size } from "../../../../runtime/program.ts";
import type { ArrayNode } from "../../graph/nodes.ts";
import { refuse } from "../refusal.ts";

/** In the order of NumPy's promotion. */
export const KINDS = ["bool", "int", "float", "complex"] as const;

export type Kind = (typeof KINDS)[number];

export const isWider = (a: Kind, b: Kind): boolean => KINDS.indexOf(a) > KINDS.indexOf(b);

export const widest = (kinds: readonly Kind[]): Kind => kinds.reduce((a, b) => (isWider(a, b) ? a : b));

/** Stands for the memory that NumPy would share between an array and its views. */
interface Memory {
  writes: number;
  lastWriteLine?: number;
}

interface Traits {
  /** A NumPy scalar cannot change, so `+=` makes a new one. */
  isScalar?: boolean;
  readOnly?: boolean;
  memory?: Memory;
}

/**
 * Assignment replaces the node, which every name for this array then sees. The other arrays that share its memory are
 * not brought up to date. Reading one afterwards is refused, so it never has a value that NumPy would not give.
 */
export class NdArray {
  readonly kind: Kind;
  readonly shape: readonly Size[];
  readonly isScalar: boolean;
  readonly #readOnly: boolean;
  readonly #memory: Memory;
  #node: ArrayNode;
  #writesSeen: number;

  constructor(node: ArrayNode, kind: Kind, { isScalar = true, readOnly = false, memory = { writes: 0 } }: Traits = {}) {
    this.kind = kind;
    this.shape = node.shape;
    this.isScalar = isScalar && node.shape.length === 0;
    this.#readOnly = readOnly;
    this.#memory = memory;
    this.#node = node;
    this.#writesSeen = memory.writes;
  }

  get rank(): number {
    return this.shape.length;
  }

  get node(): ArrayNode {
    if (this.#writesSeen === this.#memory.writes) return this.#node;
    return refuse(
      `This array may share memory with one that line ${this.#memory.lastWriteLine} changes in place. ` +
        "Take the view with `.copy()`, or assign to a slice of the whole array, as in `a[i, j] = b`.",
    );
  }

  /** An array that NumPy may make without copying this one. */
  view(node: ArrayNode, { kind = this.kind, readOnly = false } = {}): NdArray {
    const memory = this.isScalar ? undefined : this.#memory;
    return new NdArray(node, kind, { isScalar: false, readOnly: readOnly || this.#readOnly, memory });
  }

  /** `node` has this array's shape and kind. */
  write(node: ArrayNode, line: number): void {
    if (this.#readOnly) refuse("This view is read-only in NumPy. Assign to its `.copy()`.");
    if (this.rank === 0) refuse("An array with no axes cannot be changed in place. Write `a = a + b`.");
    this.#node = node;
    this.#memory.lastWriteLine = line;
    this.#writesSeen = ++this.#memory.writes;
  }
}
