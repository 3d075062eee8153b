/** Steps that change each value alone. */
import { type Complex, conjugate, fromReal, join, select, split, times } from "../../ir/complex.ts";
import { ALWAYS, all, either, equal, within } from "../../ir/condition.ts";
import { real, ZERO } from "../../ir/graph.ts";
import { least, remainder } from "../../ir/integer.ts";
import { formulaLength } from "../../recipe/formulas.ts";
import type { Pointwise } from "../../recipe/steps.ts";
import { coordinate, type KernelBuilder, type Position } from "../builder.ts";
import { tableEntry } from "../tables.ts";
import { complexProduct } from "./arithmetic.ts";
import { weighted } from "./maps.ts";
import { rescale } from "./rescale.ts";

/** A table of more elements does not stay in the nearest cache. */
export const NEAR_ELEMENTS = 8192;

export function pointwise(
  builder: KernelBuilder,
  step: Exclude<Pointwise, { kind: "normalizeExponent" | "restoreExponent" | "expression" }>,
  at: Position,
  value: Complex,
): Complex {
  const { graph } = builder;
  switch (step.kind) {
    case "multiply": {
      const covered = all(...step.at.map(({ name, size }) => within(coordinate(at, name), size)));
      if (!covered) return value;
      const length = formulaLength(step.by);
      const factor = builder.prefetch(
        tableEntry(builder, step.by, least(weighted(step.at, at), length - 1)),
        length > NEAR_ELEMENTS,
      );
      return select(graph, covered, complexProduct(builder, value, factor, step.conjugate), value);
    }
    case "scale":
      return select(
        graph,
        step.only ? equal(coordinate(at, step.only.dim), step.only.position) : ALWAYS,
        times(value, step.factor),
        value,
      );
    case "rescale":
      return rescale(builder, step, value);
    case "realBins": {
      const onAxes = step.at.map(({ dim, positions }) =>
        positions.map((bin) => equal(coordinate(at, dim), bin)).reduce(either, false),
      );
      return { re: value.re, im: graph.select(all(...onAxes), ZERO, value.im) };
    }
    case "alternate":
      return select(graph, equal(remainder(coordinate(at, step.dim), 2), 0), value, times(value, -1));
    case "conjugate":
      return conjugate(value);
    case "realPart":
      return fromReal(value.re);
    case "imaginaryPart":
      return fromReal(value.im);
    case "hook": {
      const position = step.at.map((digits) => weighted(digits, at));
      const result = graph.hook(step.name, [step.complex ? join(graph, value) : graph.node(value.re)], position);
      return step.complex ? split(graph, result) : fromReal(real(result));
    }
  }
}
