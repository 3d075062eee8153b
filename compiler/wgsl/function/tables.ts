/**
 * A function in the user's shader has no buffer of ours. Drivers copy a constant array or serialise its reads when the
 * index varies, so twiddles are computed instead. Only windows and the tables of large primes are spelled out.
 */
import { LimitError } from "../../../runtime/errors.ts";
import type { AnyFormula } from "../../../runtime/extension.ts";
import { primes } from "../../../runtime/extensions/primes.ts";
import { windows } from "../../../runtime/extensions/windows.ts";
import type { Formula, IndexFormula } from "../../../runtime/program.ts";
import { evaluateTable } from "../../../runtime/tables/evaluate.ts";
import { type Complex, select, times, timesI } from "../../ir/complex.ts";
import { equal } from "../../ir/condition.ts";
import { constant, type Graph, type Real, real, scale, ZERO } from "../../ir/graph.ts";
import { divide, type Index, index, isConstant, lookup, product, remainder, sum } from "../../ir/integer.ts";
import type { ArrayDeclaration } from "../../ir/kernel.ts";
import type { Tables } from "../../kernel/settings.ts";
import { range } from "../../math/number-theory.ts";
import { isRealFormula } from "../../recipe/shape.ts";

/** WGSL promises no longer array constructor. */
const LONGEST_ARRAY = 2047;

/** The terms of a series that give a sine or cosine to full precision, within an eighth of a turn. */
const SINGLE_TERMS = 5;
const DOUBLE_TERMS = 9;

/** exp(-2 pi i turn / order): the nearest quarter turn, found in integers, and Taylor's series for what is left. */
function computedRoot(graph: Graph, double: boolean, order: number, turn: Index): Complex {
  const [quarters, rest] = divide(sum(product(remainder(turn, order), 8), order), 2 * order);
  const offset = graph.binary("sub", graph.cast("convert", "i32", rest), graph.constant("i32", order));
  const eighths = real(graph.node(scale(real(graph.cast("convert", "real", offset)), 1 / order)));
  const square = graph.mul(eighths, eighths);
  const coefficient = (power: number): number =>
    range(power).reduce((value, step) => (value * Math.PI) / 4 / (step + 1), power % 4 < 2 ? 1 : -1);
  const series = (first: number): Real =>
    range(double ? DOUBLE_TERMS : SINGLE_TERMS).reduceRight(
      (higher, term) => graph.add(constant(coefficient(first + 2 * term)), graph.mul(square, higher)),
      ZERO,
    );
  const near = { re: series(0), im: scale(graph.mul(eighths, series(1)), -1) };
  const [halves, odd] = divide(quarters, 2);
  const turned = select(graph, equal(odd, 1), times(timesI(near), -1), near);
  return select(graph, equal(halves, 1), times(turned, -1), turned);
}

export class FunctionTables implements Tables {
  readonly #double: boolean;
  readonly #values = new Map<string, Float64Array>();
  readonly #arrays = new Map<string, ArrayDeclaration>();

  constructor(double: boolean) {
    this.#double = double;
  }

  get arrays(): ArrayDeclaration[] {
    return [...this.#arrays.values()];
  }

  #valuesOf(formula: AnyFormula): Float64Array {
    const key = JSON.stringify(formula);
    const values = this.#values.get(key) ?? evaluateTable([formula], { ...primes, ...windows });
    this.#values.set(key, values);
    return values;
  }

  #array(key: string, element: "real" | "u32", elements: () => number[]): ArrayDeclaration {
    const known = this.#arrays.get(key);
    if (known) return known;
    const list = elements();
    if (list.length > LONGEST_ARRAY)
      throw new LimitError(
        `This function needs a table of ${list.length} constants, and WGSL promises ${LONGEST_ARRAY}. Use a shorter window or a length with smaller prime factors, or generate a module instead.`,
      );
    const name = `fft_table${this.#arrays.size}`;
    const array: ArrayDeclaration = {
      name,
      space: "constant",
      element,
      writable: false,
      length: list.length,
      values: list,
    };
    this.#arrays.set(key, array);
    return array;
  }

  #part(graph: Graph, formula: Formula, entry: Index, part: 0 | 1): Real {
    const values = this.#valuesOf(formula);
    if (isConstant(entry)) return constant(values[2 * entry.constant + part]);
    const array = this.#array(JSON.stringify([formula, part]), "real", () =>
      range(values.length / 2).map((place) => values[2 * place + part]),
    );
    return real(graph.load(array, entry));
  }

  entry(graph: Graph, formula: Formula, entry: Index): Complex {
    if (formula.kind === "roots") {
      const { order, multipliers, count, start, step } = formula;
      const [row, column] = multipliers.length === 1 ? [index(0), entry] : divide(entry, count);
      if (isConstant(row))
        return computedRoot(
          graph,
          this.#double,
          order,
          product(sum(product(column, step), start), multipliers[row.constant]),
        );
    }
    return {
      re: this.#part(graph, formula, entry, 0),
      im: isRealFormula(formula) ? ZERO : this.#part(graph, formula, entry, 1),
    };
  }

  index(formula: IndexFormula, entry: Index, max: number): Index {
    const values = this.#valuesOf(formula);
    if (isConstant(entry)) return index(values[entry.constant]);
    const array = this.#array(JSON.stringify(formula), "u32", () => [...values]);
    return lookup({ kind: "load", array }, entry, max);
  }
}
