/**
 * A function in the user's shader has no buffer of ours. Drivers copy a constant array or serialise its reads when the
 * index varies, so twiddles are computed instead. Only windows and the tables of large primes are spelled out.
 */
import { LimitError } from "../../../runtime/errors.ts";
import type { AnyFormula } from "../../../runtime/extension.ts";
import { primes } from "../../../runtime/extensions/primes.ts";
import { windows } from "../../../runtime/extensions/windows.ts";
import type { Formula, IndexFormula } from "../../../runtime/program.ts";
import { evaluateTable } from "../../../runtime/tables.ts";
import { doubleConstant } from "../../../templates/constant.ts";
import { type Complex, select, times, timesI } from "../../ir/complex.ts";
import { equal } from "../../ir/condition.ts";
import { constant, type Real, real, scale, ZERO } from "../../ir/graph.ts";
import { divide, type Index, index, isConstant, opaque, product, remainder, sum } from "../../ir/integer.ts";
import type { Kernel } from "../../kernel/context.ts";
import type { Tables } from "../../kernel/tables.ts";
import { range } from "../../math/number-theory.ts";
import { isRealFormula } from "../../recipe/shape.ts";
import { literal } from "../printer.ts";

/** WGSL promises no longer array constructor. */
const LONGEST_ARRAY = 2047;

/** exp(-2 pi i turn / order): the nearest quarter turn, found in integers, and Taylor's series for what is left. */
function computedRoot({ graph, settings }: Kernel, order: number, turn: Index): Complex {
  const [quarters, rest] = divide(sum(product(remainder(turn, order), 8), order), 2 * order);
  const offset = graph.wgsl`f32(i32(${rest}) - ${`${order}`})`;
  const working = settings.double ? graph.wgsl`fft_of(${offset})` : offset;
  const eighths = real(graph.node(scale(real(working), 1 / order)));
  const square = graph.mul(eighths, eighths);
  const coefficient = (power: number): number =>
    range(power).reduce((value, step) => (value * Math.PI) / 4 / (step + 1), power % 4 < 2 ? 1 : -1);
  const series = (first: number): Real =>
    range(settings.double ? 9 : 5).reduceRight(
      (higher, term) => graph.add(constant(coefficient(first + 2 * term)), graph.mul(square, higher)),
      ZERO,
    );
  const near = { re: series(0), im: scale(graph.mul(eighths, series(1)), -1) };
  const [halves, odd] = divide(quarters, 2);
  const turned = select(graph, equal(odd, 1), times(timesI(near), -1), near);
  return select(graph, equal(halves, 1), times(turned, -1), turned);
}

export class FunctionTables implements Tables {
  readonly declarations: string[] = [];
  readonly #values = new Map<string, Float64Array>();
  readonly #names = new Map<string, string>();

  #valuesOf(formula: AnyFormula): Float64Array {
    const key = JSON.stringify(formula);
    const values = this.#values.get(key) ?? evaluateTable([formula], { ...primes, ...windows });
    this.#values.set(key, values);
    return values;
  }

  #array(key: string, type: string, elements: () => string[]): string {
    let name = this.#names.get(key);
    if (name) return name;
    name = `fft_table${this.#names.size}`;
    const list = elements();
    if (list.length > LONGEST_ARRAY)
      throw new LimitError(
        `This function needs a table of ${list.length} constants, and WGSL promises ${LONGEST_ARRAY}. Use a shorter window or a length with smaller prime factors, or generate a module instead.`,
      );
    this.#names.set(key, name);
    this.declarations.push(`const ${name} = array<${type}, ${list.length}>(${list.join(", ")});`);
    return name;
  }

  #part(kernel: Kernel, formula: Formula, entry: Index, part: 0 | 1): Real {
    const { graph, settings } = kernel;
    const values = this.#valuesOf(formula);
    if (isConstant(entry)) return constant(values[2 * entry.constant + part]);
    const spell = (value: number): string => (settings.double ? doubleConstant(value, "vec3f") : literal(value));
    const name = this.#array(JSON.stringify([formula, part]), settings.double ? "vec3f" : "f32", () =>
      range(values.length / 2).map((place) => spell(values[2 * place + part])),
    );
    const value = graph.wgsl`${name}[${entry}]`;
    return real(settings.double ? graph.wgsl`fft_constant(${value}.x, ${value}.y, ${value}.z)` : value);
  }

  entry(kernel: Kernel, formula: Formula, entry: Index): Complex {
    if (formula.kind === "roots") {
      const { order, multipliers, count, start, step } = formula;
      const [row, column] = multipliers.length === 1 ? [index(0), entry] : divide(entry, count);
      if (isConstant(row))
        return computedRoot(kernel, order, product(sum(product(column, step), start), multipliers[row.constant]));
    }
    return {
      re: this.#part(kernel, formula, entry, 0),
      im: isRealFormula(formula) ? ZERO : this.#part(kernel, formula, entry, 1),
    };
  }

  index(formula: IndexFormula, entry: Index, max: number): Index {
    const values = this.#valuesOf(formula);
    if (isConstant(entry)) return index(values[entry.constant]);
    const name = this.#array(JSON.stringify(formula), "u32", () => [...values].map(String));
    return opaque(`${name}[`, entry, "]", max);
  }
}
