/**
 * The loops of a phase. A stage takes an invocation's number apart into digits: a line, a bin, a group of butterflies.
 * With a loop for each digit those divisions vanish, and addresses are linear in the counters. Invocations that would
 * store nothing are left out.
 */
import { type Expression, type Statement, THREAD } from "../ir/kernel.ts";
import { walk } from "../ir/walk.ts";
import { writesMemory } from "./phases.ts";

/** The invocation's number divided by `stride`. Unless `isTop`, higher digits have been taken off. */
interface Digit {
  stride: number;
  isTop: boolean;
}

const constantOf = ({ op }: Expression): number | undefined => (op.kind === "constant" ? op.value : undefined);

class DigitFinder {
  readonly #definitions = new Map<string, Expression>();

  constructor(body: readonly Statement[]) {
    for (const statement of body)
      if (statement.kind === "define") this.#definitions.set(statement.name, statement.value);
  }

  #resolved(value: Expression): Expression {
    return (value.op.kind === "variable" && this.#definitions.get(value.op.name)) || value;
  }

  /** A clamp changes only the invocations that have run out of work, but nothing can be concluded from its result. */
  digitOf(value: Expression): Digit | undefined {
    const { op, operands } = this.#resolved(value);
    if (op.kind === "variable") return op.name === THREAD ? { stride: 1, isTop: true } : undefined;
    if (op.kind !== "div" && op.kind !== "remainder" && op.kind !== "min") return undefined;
    const [of, by] = [this.digitOf(operands[0]), constantOf(operands[1])];
    if (of && op.kind === "div") return by === undefined ? undefined : { ...of, stride: of.stride * by };
    return of && { ...of, isTop: false };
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
    const digit = op.kind === "compare" && op.comparator === "<" ? this.digitOf(operands[0]) : undefined;
    return digit?.isTop ? digit.stride * this.#largest(operands[1]) : Number.POSITIVE_INFINITY;
  }
}

/** The size of each digit, fastest first. */
export function digitsOf(body: readonly Statement[], invocations: number): number[] {
  const finder = new DigitFinder(body);
  const ends = body
    .filter(writesMemory)
    .map((each) => (each.kind === "branch" && each.otherwise.length === 0 ? finder.endOf(each.when) : invocations));
  const count = Math.min(invocations, Math.max(...ends));
  const cuts = new Set([count]);
  walk(body, {
    expression: ({ op, operands }) => {
      if (op.kind !== "div" && op.kind !== "remainder") return;
      const [digit, by] = [finder.digitOf(operands[0]), constantOf(operands[1])];
      if (digit && by) cuts.add(digit.stride * by);
    },
  });
  const sizes: number[] = [];
  let stride = 1;
  for (const cut of [...cuts].sort((a, b) => a - b))
    if (cut > stride && cut % stride === 0 && count % cut === 0) {
      sizes.push(cut / stride);
      stride = cut;
    }
  return sizes;
}
