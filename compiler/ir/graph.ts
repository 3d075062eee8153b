/**
 * Real arithmetic as a graph of shared subexpressions, simplified as it is built.
 *
 * A value is a constant factor times a node. Keeping the factor outside makes signs free, folds chains of constants
 * and lets c x + c y become c (x + y), which is all that textbook butterflies need to reach their best counts.
 */
import { type Condition, conditionKey } from "./condition.ts";
import type { Comparison, Index } from "./integer.ts";

type NodeShape =
  | { kind: "constant"; value: number }
  | { kind: "add" | "sub" | "mul"; left: Node; right: Node }
  | { kind: "scale"; factor: number; of: Node }
  /** WGSL of any type, with operands between its pieces of text. */
  | { kind: "wgsl"; text: readonly string[]; operands: Operand[]; inline: boolean }
  /** The sum of `term`, a Complex, for `counter` below `count`. */
  | { kind: "loop"; counter: string; count: Index; term: Node };

export type Node = NodeShape & { id: number };
export type Operand = Node | Index | Comparison[];

/** `factor` times `node`, or the constant `factor`. */
export interface Real {
  kind: "real";
  factor: number;
  node?: Node;
}

export const constant = (factor: number): Real => ({ kind: "real", factor });
export const ZERO = constant(0);
export const isZero = (value: Real): boolean => value.factor === 0;
export const real = (node: Node): Real => ({ kind: "real", factor: 1, node });

export const scale = (value: Real, factor: number): Real =>
  factor === 0 ? ZERO : { kind: "real", factor: value.factor * factor, node: value.node };

export const negate = (value: Real): Real => scale(value, -1);

function operandKey(operand: Operand): string {
  if (Array.isArray(operand)) return conditionKey(operand);
  return operand.kind === "index" ? operand.key : `#${operand.id}`;
}

export class Graph {
  readonly #nodes = new Map<string, Node>();

  #intern(key: string, shape: NodeShape): Node {
    let node = this.#nodes.get(key);
    if (!node) {
      node = shape as Node;
      node.id = this.#nodes.size;
      this.#nodes.set(key, node);
    }
    return node;
  }

  #binary(kind: "add" | "sub" | "mul", a: Node, b: Node): Node {
    const [left, right] = a.id <= b.id ? [a, b] : [b, a];
    return this.#intern(`${left.id}${kind}${right.id}`, { kind, left, right });
  }

  /** The value with its factor multiplied in. */
  node({ factor, node }: Real): Node {
    if (!node || factor === 0) return this.#intern(`=${factor}`, { kind: "constant", value: factor });
    return factor === 1 ? node : this.#intern(`${factor}*${node.id}`, { kind: "scale", factor, of: node });
  }

  add(a: Real, b: Real): Real {
    if (isZero(a)) return b;
    if (isZero(b)) return a;
    if (a.node === b.node) return scale({ ...a, factor: 1 }, a.factor + b.factor);
    const size = Math.abs(a.factor) === Math.abs(b.factor) ? Math.abs(a.factor) : 1;
    const left = this.node({ ...a, factor: Math.abs(a.factor) / size });
    const right = this.node({ ...b, factor: Math.abs(b.factor) / size });
    const sameSign = a.factor > 0 === b.factor > 0;
    // A difference is stored one way round, so that x - y and y - x are one node.
    const sign = Math.sign(sameSign || left.id < right.id ? a.factor : b.factor);
    return { kind: "real", factor: sign * size, node: this.#binary(sameSign ? "add" : "sub", left, right) };
  }

  sub(a: Real, b: Real): Real {
    return this.add(a, negate(b));
  }

  mul(a: Real, b: Real): Real {
    if (!a.node) return scale(b, a.factor);
    if (!b.node) return scale(a, b.factor);
    return { kind: "real", factor: a.factor * b.factor, node: this.#binary("mul", a.node, b.node) };
  }

  select(when: Condition, yes: Real, no: Real): Real {
    if (!when) return no;
    if (when.length === 0 || (yes.node === no.node && yes.factor === no.factor)) return yes;
    return real(this.wgsl`select(${no}, ${yes}, ${when})`);
  }

  /** A template tag. Strings are spliced in as text. */
  wgsl(pieces: readonly string[], ...values: (Operand | Real | string)[]): Node {
    return this.#wgsl(pieces, values, false);
  }

  /** The same, for WGSL that is too slight to need a name. */
  inline(pieces: readonly string[], ...values: (Operand | Real | string)[]): Node {
    return this.#wgsl(pieces, values, true);
  }

  #wgsl(pieces: readonly string[], values: (Operand | Real | string)[], inline: boolean): Node {
    const text = [pieces[0]];
    const operands: Operand[] = [];
    for (const [place, value] of values.entries()) {
      if (typeof value === "string") text[text.length - 1] += value + pieces[place + 1];
      else {
        operands.push(!Array.isArray(value) && value.kind === "real" ? this.node(value) : value);
        text.push(pieces[place + 1]);
      }
    }
    return this.#intern(`${text.join("$")}@${operands.map(operandKey).join(";")}`, {
      kind: "wgsl",
      text,
      operands,
      inline,
    });
  }

  loop(counter: string, count: Index, term: Node): Node {
    return this.#intern(`loop ${counter}`, { kind: "loop", counter, count, term });
  }
}
