/** Steps whose every output is a loop over inputs. They work on plain values, outside `normalizeExponent` and `restoreExponent`. */
import type { Formula, IndexFormula } from "../../../runtime/program.ts";
import { type Complex, fromReal } from "../../ir/complex.ts";
import { choose, within } from "../../ir/condition.ts";
import { type Real, real, ZERO } from "../../ir/graph.ts";
import { difference, type Index, index, least, product, quotient, sum, variable } from "../../ir/integer.ts";
import { range } from "../../math/number-theory.ts";
import type { Reduction } from "../../recipe/steps.ts";
import type { Kernel, View } from "../context.ts";
import { indexEntry, tableEntry } from "../tables.ts";

/** A running total's rounding error grows with its count of terms, so longer sums are taken in runs of this many. */
const LONGEST_RUN = 512;

function loop(kernel: Kernel, count: Index, term: (counter: Index) => Complex): Complex {
  if (count.max > LONGEST_RUN) {
    return loop(kernel, quotient(sum(count, LONGEST_RUN - 1), LONGEST_RUN), (run) => {
      const first = product(run, LONGEST_RUN);
      return loop(kernel, least(difference(count, first), LONGEST_RUN), (step) => term(sum(first, step)));
    });
  }
  const counter = kernel.printer.freshName("k");
  const outside = kernel.prefetched.length;
  const summed = kernel.join(term(variable(counter, count.max - 1)));
  // Loads that depend on the counter cannot be issued early.
  kernel.prefetched.length = outside;
  return kernel.split(kernel.graph.loop(counter, count, summed));
}

function plainWeight(kernel: Kernel, formula: Formula, entry: Index): Real {
  const { re } = tableEntry(kernel, formula, entry);
  return kernel.settings.double ? real(kernel.graph.wgsl`fft_restore_exponent(${re}, fft_exponent_of_one)`) : re;
}

/** Each band keeps only the run from its first weight to its last, padded with zeros to whole strides. */
function filterbank(kernel: Kernel, { dim, rows }: Extract<Reduction, { kind: "filterbank" }>, view: View): View {
  const { graph } = kernel;
  // A turn of the loop waits for its weights, so it takes several at once. In f64 that would be too much code.
  const stride = kernel.settings.double ? 1 : 8;
  const isSet = (weight: number): boolean => weight !== 0;
  const firsts = rows.map((row) => Math.max(0, row.findIndex(isSet)));
  const turns = rows.map((row, band) => Math.ceil((row.findLastIndex(isSet) + 1 - firsts[band]) / stride));
  const runs = rows.map((row, band) => range(turns[band] * stride).map((step) => row[firsts[band] + step] ?? 0));
  let end = 0;
  const starts = [0, ...runs.map((run) => (end += run.length))];
  const weights: Formula = { kind: "values", values: [...runs.flat(), 0] };
  const [firstBins, runStarts, runTurns] = [firsts, starts, turns].map(
    (values): IndexFormula => ({ kind: "indices", values }),
  );
  const bins = rows[0].length;
  return (at) => {
    const weighed = (step: Index): Real => {
      const bin = least(sum(indexEntry(kernel, firstBins, at[dim], bins - 1), step), bins - 1);
      const weight = plainWeight(kernel, weights, sum(indexEntry(kernel, runStarts, at[dim], end), step));
      return real(graph.wgsl`real_mul(${view({ ...at, [dim]: bin }).re}, ${weight})`);
    };
    const total = loop(kernel, indexEntry(kernel, runTurns, at[dim], Math.ceil(bins / stride)), (turn) => {
      const terms = range(stride).map((step) => weighed(sum(product(turn, stride), step)));
      return fromReal(terms.reduce((a, b) => real(graph.wgsl`real_add(${a}, ${b})`)));
    });
    return fromReal(total.re);
  };
}

function overlapAdd(kernel: Kernel, step: Extract<Reduction, { kind: "overlapAdd" }>, view: View): View {
  const { graph } = kernel;
  const { frames, samples, time, hop, padding } = step;
  return (at) => {
    const padded = sum(at[time.name], padding);
    const early = within(padded, samples.size);
    const first = choose(early, index(0), quotient(least(difference(padded, samples.size - hop), 2 ** 31), hop));
    const end = least(sum(quotient(padded, hop), 1), kernel.size(frames.size));
    const covered = within(first, end);
    const count = choose(covered, difference(end, first), index(0), Math.ceil(samples.size / hop));
    // The real part sums the samples, and the imaginary part the squared windows.
    const total = loop(kernel, count, (later) => {
      const frame = sum(first, later);
      const sample = least(difference(padded, product(frame, hop)), samples.size - 1);
      const weight = plainWeight(kernel, step.window, sample);
      return {
        re: view({ ...at, [frames.name]: frame, [samples.name]: sample }).re,
        im: real(graph.wgsl`real_mul(${weight}, ${weight})`),
      };
    });
    return fromReal(graph.select(covered, real(graph.wgsl`real_div(${total.re}, ${total.im})`), ZERO));
  };
}

export function reduce(kernel: Kernel, step: Reduction, view: View): View {
  if (step.kind === "filterbank") return filterbank(kernel, step, view);
  if (step.kind === "overlapAdd") return overlapAdd(kernel, step, view);
  return (at) => loop(kernel, kernel.size(step.over.size), (term) => view({ ...at, [step.over.name]: term }));
}
