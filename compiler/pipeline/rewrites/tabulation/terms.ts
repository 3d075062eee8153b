/** The steps of all of a graph's tables as one graph of flat lists, from which each table's formula is cut. */
import { LimitError } from "../../../../runtime/errors.ts";
import { expressions } from "../../../../runtime/extensions/expressions.ts";
import { primes } from "../../../../runtime/extensions/primes.ts";
import { windows } from "../../../../runtime/extensions/windows.ts";
import type { Expression, ExpressionStep } from "../../../../runtime/program.ts";
import { evaluateTable } from "../../../../runtime/tables/evaluate.ts";
import { LIMITS } from "../../../descriptor/limits.ts";

type WithoutOperands<Step> = Step extends unknown ? Omit<Step, "from"> : never;

/** A flat list of reals. */
export interface Term {
  /** Larger than those of its operands. */
  readonly id: number;
  readonly length: number;
  step: WithoutOperands<ExpressionStep>;
  operands: readonly Term[];
}

const EVALUATORS = { ...expressions, ...primes, ...windows };

export function numbersStep(values: readonly number[]): Term["step"] {
  const inJson = (value: number): number | string =>
    Object.is(value, -0) ? "-0" : Number.isFinite(value) ? value : String(value);
  return { kind: "numbers", values: values.map(inJson) };
}

/** The values as (re, im), just as the runtime computes them. */
export const valuesOf = (expression: Expression): Float64Array => evaluateTable([expression], EVALUATORS);

const COUNTED = {
  tableElements: "elements",
  tableSteps: "operations",
  tableWork: "operations on single elements",
} as const;

export class Terms {
  /** The line of source that a refusal names. */
  line?: number;
  readonly #terms = new Map<string, Term>();
  readonly #totals = { tableElements: 0, tableSteps: 0, tableWork: 0 };

  /** Equal steps on equal operands give one term. */
  term(step: Term["step"], length: number, ...operands: Term[]): Term {
    const key = `${JSON.stringify(step)} ${operands.map(({ id }) => id)}`;
    const term = this.#terms.get(key) ?? { id: this.#terms.size, length, step, operands };
    this.#terms.set(key, term);
    return term;
  }

  /** The parts are real and, if there is one, imaginary. Each has one length, or length 1. */
  expression(parts: readonly Term[]): Expression {
    const reached = new Set(parts);
    for (const term of reached) {
      this.#check("tableElements", term.length);
      this.count("tableSteps", 1);
      this.count("tableWork", term.length);
      for (const operand of term.operands) reached.add(operand);
    }
    const ordered = [...reached].sort((a, b) => a.id - b.id);
    const indices = new Map(ordered.map((term, index) => [term, index]));
    const indexOf = (term: Term): number => indices.get(term) as number;
    const steps = ordered.map(
      ({ step, operands }) => (operands.length > 0 ? { ...step, from: operands.map(indexOf) } : step) as ExpressionStep,
    );
    const [re, im] = parts.map(indexOf);
    const length = Math.max(...parts.map((part) => part.length));
    return { kind: "expression", length, steps, re, ...(im !== undefined && { im }) };
  }

  /** Replaces the parts' steps by their values, so that later formulas do not repeat those steps. */
  spellOut(parts: readonly Term[], values: Float64Array): void {
    for (const [part, term] of parts.entries()) {
      if (term.operands.length === 0) continue;
      term.step = numbersStep(Array.from({ length: term.length }, (_, j) => values[2 * j + part]));
      term.operands = [];
    }
  }

  count(limit: keyof typeof COUNTED, amount: number): void {
    this.#totals[limit] += amount;
    this.#check(limit, this.#totals[limit]);
  }

  #check(limit: keyof typeof COUNTED, amount: number): void {
    if (amount <= LIMITS[limit]) return;
    const where = this.line === undefined ? "" : ` by line ${this.line}`;
    throw new LimitError(
      `The arrays that depend on no input need more than ${LIMITS[limit]} ${COUNTED[limit]}${where}, which is the limit. Compute the largest beforehand, and pass it as a constant input.`,
    );
  }
}
