/**
 * A butterfly of a power of two with its twiddles folded in, for f32. It evaluates a polynomial at a root times each
 * root of unity, from its even and odd halves. A pair of values then costs six fused multiply-adds where it would cost
 * eight operations, and no leg is multiplied beforehand.
 */

import { range } from "../math/number-theory.ts";
import { exactRoot } from "../math/roots.ts";
import { literal } from "../wgsl/printer.ts";

export const fusedName = (radix: number): string => `fft_twiddle_dft${radix}`;

/** The powers of the root that it takes after its legs. */
export const fusedExponents = (radix: number): number[] => range(Math.log2(radix)).map((level) => 2 ** level);

const list = (count: number, item: (place: number) => string): string => range(count).map(item).join(", ");

/** The WGSL functions that it calls, and then its own. That of radix 2 is among the templates. */
export function fusedFunctions(radix: number): string[] {
  if (radix === 2) return [];
  const [half, quarter] = [radix / 2, radix / 4];
  const powers = fusedExponents(radix).map((exponent) => `w${exponent}`);
  const halfOf = (parity: number): string =>
    `${fusedName(half)}(array<Complex, ${half}>(${list(half, (leg) => `x[${2 * leg + parity}]`)}), ${powers.slice(1).join(", ")})`;
  const rootOf = (bin: number): string =>
    bin === 0 ? "w1" : `fft_cmul(w1, Complex(${exactRoot(radix, bin).map(literal).join(", ")}))`;
  const pairOf = (bin: number): string => {
    const root = bin < quarter ? `roots[${bin}]` : `-fft_times_i(roots[${bin - quarter}])`;
    return `${fusedName(2)}(array<Complex, 2>(even[${bin}], odd[${bin}]), ${root})`;
  };
  const type = `array<Complex, ${radix}>`;
  const code = `fn ${fusedName(radix)}(x: ${type}, ${powers.join(": Complex, ")}: Complex) -> ${type} {
  let even = ${halfOf(0)};
  let odd = ${halfOf(1)};
  let roots = array(${list(quarter, rootOf)});
  let y = array(${list(half, pairOf)});
  return ${type}(${list(radix, (bin) => `y[${bin % half}][${Math.floor(bin / half)}]`)});
}`;
  return [...fusedFunctions(half), code];
}
