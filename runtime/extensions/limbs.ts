/** The tables of f64 at full accuracy. Here each real is two doubles: a head that f32 holds exactly, and the rest. */
import type { Extension } from "../context.ts";
import type { Features } from "../extension.ts";
import type { Formula } from "../program.ts";
import { evaluateTable } from "../tables/evaluate.ts";
import { extendedDft } from "../tables/extended-dft.ts";
import { extendedRoot } from "../tables/extended-roots.ts";
import { permute } from "../tables/permute.ts";

/** The order of the roots of unity, if a formula holds nothing but those and zeros. */
function orderOf(formula: Formula): number | undefined {
  if (formula.kind === "roots") return formula.order;
  if (formula.kind === "raderFilter") return formula.prime;
  return formula.kind === "chirp" || formula.kind === "chirpFilter" ? 2 * formula.n : undefined;
}

function fromDoubles(doubles: Float64Array, order?: number): Float64Array {
  const values = new Float64Array(2 * doubles.length);
  for (let at = 0; at < doubles.length; at += 2) {
    const [re, im] = [doubles[at], doubles[at + 1]];
    // A double is enough to tell which root it stands for.
    const parts =
      order && (re !== 0 || im !== 0)
        ? extendedRoot(order, Math.round((Math.atan2(-im, re) * order) / (2 * Math.PI)))
        : [re, im].map((part) => [Math.fround(part), part - Math.fround(part)]);
    for (let place = 0; place < 4; place++) values[2 * at + place] = parts[place >> 1][place & 1];
  }
  return values;
}

function spectrumOf(values: Float64Array, digits: number[]): Float64Array {
  const sums = extendedDft(values);
  const length = sums.length / 4;
  for (let at = 0; at < sums.length; at += 2) {
    const head = Math.fround((sums[at] + sums[at + 1]) / length);
    sums[at + 1] = (sums[at] - head * length + sums[at + 1]) / length;
    sums[at] = head;
  }
  const weightOf = (level: number): number => digits.slice(0, level).reduce((weight, size) => weight * size, 1);
  return permute(
    sums,
    digits.map((size, level) => [size, weightOf(level)]),
    4,
  );
}

function extendedValues(formula: Formula, features: Partial<Features>): Float64Array {
  if (formula.kind === "permuted") return permute(extendedValues(formula.of, features), formula.digits, 4);
  if (formula.kind === "dft") return spectrumOf(extendedValues(formula.of, features), formula.digits);
  return fromDoubles(evaluateTable([formula], features), orderOf(formula));
}

export const limbs: Extension = {
  limbs({ of }, features) {
    const values = extendedValues(of, features);
    const half = values.length / 2;
    const planes = new Float64Array(values.length);
    for (let at = 0; at < half; at++) [planes[at], planes[half + at]] = [values[2 * at], values[2 * at + 1]];
    return planes;
  },
};
