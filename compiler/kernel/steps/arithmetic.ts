/**
 * Products and butterflies in the working form. On full complex values they are calls, which keeps a kernel short.
 * Where a part is a known constant they are spelled out, so that the simplifier can drop the work on it.
 */
import { butterflyFunction } from "../../codelet/butterfly.ts";
import { dft } from "../../codelet/dft.ts";
import { fusedExponents, fusedFunction } from "../../codelet/fused.ts";
import { type Complex, conjugate, join, multiply, pairAlgebra, split } from "../../ir/complex.ts";
import type { Node } from "../../ir/graph.ts";
import type { FunctionDefinition } from "../../ir/kernel.ts";
import type { LibraryName } from "../../ir/library.ts";
import { arrayOf } from "../../ir/types.ts";
import { isFrugal } from "../../recipe/device-model.ts";
import type { KernelBuilder } from "../builder.ts";

/** Whether neither part is a known constant. */
export const isFull = ({ re, im }: Complex): boolean => re.node !== undefined && im.node !== undefined;

export function complexProduct(builder: KernelBuilder, a: Complex, b: Complex, conjugated = false): Complex {
  const { graph } = builder;
  if (!isFull(a) || !isFull(b)) return multiply(graph, a, conjugated ? conjugate(b) : b);
  return split(graph, graph.call(conjugated ? "fft_cmul_conj" : "fft_cmul", join(graph, a), join(graph, b)));
}

function callButterfly(
  { graph }: KernelBuilder,
  callee: FunctionDefinition | LibraryName,
  legs: Complex[],
  roots: Complex[] = [],
): Complex[] {
  const whole = (values: Complex[]): Node[] => values.map((value) => join(graph, value));
  const bins = graph.call(callee, graph.construct(arrayOf("complex", legs.length), whole(legs)), ...whole(roots));
  return legs.map((_, bin) => split(graph, graph.part(bins, bin)));
}

/** An inverse transform is the forward one, with its bins in reverse. */
export const directed = <Value>(bins: Value[], inverse: boolean): Value[] =>
  inverse ? bins.map((_, bin) => bins[(bins.length - bin) % bins.length]) : bins;

export function smallDft(builder: KernelBuilder, legs: Complex[], inverse: boolean): Complex[] {
  if (!legs.every(isFull)) return directed(dft(pairAlgebra(builder.graph), legs), inverse);
  return directed(
    callButterfly(builder, butterflyFunction(legs.length, isFrugal(builder.settings.device)), legs),
    inverse,
  );
}

/** The DFT of each leg times its power of a root. */
export function fusedDft(
  builder: KernelBuilder,
  legs: Complex[],
  power: (exponent: number) => Complex,
  inverse: boolean,
): Complex[] {
  const roots = fusedExponents(legs.length).map((exponent) => (inverse ? conjugate(power(exponent)) : power(exponent)));
  return directed(callButterfly(builder, fusedFunction(legs.length), legs, roots), inverse);
}
