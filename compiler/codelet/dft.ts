/** Forward DFTs of any small size, as the textbook gives them. The graph's simplifier does the rest. */
import { add, COMPLEX_ZERO, type Complex, multiply, subtract, times, timesI } from "../ir/complex.ts";
import { constant, type Graph } from "../ir/graph.ts";
import { primeFactors, range } from "./number-theory.ts";
import { exactRoot, snap } from "./roots.ts";

/** exp(-2 pi i k / n) as a constant. */
export function rootOfUnity(n: number, k: number): Complex {
  const [re, im] = exactRoot(n, k);
  return { re: constant(re), im: constant(im) };
}

export function dft(graph: Graph, x: Complex[]): Complex[] {
  const n = x.length;
  if (n === 1) return x;
  if (n === 2) return [add(graph, x[0], x[1]), subtract(graph, x[0], x[1])];
  const factors = primeFactors(n);
  const [prime] = factors;
  const primePower = prime ** factors.filter((factor) => factor === prime).length;
  if (primePower < n) return primeFactor(graph, x, primePower);
  if (prime === 2) return splitRadix(graph, x);
  return n === prime ? symmetric(graph, x) : cooleyTukey(graph, x, prime);
}

const decimate = (x: Complex[], step: number, start: number): Complex[] => x.filter((_, j) => j % step === start);

function splitRadix(graph: Graph, x: Complex[]): Complex[] {
  const n = x.length;
  const quarter = n / 4;
  const even = dft(graph, decimate(x, 2, 0));
  const [first, third] = [1, 3].map((start) =>
    dft(graph, decimate(x, 4, start)).map((value, k) => multiply(graph, value, rootOfUnity(n, start * k))),
  );
  return range(n).map((bin) => {
    const k = bin % quarter;
    const turn = (bin - k) / quarter;
    const odd = turn % 2 === 0 ? add(graph, first[k], third[k]) : timesI(subtract(graph, third[k], first[k]));
    return (turn < 2 ? add : subtract)(graph, even[bin % (n / 2)], odd);
  });
}

function cooleyTukey(graph: Graph, x: Complex[], radix: number): Complex[] {
  const n = x.length;
  const span = n / radix;
  const parts = range(radix).map((start) => dft(graph, decimate(x, radix, start)));
  const joined = range(span).map((k) =>
    dft(
      graph,
      parts.map((part, j) => multiply(graph, part[k], rootOfUnity(n, j * k))),
    ),
  );
  return range(n).map((bin) => joined[bin % span][Math.floor(bin / span)]);
}

/** Good and Thomas: coprime factors need no twiddles. */
function primeFactor(graph: Graph, x: Complex[], rows: number): Complex[] {
  const n = x.length;
  const columns = n / rows;
  const parts = range(rows).map((row) =>
    dft(
      graph,
      range(columns).map((column) => x[(row * columns + column * rows) % n]),
    ),
  );
  const joined = range(columns).map((k) =>
    dft(
      graph,
      parts.map((part) => part[k]),
    ),
  );
  return range(n).map((bin) => joined[bin % columns][bin % rows]);
}

/** An odd prime: bins k and n - k share their cosine sum and their sine sum. */
function symmetric(graph: Graph, x: Complex[]): Complex[] {
  const n = x.length;
  const half = range((n - 1) / 2).map((j) => j + 1);
  const fold = (j: number): number => Math.min(j % n, n - (j % n));
  const even = (j: number): Complex => add(graph, x[j], x[n - j]);
  const cosine = (j: number): number => exactRoot(n, j % n)[0];
  const total = (start: Complex, terms: Complex[]): Complex => terms.reduce((a, b) => add(graph, a, b), start);

  // Where -1 has a square root, it pairs up both the inputs and the bins, which halves the cosine products.
  const partner = half.find((j) => (j * j + 1) % n === 0);
  const cosineSum = (k: number): Complex => {
    if (!partner)
      return total(
        x[0],
        half.map((j) => times(even(j), cosine(j * k))),
      );
    const leaders = half.filter((j) => j < fold(j * partner));
    const [mean, swing] = [1, -1].map((sign) =>
      leaders.map((j) => {
        const weight = snap((cosine(j * k) + sign * cosine(j * k * partner)) / 2);
        return times(add(graph, even(j), times(even(fold(j * partner)), sign)), weight);
      }),
    );
    return add(graph, total(x[0], mean), total(COMPLEX_ZERO, swing));
  };

  return range(n).map((bin) => {
    const k = fold(bin);
    const sines = half.map((j) => times(subtract(graph, x[j], x[n - j]), exactRoot(n, (j * k) % n)[1]));
    return (bin === k ? add : subtract)(graph, cosineSum(k), timesI(total(COMPLEX_ZERO, sines)));
  });
}
