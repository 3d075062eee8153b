/**
 * The loops of a phase. A stage takes an invocation's number apart into digits: a line, a bin, a group of butterflies.
 * With a loop for each digit those divisions vanish, and addresses are linear in the counters. Invocations that would
 * store nothing are left out.
 */
import { type Expression, type Statement, THREAD } from "../ir/kernel.ts";
import { walk } from "../ir/walk.ts";
import { writesMemory } from "./phases.ts";

export interface Digit {
  size: number;
  stride: number;
  /** The values that the phase singles out, as a real transform does its first bin. */
  special: number[];
}

/** The invocation's number, less its multiples of `modulus`, divided by `stride`. */
interface Slice {
  stride: number;
  modulus: number;
  isClamped: boolean;
}

const WHOLE: Slice = { stride: 1, modulus: Number.POSITIVE_INFINITY, isClamped: false };

const constantOf = ({ op }: Expression): number | undefined => (op.kind === "constant" ? op.value : undefined);

class SliceFinder {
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

/** Fastest first. */
export function digitsOf(body: readonly Statement[], invocations: number): Digit[] {
  const finder = new SliceFinder(body);
  const ends = body
    .filter(writesMemory)
    .map((each) => (each.kind === "branch" && each.otherwise.length === 0 ? finder.endOf(each.when) : invocations));
  const count = Math.min(invocations, Math.max(...ends));
  const cuts = new Set([count]);
  const singled: (Slice & { value: number })[] = [];
  walk(body, {
    expression: ({ op, operands }) => {
      const isEquality = op.kind === "compare" && (op.comparator === "==" || op.comparator === "!=");
      if (!isEquality && op.kind !== "div" && op.kind !== "remainder") return;
      const [slice, value] = [finder.sliceOf(operands[0]), constantOf(operands[1])];
      if (!slice || value === undefined) return;
      if (isEquality) singled.push({ ...slice, value });
      else cuts.add(slice.stride * value);
    },
  });
  const digits: Digit[] = [];
  let stride = 1;
  for (const cut of [...cuts].sort((a, b) => a - b)) {
    if (cut <= stride || cut % stride !== 0 || count % cut !== 0) continue;
    const own = singled.filter((slice) => slice.stride === stride && Math.min(slice.modulus, count) === cut);
    digits.push({ size: cut / stride, stride, special: own.map(({ value }) => value) });
    stride = cut;
  }
  return digits;
}
