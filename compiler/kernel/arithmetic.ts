/**
 * Products and butterflies in the working form. On full complex values they are calls, which keeps a shader short.
 * Where a part is a known constant they are spelled out, so that the simplifier can drop the work on it.
 */
import { butterflyFunction, butterflyName } from "../codelet/butterfly.ts";
import { dft } from "../codelet/dft.ts";
import { type Complex, conjugate, multiply, pairAlgebra } from "../ir/complex.ts";
import type { Kernel } from "./context.ts";

const isFull = ({ re, im }: Complex): boolean => re.node !== undefined && im.node !== undefined;

export function complexProduct(kernel: Kernel, a: Complex, b: Complex, conjugated = false): Complex {
  const { graph } = kernel;
  if (!isFull(a) || !isFull(b)) return multiply(graph, a, conjugated ? conjugate(b) : b);
  return kernel.split(graph.wgsl`${conjugated ? "fft_turn_back" : "fft_turn"}(${kernel.join(a)}, ${kernel.join(b)})`);
}

export function smallDft(kernel: Kernel, legs: Complex[], inverse: boolean): Complex[] {
  const { graph, resources, settings } = kernel;
  const radix = legs.length;
  let bins: Complex[];
  if (legs.every(isFull)) {
    resources.functions.add(butterflyFunction(radix, settings.double));
    // To naga, an array inferred from a plain vec2f is not an array of Complex.
    const text = [`${butterflyName(radix)}(array<Complex, ${radix}>(`, ...legs.slice(1).map(() => ", "), "))"];
    const result = graph.wgsl(text, ...legs.map((leg) => kernel.join(leg)));
    bins = legs.map((_, bin) => kernel.split(graph.inline`${result}[${`${bin}`}]`));
  } else bins = dft(pairAlgebra(graph), legs);
  return inverse ? bins.map((_, bin) => bins[(radix - bin) % radix]) : bins;
}
