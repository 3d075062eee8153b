/** The tables of Bluestein's and Rader's algorithms. */
import type { Extension } from "../context.ts";
import { dft } from "../tables/dft.ts";
import { evaluateTable } from "../tables/evaluate.ts";
import { permute } from "../tables/permute.ts";
import { storeRoot } from "../tables/roots.ts";

function chirp({ n }: { n: number }): Float64Array {
  const values = new Float64Array(2 * n);
  // j * j can pass 2 ** 53, so it is kept modulo 2 n and updated by adding 2 j + 1.
  for (let j = 0, square = 0; j < n; square = (square + 2 * j + 1) % (2 * n), j++) storeRoot(values, j, 2 * n, square);
  return values;
}

function powers({ prime, generator }: { prime: number; generator: number }): Uint32Array {
  const values = new Uint32Array(prime - 1);
  // Multiplying by the generator's high and low 16 bits in turn keeps each product below 2 ** 53.
  const high = generator >>> 16;
  const low = generator & 0xffff;
  for (let j = 0, power = 1; j < values.length; j++) {
    values[j] = power;
    power = (((power * high) % prime) * 0x10000 + power * low) % prime;
  }
  return values;
}

export const primes: Extension = {
  chirp,
  powers,
  chirpFilter({ n, length, bins = n }) {
    const source = chirp({ n });
    const values = new Float64Array(2 * length);
    for (let lag = 1 - n; lag < bins; lag++) {
      const [j, at] = lag < 0 ? [-lag, length + lag] : [lag, lag];
      values[2 * at] = source[2 * j];
      values[2 * at + 1] = -source[2 * j + 1];
    }
    return values;
  },
  raderFilter(formula) {
    const exponents = powers(formula);
    const values = new Float64Array(2 * exponents.length);
    for (let j = 0; j < exponents.length; j++)
      storeRoot(values, j, formula.prime, exponents[j && exponents.length - j]);
    return values;
  },
  permuted: ({ of, digits }, features) => permute(evaluateTable([of], features), digits, of.kind === "powers" ? 1 : 2),
  dft: ({ of, digits }, features) => dft(evaluateTable([of], features), digits),
};
