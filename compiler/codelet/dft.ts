/** Forward DFTs of any small size, as the textbook gives them. The graph's simplifier does the rest. */
import { primeFactors, range } from "../math/number-theory.ts";
import { exactRoot, snap } from "../math/roots.ts";

/** All that a DFT asks of its values: they may be pairs of reals, or whole vectors. */
export interface Algebra<T> {
  add: (a: T, b: T) => T;
  times: (value: T, factor: number) => T;
  timesI: (value: T) => T;
}

/** With `callSmaller`, a composite size is two rounds of calls to smaller DFTs. */
export function dft<T>({ add, times, timesI }: Algebra<T>, input: T[], callSmaller?: (x: T[]) => T[]): T[] {
  const smaller = callSmaller ?? transform;
  const subtract = (a: T, b: T): T => add(a, times(b, -1));
  const decimate = (x: T[], step: number, start: number): T[] => x.filter((_, j) => j % step === start);

  function turn(value: T, n: number, k: number): T {
    const [cosine, sine] = exactRoot(n, k);
    return add(times(value, cosine), times(timesI(value), sine));
  }

  function transform(x: T[]): T[] {
    const n = x.length;
    if (n === 1) return x;
    if (n === 2) return [add(x[0], x[1]), subtract(x[0], x[1])];
    const factors = primeFactors(n);
    const [prime] = factors;
    const primePower = prime ** factors.filter((factor) => factor === prime).length;
    if (primePower < n) return primeFactor(x, primePower);
    if (prime === 2) return callSmaller ? cooleyTukey(x, 4) : splitRadix(x);
    return n === prime ? symmetric(x) : cooleyTukey(x, prime);
  }

  function splitRadix(x: T[]): T[] {
    const n = x.length;
    const quarter = n / 4;
    const even = transform(decimate(x, 2, 0));
    const [first, third] = [1, 3].map((start) =>
      transform(decimate(x, 4, start)).map((value, k) => turn(value, n, start * k)),
    );
    return range(n).map((bin) => {
      const k = bin % quarter;
      const quadrant = (bin - k) / quarter;
      const odd = quadrant % 2 === 0 ? add(first[k], third[k]) : timesI(subtract(third[k], first[k]));
      return (quadrant < 2 ? add : subtract)(even[bin % (n / 2)], odd);
    });
  }

  function cooleyTukey(x: T[], radix: number): T[] {
    const n = x.length;
    const span = n / radix;
    const parts = range(radix).map((start) => smaller(decimate(x, radix, start)));
    const joined = range(span).map((k) => smaller(parts.map((part, j) => turn(part[k], n, j * k))));
    return range(n).map((bin) => joined[bin % span][Math.floor(bin / span)]);
  }

  /** Good and Thomas: coprime factors need no twiddles. */
  function primeFactor(x: T[], rows: number): T[] {
    const n = x.length;
    const columns = n / rows;
    const parts = range(rows).map((row) =>
      smaller(range(columns).map((column) => x[(row * columns + column * rows) % n])),
    );
    const joined = range(columns).map((k) => smaller(parts.map((part) => part[k])));
    return range(n).map((bin) => joined[bin % columns][bin % rows]);
  }

  /** An odd prime: bins k and n - k share their cosine sum and their sine sum. */
  function symmetric(x: T[]): T[] {
    const n = x.length;
    const half = range((n - 1) / 2).map((j) => j + 1);
    const fold = (j: number): number => Math.min(j % n, n - (j % n));
    const even = (j: number): T => add(x[j], x[n - j]);
    const cosine = (j: number): number => exactRoot(n, j)[0];
    const total = (terms: T[]): T => terms.reduce((a, b) => add(a, b));

    // Where -1 has a square root, it pairs up both the inputs and the bins, which halves the cosine products.
    const partner = half.find((j) => (j * j + 1) % n === 0);
    const cosineSum = (k: number): T => {
      if (!partner) return total([x[0], ...half.map((j) => times(even(j), cosine(j * k)))]);
      const leaders = half.filter((j) => j < fold(j * partner));
      const [mean, swing] = [1, -1].map((sign) =>
        leaders.map((j) => {
          const weight = snap((cosine(j * k) + sign * cosine(j * k * partner)) / 2);
          return times(add(even(j), times(even(fold(j * partner)), sign)), weight);
        }),
      );
      return add(total([x[0], ...mean]), total(swing));
    };

    return range(n).map((bin) => {
      const k = fold(bin);
      const sines = half.map((j) => times(subtract(x[j], x[n - j]), exactRoot(n, j * k)[1]));
      return (bin === k ? add : subtract)(cosineSum(k), timesI(total(sines)));
    });
  }

  return transform(input);
}
