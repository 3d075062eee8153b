/**
 * A butterfly's constants with more than a double's bits. Every stage of a radix would repeat a constant's rounding
 * error, so those errors would add up where the others average out.
 */
import { type Extended, extendedRoot } from "../../../runtime/tables/extended-roots.ts";
import { wordsOf } from "../../constant.ts";
import { ROOT_BITS } from "./grids.ts";

const LARGEST_RADIX = 32;
/** The primes whose butterflies weigh by half the sum and half the difference of two cosines. */
const PAIRING_PRIMES = [5, 13, 17, 29];
/** How far the compiler's own doubles may be from those constants. */
const ROUNDING = 4e-16;

const partsOf = (order: number): Extended[][] => Array.from({ length: order }, (_, k) => extendedRoot(order, k));

function butterflyConstants(): Extended[] {
  const parts = Array.from({ length: LARGEST_RADIX }, (_, place) => partsOf(place + 1)).flat(2);
  const halfSums = PAIRING_PRIMES.flatMap((prime) => {
    const cosines = partsOf(prime).map(([cosine]) => cosine);
    return cosines.flatMap((a) =>
      cosines.flatMap((b) => [1, -1].map((sign): Extended => [(a[0] + sign * b[0]) / 2, (a[1] + sign * b[1]) / 2])),
    );
  });
  return [...parts, ...halfSums];
}

let known: Extended[] | undefined;

/** The constant of a butterfly that this double stands for, or else the double itself. */
function extended(value: number): Extended {
  known ??= butterflyConstants();
  const step = 2 ** -ROOT_BITS;
  const head = Math.round(value / step) * step;
  const match = known.find(([high, rest]) => Math.abs(high + rest - Math.abs(value)) < ROUNDING);
  const rest = match ? Math.sign(value) * match[0] - head + Math.sign(value) * match[1] : value - head;
  return [head, rest];
}

/** WGSL for a factor of about 1 or less, on the grid of the roots. */
export function rootConstant(value: number): string {
  const [head, rest] = extended(value);
  return `fft_constant(${wordsOf([head, Math.fround(rest), rest - Math.fround(rest)])})`;
}
