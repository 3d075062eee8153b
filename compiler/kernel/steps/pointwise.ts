/** Steps that change each value alone. */
import { type Complex, conjugate, fromReal, join, select, split, times } from "../../ir/complex.ts";
import { ALWAYS, all, either, equal, within } from "../../ir/condition.ts";
import { real, ZERO } from "../../ir/graph.ts";
import { least, remainder } from "../../ir/integer.ts";
import { formulaLength } from "../../recipe/formulas.ts";
import type { Pointwise } from "../../recipe/steps.ts";
import { elementsOf } from "../../recipe/strides.ts";
import type { KernelBuilder, Position } from "../builder.ts";
import { load } from "../memory.ts";
import { tableEntry } from "../tables.ts";
import { complexProduct } from "./arithmetic.ts";
import { weighted } from "./maps.ts";
import { rescale } from "./rescale.ts";

const VALUE_FUNCTIONS = {
  magnitude: "fft_magnitude",
  power: "fft_power",
  db: "fft_decibels",
  phase: "fft_phase",
} as const;

/** A table of more elements does not stay in the nearest cache. */
const NEAR_ELEMENTS = 8192;

export function pointwise(
  builder: KernelBuilder,
  step: Exclude<Pointwise, { kind: "normalizeExponent" | "restoreExponent" }>,
  at: Position,
  value: Complex,
): Complex {
  const { graph } = builder;
  switch (step.kind) {
    case "multiply": {
      const covered = all(...step.at.map(({ name, size }) => within(at[name], size)));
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
        step.only ? equal(at[step.only.dim], step.only.position) : ALWAYS,
        times(value, step.factor),
        value,
      );
    case "rescale":
      return rescale(builder, step, value);
    case "realBins": {
      const onAxes = step.at.map(({ dim, positions }) => positions.map((bin) => equal(at[dim], bin)).reduce(either));
      return { re: value.re, im: graph.select(all(...onAxes), ZERO, value.im) };
    }
    case "level": {
      const magnitude = fromReal(real(graph.call("real_sqrt", graph.node(value.re))));
      return fromReal(real(graph.call("fft_decibels", join(graph, magnitude))));
    }
    case "alternate":
      return select(graph, equal(remainder(at[step.dim], 2), 0), value, times(value, -1));
    case "conjugate":
      return conjugate(value);
    case "realPart":
      return fromReal(value.re);
    case "imaginaryPart":
      return fromReal(value.im);
    case "value":
      return fromReal(real(graph.call(VALUE_FUNCTIONS[step.value], join(graph, value))));
    case "hook": {
      const position = step.at.map((name) => at[name]);
      const result = graph.hook(step.name, [step.complex ? join(graph, value) : graph.node(value.re)], position);
      return step.complex ? split(graph, result) : fromReal(real(result));
    }
    case "product": {
      const filter = step.spectrum
        ? builder.prefetch(load(builder, step.spectrum, at), elementsOf(step.spectrum) > NEAR_ELEMENTS)
        : fromReal(real(graph.call("real_from_i32", graph.constant("i32", 1))));
      const factors = [join(graph, value), join(graph, filter)];
      const position = step.at?.map((digits) => weighted(digits, at));
      return split(graph, position ? graph.hook("product", factors, position) : graph.call("complex_mul", ...factors));
    }
  }
}
