/** Instructions on single i32, and the indices that stand for them. */

import { type Atom, type Comparison, type Index, index, type Term, variable } from "../../ir/integer.ts";
import type { BinaryKind, Comparator } from "../../ir/kernel.ts";
import { INDEX_OPERATORS } from "../../ir/scheduler.ts";
import type { FunctionBuilder, Node } from "../code/function.ts";

const SAME_FOR_BOTH_SIGNS = {
  add: "i32.add",
  sub: "i32.sub",
  mul: "i32.mul",
  and: "i32.and",
  or: "i32.or",
  xor: "i32.xor",
  shiftLeft: "i32.shl",
} as const;

export class Scalars {
  readonly #code: FunctionBuilder;
  readonly #named = new Map<string, Node>();

  constructor(code: FunctionBuilder) {
    this.#code = code;
  }

  /** An index of which only the range is known. */
  opaque(node: Node, max?: number): Index {
    if (node.value !== undefined) return index(node.value >>> 0);
    // One node may stand for indices of different ranges, which must not pass for each other.
    const name = max === undefined ? `n${node.id}` : `n${node.id}_${max}`;
    this.#named.set(name, node);
    return variable(name, max);
  }

  compare(a: Node, comparator: Comparator, b: Node, isSigned = false): Node {
    if (comparator === "==" || comparator === "!=")
      return this.#code.op(comparator === "==" ? "i32.eq" : "i32.ne", a, b);
    return this.#code.op(`i32.${comparator === "<" ? "lt" : "ge"}_${isSigned ? "s" : "u"}`, a, b);
  }

  holds({ left, operator, right }: Comparison): Node {
    return this.compare(this.node(left), operator, this.node(right));
  }

  /** Where WebAssembly would trap, the IR divides by 1. */
  #divisor(a: Node, b: Node, isSigned: boolean): Node {
    const code = this.#code;
    if ((b.value ?? 0) > 0) return b;
    const overflows = code.op(
      "i32.and",
      this.compare(a, "==", code.i32(-(2 ** 31))),
      this.compare(b, "==", code.i32(-1)),
    );
    const isZero = code.op("i32.eqz", b);
    return code.op("select", code.i32(1), b, isSigned ? code.op("i32.or", isZero, overflows) : isZero);
  }

  binary(kind: BinaryKind, a: Node, b: Node, isSigned = false): Node {
    const code = this.#code;
    const sign = isSigned ? "s" : "u";
    switch (kind) {
      case "min":
      case "max":
        return code.op("select", a, b, this.compare(a, kind === "min" ? "<" : ">=", b, isSigned));
      case "div":
      case "remainder":
        return code.op(`i32.${kind === "div" ? "div" : "rem"}_${sign}`, a, this.#divisor(a, b, isSigned));
      case "shiftRight":
        return code.op(`i32.shr_${sign}`, a, b);
      default:
        return code.op(SAME_FOR_BOTH_SIGNS[kind], a, b);
    }
  }

  #atom(atom: Atom): Node {
    if (atom.kind === "variable") return this.#named.get(atom.name) as Node;
    if (!("left" in atom)) throw new Error(`fftgen has a bug: the CPU's indices have no ${atom.kind}`);
    return this.binary(INDEX_OPERATORS[atom.kind], this.node(atom.left), this.node(atom.right));
  }

  /** `start` plus the terms times `factor`. Those that change least come first, so that their sum leaves the loops. */
  sum(start: Node[], terms: readonly Term[], factor = 1): Node {
    const code = this.#code;
    const scaled = terms.map(([atom, weight]) =>
      weight * factor === 1 ? this.#atom(atom) : code.op("i32.mul", this.#atom(atom), code.i32(weight * factor)),
    );
    const parts = [...start.filter(({ value }) => value !== 0), ...scaled].sort(
      (a, b) => a.block.depth - b.block.depth,
    );
    return parts.length === 0 ? code.i32(0) : parts.reduce((a, b) => code.op("i32.add", a, b));
  }

  node({ terms, constant }: Index): Node {
    return this.sum([this.#code.i32(constant)], terms);
  }
}
