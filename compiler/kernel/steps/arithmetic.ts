/**
 * Products and butterflies in the working form. On full complex values they are calls, which keeps a shader short.
 * Where a part is a known constant they are spelled out, so that the simplifier can drop the work on it.
 */
import { butterflyFunction, butterflyName } from "../../codelet/butterfly.ts";
import { dft } from "../../codelet/dft.ts";
import { fusedExponents, fusedFunctions, fusedName } from "../../codelet/fused.ts";
import { type Complex, conjugate, multiply, pairAlgebra } from "../../ir/complex.ts";
import type { Kernel } from "../context.ts";

export const isFull = ({ re, im }: Complex): boolean => re.node !== undefined && im.node !== undefined;

export function complexProduct(kernel: Kernel, a: Complex, b: Complex, conjugated = false): Complex {
  const { graph } = kernel;
  if (!isFull(a) || !isFull(b)) return multiply(graph, a, conjugated ? conjugate(b) : b);
  return kernel.split(graph.wgsl`${conjugated ? "fft_cmul_conj" : "fft_cmul"}(${kernel.join(a)}, ${kernel.join(b)})`);
}

/** Calls a butterfly's WGSL function. */
function call(kernel: Kernel, name: string, legs: Complex[], more: Complex[] = []): Complex[] {
  const { graph } = kernel;
  // To naga, an array inferred from a plain vec2f is not an array of Complex.
  const list = `${name}(array<Complex, ${legs.length}>(${legs.map(() => "$").join(", ")})${", $".repeat(more.length)})`;
  const result = graph.wgsl(list.split("$"), ...[...legs, ...more].map((value) => kernel.join(value)));
  return legs.map((_, bin) => kernel.split(graph.inline`${result}[${`${bin}`}]`));
}

/** An inverse transform is the forward one, with its bins in reverse. */
const directed = (bins: Complex[], inverse: boolean): Complex[] =>
  inverse ? bins.map((_, bin) => bins[(bins.length - bin) % bins.length]) : bins;

export function smallDft(kernel: Kernel, legs: Complex[], inverse: boolean): Complex[] {
  if (!legs.every(isFull)) return directed(dft(pairAlgebra(kernel.graph), legs), inverse);
  kernel.resources.functions.add(butterflyFunction(legs.length, kernel.settings.double));
  return directed(call(kernel, butterflyName(legs.length), legs), inverse);
}

/** The DFT of each leg times its power of a root. */
export function fusedDft(
  kernel: Kernel,
  legs: Complex[],
  power: (exponent: number) => Complex,
  inverse: boolean,
): Complex[] {
  for (const code of fusedFunctions(legs.length)) kernel.resources.functions.add(code);
  const roots = fusedExponents(legs.length).map((exponent) => (inverse ? conjugate(power(exponent)) : power(exponent)));
  return directed(call(kernel, fusedName(legs.length), legs, roots), inverse);
}
