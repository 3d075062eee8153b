/** Steps that change each value alone. */
import { type Complex, conjugate, fromReal, select, times } from "../../ir/complex.ts";
import { ALWAYS, all, either, equal, within } from "../../ir/condition.ts";
import { type Node, real, ZERO } from "../../ir/graph.ts";
import { type Index, least, remainder } from "../../ir/integer.ts";
import { formulaLength } from "../../recipe/formulas.ts";
import type { Pointwise } from "../../recipe/steps.ts";
import { elementsOf } from "../../recipe/strides.ts";
import type { Kernel, Position } from "../context.ts";
import { load } from "../memory.ts";
import { tableEntry } from "../tables.ts";
import { complexProduct } from "./arithmetic.ts";
import { weighted } from "./maps.ts";
import { rescale } from "./rescale.ts";

const VALUE_FUNCTIONS = { magnitude: "fft_magnitude", power: "fft_power", db: "fft_decibels", phase: "fft_phase" };

/** A table of more elements does not stay in the nearest cache. */
const NEAR_ELEMENTS = 8192;

function positionArray({ graph }: Kernel, coordinates: Index[]): Node {
  const text = [`array<u32, ${coordinates.length}>(`, ...coordinates.slice(1).map(() => ", "), ")"];
  return graph.wgsl(text, ...coordinates);
}

export function pointwise(
  kernel: Kernel,
  step: Exclude<Pointwise, { kind: "normalizeExponent" | "restoreExponent" }>,
  at: Position,
  value: Complex,
): Complex {
  const { graph } = kernel;
  switch (step.kind) {
    case "multiply": {
      const covered = all(...step.at.map(({ name, size }) => within(at[name], size)));
      if (!covered) return value;
      const length = formulaLength(step.by);
      const factor = kernel.prefetch(
        tableEntry(kernel, step.by, least(weighted(step.at, at), length - 1)),
        length > NEAR_ELEMENTS,
      );
      return select(graph, covered, complexProduct(kernel, value, factor, step.conjugate), value);
    }
    case "scale":
      return select(
        graph,
        step.only ? equal(at[step.only.dim], step.only.position) : ALWAYS,
        times(value, step.factor),
        value,
      );
    case "rescale":
      return rescale(kernel, step, value);
    case "realBins": {
      const onAxes = step.at.map(({ dim, positions }) => positions.map((bin) => equal(at[dim], bin)).reduce(either));
      return { re: value.re, im: graph.select(all(...onAxes), ZERO, value.im) };
    }
    case "level":
      return fromReal(
        real(graph.wgsl`fft_decibels(${kernel.join(fromReal(real(graph.wgsl`real_sqrt(${value.re})`)))})`),
      );
    case "alternate":
      return select(graph, equal(remainder(at[step.dim], 2), 0), value, times(value, -1));
    case "conjugate":
      return conjugate(value);
    case "realPart":
      return fromReal(value.re);
    case "imaginaryPart":
      return fromReal(value.im);
    case "value":
      return fromReal(real(graph.wgsl`${VALUE_FUNCTIONS[step.value]}(${kernel.join(value)})`));
    case "hook": {
      const position = positionArray(
        kernel,
        step.at.map((name) => at[name]),
      );
      const result = graph.wgsl`user_${step.name}(${step.complex ? kernel.join(value) : value.re}, ${position})`;
      return step.complex ? kernel.split(result) : fromReal(real(result));
    }
    case "product": {
      const [signal, filter] = [
        value,
        step.spectrum
          ? kernel.prefetch(load(kernel, step.spectrum, at), elementsOf(step.spectrum) > NEAR_ELEMENTS)
          : fromReal(real(graph.wgsl`real_from_i32(1)`)),
      ].map((each) => kernel.join(each));
      if (!step.at) return kernel.split(graph.wgsl`complex_mul(${signal}, ${filter})`);
      const position = positionArray(
        kernel,
        step.at.map((digits) => weighted(digits, at)),
      );
      return kernel.split(graph.wgsl`user_product(${signal}, ${filter}, ${position})`);
    }
  }
}
