/** Reduces a line: first the values of each invocation, then their results in a few levels through workgroup memory. */
import { type Complex, fromReal, select } from "../../ir/complex.ts";
import { all, equal, within } from "../../ir/condition.ts";
import { divide, type Index, least, sum } from "../../ir/integer.ts";
import { range } from "../../math/number-theory.ts";
import { foldLevels } from "../../recipe/shape.ts";
import { LINE, type LineFold } from "../../recipe/steps.ts";
import type { Held, KernelBuilder } from "../builder.ts";
import { Exchange } from "../exchange/exchange.ts";
import { combineAll } from "../expressions/functions.ts";
import { PlainArithmetic } from "../expressions/plain.ts";
import type { HeldValues } from "../fields.ts";
import { laneOf } from "./stage.ts";

/** The dimension of the partial results. */
const PARTIAL = "partial";

/** What changes no result. */
function neutral(plain: PlainArithmetic, { name }: LineFold): Complex {
  if (name === "peak") return { re: plain.number(-Infinity), im: plain.number(Infinity) };
  return fromReal(plain.number({ sum: 0, max: -Infinity, min: Infinity }[name]));
}

/** The values must be computable here. Every invocation of a line gets its result, and the first is the one to store it. */
export function foldLine(builder: KernelBuilder, step: LineFold, { held, by }: HeldValues): Held {
  const { graph, pass, settings } = builder;
  const plain = new PlainArithmetic(graph, settings.double);
  const combined = (values: Complex[]): Complex => combineAll(plain, step.name, step.type, values);
  const [, lane] = laneOf(builder, by);
  const [{ at, inJob }] = held;
  const resultAt = (partial: Index, value: Complex, count: number): Held => ({
    at: { ...at, [PARTIAL]: partial },
    value,
    valid: within(lane, count) || [],
    inJob,
  });

  let count = pass.threadsPerLine;
  let own = resultAt(
    lane,
    combined(held.map(({ value, valid }) => select(graph, valid, value, neutral(plain, step)))),
    count,
  );
  for (const radix of foldLevels(count)) {
    const exchange = new Exchange(builder, [own], { [PARTIAL]: count, [LINE]: pass.linesPerTile }, by);
    const fewer = Math.ceil(count / radix);
    const [, partial] = divide(lane, fewer);
    const values = range(radix).map((leg) => {
      const position = sum(partial, leg * fewer);
      const value = exchange.read({ ...at, [PARTIAL]: least(position, count - 1) });
      return select(graph, within(position, count), value, neutral(plain, step));
    });
    exchange.settle(by);
    [own, count] = [resultAt(partial, combined(values), fewer), fewer];
  }
  return { ...own, valid: all(equal(lane, 0)) || [] };
}
