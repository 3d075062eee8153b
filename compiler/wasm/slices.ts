/** Recognizes the expressions that take a slice of digits out of an invocation's number. */
import { type Expression, type Statement, THREAD } from "../ir/kernel.ts";

/** The invocation's number, less its multiples of `modulus`, divided by `stride`. */
export interface Slice {
  stride: number;
  modulus: number;
  isClamped: boolean;
}

/** A slice times `weight`, plus `offset`. */
export interface Line {
  slice: Slice;
  weight: number;
  offset: number;
}

const WHOLE: Slice = { stride: 1, modulus: Number.POSITIVE_INFINITY, isClamped: false };

export const constantOf = ({ op }: Expression): number | undefined => (op.kind === "constant" ? op.value : undefined);

export class SliceFinder {
  readonly #definitions = new Map<string, Expression>();

  constructor(body: readonly Statement[]) {
    for (const statement of body)
      if (statement.kind === "define") this.#definitions.set(statement.name, statement.value);
  }

  #resolved(value: Expression): Expression {
    return (value.op.kind === "variable" && this.#definitions.get(value.op.name)) || value;
  }

  sliceOf(value: Expression): Slice | undefined {
    const { op, operands } = this.#resolved(value);
    if (op.kind === "variable") return op.name === THREAD ? WHOLE : undefined;
    if (op.kind !== "div" && op.kind !== "remainder" && op.kind !== "min") return undefined;
    const [of, by] = [this.sliceOf(operands[0]), constantOf(operands[1])];
    if (op.kind === "min") return of && { ...of, isClamped: true };
    return of && by ? { ...of, [op.kind === "div" ? "stride" : "modulus"]: of.stride * by } : undefined;
  }

  lineOf(value: Expression): Line | undefined {
    const { op, operands } = this.#resolved(value);
    if (op.kind !== "add" && op.kind !== "sub" && op.kind !== "mul") {
      const slice = this.sliceOf(value);
      return slice && { slice, weight: 1, offset: 0 };
    }
    const [first, second] = operands.map(constantOf);
    const constant = first ?? second;
    const line = constant === undefined ? undefined : this.lineOf(operands[first === undefined ? 0 : 1]);
    if (!line || constant === undefined) return undefined;
    const { slice, weight, offset } = line;
    if (op.kind === "mul") return { slice, weight: weight * constant, offset: offset * constant };
    if (op.kind === "add") return { slice, weight, offset: offset + constant };
    return first === undefined
      ? { slice, weight, offset: offset - constant }
      : { slice, weight: -weight, offset: first - offset };
  }

  #largest(value: Expression): number {
    const { op, operands } = this.#resolved(value);
    if (op.kind === "constant") return op.value;
    if (op.kind === "min") return Math.min(...operands.map((operand) => this.#largest(operand)));
    return op.kind === "mul" ? this.#largest(operands[0]) * this.#largest(operands[1]) : Number.POSITIVE_INFINITY;
  }

  /** No invocation from this one on meets the condition. */
  endOf({ op, operands }: Expression): number {
    if (op.kind === "and") return Math.min(...operands.map((operand) => this.endOf(operand)));
    const slice = op.kind === "compare" && op.comparator === "<" ? this.sliceOf(operands[0]) : undefined;
    const grows = slice && !slice.isClamped && slice.modulus === WHOLE.modulus;
    return grows ? slice.stride * this.#largest(operands[1]) : Number.POSITIVE_INFINITY;
  }
}
