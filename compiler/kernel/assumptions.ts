/** What a fast path takes for granted, and the condition that checks it at run time. */
import { all, type Condition, equal, within } from "../ir/condition.ts";
import { divide, fromTerms, type Index, product, sum } from "../ir/integer.ts";
import type { IndexMap } from "../recipe/steps.ts";

/** Positions that differ only by constants, from `least` to `most`. */
interface Run {
  varying: Index;
  least: number;
  most: number;
  size: Index;
}

export class Assumptions {
  /** The gathers that rarely read beyond the ends of their axis. */
  readonly insideOf: readonly IndexMap[];
  /** The buffer whose samples are accessed in groups, which share a word if they start at a multiple of their count. */
  readonly grouped?: { buffer: string; count: number };
  readonly #runs = new Map<string, Run>();
  readonly #alignments = new Map<string, Condition>();

  constructor(insideOf: readonly IndexMap[], grouped?: Assumptions["grouped"]) {
    this.insideOf = insideOf;
    this.grouped = grouped;
  }

  /** Assumes that 0 <= position < size, and says whether that can be. */
  within(position: Index, size: Index): boolean {
    if (!within(position, size)) return false;
    const { terms, constant } = position;
    const varying = fromTerms(terms, 0);
    const key = `${varying.key}<${size.key}`;
    const { least = constant, most = constant } = this.#runs.get(key) ?? {};
    this.#runs.set(key, { varying, size, least: Math.min(least, constant), most: Math.max(most, constant) });
    return true;
  }

  /** The same value, in a form that the index arithmetic knows to be a multiple of `count`. */
  multiple(value: Index, count: number): Index {
    const [whole, rest] = divide(value, count);
    this.#alignments.set(value.key, equal(rest, 0));
    return product(whole, count);
  }

  get condition(): Condition {
    const ends = [...this.#runs.values()].flatMap(({ varying, least, most, size }) =>
      [...new Set([least, most])].map((constant) => within(sum(varying, constant), size)),
    );
    return all(...this.#alignments.values(), ...ends);
  }
}
