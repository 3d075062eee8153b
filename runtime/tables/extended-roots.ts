/** Roots of unity to 2^-61: the nearest of a few exact ones, turned by an angle so small that doubles suffice. */

/** The sum of a head, which is a multiple of 2^-16, and a rest of at most half that step. */
export type Extended = [head: number, rest: number];

const HEAD_STEPS = 2 ** 16;
const COARSE_ROOTS = 2048;
const FRACTION_BITS = 128n;
const ONE = 1n << FRACTION_BITS;
const PI = 0x3243f6a8885a308d313198a2e03707344n;

/** exp(i angle) by Taylor's series, in fixed point. */
function fixedCis(angle: bigint): bigint[] {
  const parts = [0n, 0n];
  for (let power = 0, term = ONE; term > 0n; term = ((term * angle) >> FRACTION_BITS) / BigInt(++power))
    parts[power & 1] += power & 2 ? -term : term;
  return parts;
}

/** For each, the real part's first 40 bits and its next 40, then the imaginary part's. */
function coarseRoots(): Float64Array {
  const [cos, sin] = fixedCis((2n * PI) / BigInt(COARSE_ROOTS));
  const values = new Float64Array(4 * COARSE_ROOTS);
  for (let at = 0, re = ONE, im = 0n; at < values.length; at += 4) {
    for (const [place, part] of [re, im].entries()) {
      // Rounding makes the zeros and ones exact.
      const digits = (part + (1n << 47n)) >> 48n;
      values.set([Number(digits >> 40n) * 2 ** -40, Number(BigInt.asUintN(40, digits)) * 2 ** -80], at + 2 * place);
    }
    [re, im] = [(re * cos + im * sin) >> FRACTION_BITS, (im * cos - re * sin) >> FRACTION_BITS];
  }
  return values;
}

let coarse: Float64Array | undefined;

function extendedSum(large: number, small: number): Extended {
  const head = Math.round((large + small) * HEAD_STEPS) / HEAD_STEPS;
  return [head, large - head + small];
}

/** The real and imaginary parts of exp(-2 pi i k / order), for any integer k whose magnitude is below 2^42. */
export function extendedRoot(order: number, k: number): [re: Extended, im: Extended] {
  coarse ??= coarseRoots();
  const nearest = Math.round((k * COARSE_ROOTS) / order);
  const angle = ((k * COARSE_ROOTS - nearest * order) / order) * ((2 * Math.PI) / COARSE_ROOTS);
  const sin = Math.sin(angle);
  const versine = 2 * Math.sin(angle / 2) ** 2;
  const at = 4 * (nearest & (COARSE_ROOTS - 1));
  const [re, im] = [coarse[at] + coarse[at + 1], coarse[at + 2] + coarse[at + 3]];
  return [
    extendedSum(coarse[at], coarse[at + 1] + (im * sin - re * versine)),
    extendedSum(coarse[at + 2], coarse[at + 3] - (re * sin + im * versine)),
  ];
}
