/** Steps whose every output combines several inputs. In f64 they work on values in the plain form. */
import type { Formula, IndexFormula } from "../../../runtime/program.ts";
import { COMPLEX_ZERO, type Complex, fromReal, join, select, split } from "../../ir/complex.ts";
import { all, type Condition, choose, within } from "../../ir/condition.ts";
import { type Node, real, ZERO } from "../../ir/graph.ts";
import { difference, divide, type Index, index, least, product, quotient, sum } from "../../ir/integer.ts";
import { range } from "../../math/number-theory.ts";
import { LONGEST_FOLD, type Reduction } from "../../recipe/steps.ts";
import { coordinate, type KernelBuilder, type Position, type View } from "../builder.ts";
import { combine, combineAll } from "../expressions/functions.ts";
import { PlainArithmetic } from "../expressions/plain.ts";
import { indexEntry, tableEntry } from "../tables.ts";
import { plainForm } from "./scaling.ts";

/** A running total's rounding error grows with its count of terms, so longer sums are taken in runs of this many. */
const LONGEST_RUN = 512;

type Term = (counter: Index) => Complex;

function loopOver(
  builder: KernelBuilder,
  count: Index,
  initial: Complex,
  term: Term,
  add: (a: Complex, b: Complex) => Complex,
): Complex {
  if (count.max > LONGEST_RUN) {
    const runAt = (run: Index): Complex => {
      const first = product(run, LONGEST_RUN);
      return loopOver(
        builder,
        least(difference(count, first), LONGEST_RUN),
        initial,
        (step) => term(sum(first, step)),
        add,
      );
    };
    return loopOver(builder, quotient(sum(count, LONGEST_RUN - 1), LONGEST_RUN), initial, runAt, add);
  }
  const { graph } = builder;
  const [total] = builder.fold(count, [join(graph, initial)], (counter, [soFar]) => [
    join(graph, add(split(graph, soFar), term(counter))),
  ]);
  return split(graph, total);
}

function sumOver(builder: KernelBuilder, count: Index, term: Term): Complex {
  const { graph } = builder;
  return loopOver(builder, count, COMPLEX_ZERO, term, (a, b) =>
    split(graph, graph.call("complex_add", join(graph, a), join(graph, b))),
  );
}

const plainWeight = (builder: KernelBuilder, formula: Formula, entry: Index): Node =>
  plainForm(builder, tableEntry(builder, formula, entry).re);

/** Each band keeps only the run from its first weight to its last, padded with zeros to whole strides. */
function filterbank(
  builder: KernelBuilder,
  { dim, rows }: Extract<Reduction, { kind: "filterbank" }>,
  view: View,
): View {
  const { graph } = builder;
  const { double, device } = builder.settings;
  // A turn of the loop waits for its weights, so it takes several at once. In f64 that would be too much code for a GPU.
  const stride = device.processor ? 4 : double ? 1 : 8;
  const bins = rows[0].length;
  const isSet = (weight: number): boolean => weight !== 0;
  const firstSet = rows.map((row) => Math.max(0, row.findIndex(isSet)));
  const turns = rows.map((row, band) => Math.ceil((row.findLastIndex(isSet) + 1 - firstSet[band]) / stride));
  // A CPU pays for a clamp on each bin. So its runs start early enough to end within the row, if they all can.
  const endsWithin = device.processor && turns.every((count) => Math.max(1, count) * stride <= bins);
  const firsts = firstSet.map((first, band) => (endsWithin ? Math.min(first, bins - turns[band] * stride) : first));
  const runs = rows.map((row, band) => range(turns[band] * stride).map((step) => row[firsts[band] + step] ?? 0));
  let end = 0;
  const starts = [0, ...runs.map((run) => (end += run.length))];
  const weights: Formula = { kind: "values", values: [...runs.flat(), 0] };
  const [firstBins, runStarts, runTurns] = [firsts, starts, turns].map(
    (values): IndexFormula => ({ kind: "indices", values }),
  );
  return (at) => {
    const weighed = (turn: Index, inTurn: number): Node => {
      const start = sum(indexEntry(builder, firstBins, coordinate(at, dim), bins - 1), product(turn, stride));
      const bin = endsWithin ? sum(least(start, bins - stride), inTurn) : least(sum(start, inTurn), bins - 1);
      const step = sum(product(turn, stride), inTurn);
      const weight = plainWeight(builder, weights, sum(indexEntry(builder, runStarts, coordinate(at, dim), end), step));
      return graph.call("real_mul", graph.node(view({ ...at, [dim]: bin }).re), weight);
    };
    const total = sumOver(
      builder,
      indexEntry(builder, runTurns, coordinate(at, dim), Math.ceil(bins / stride)),
      (turn) => {
        const terms = range(stride).map((inTurn) => weighed(turn, inTurn));
        return fromReal(real(terms.reduce((a, b) => graph.call("real_add", a, b))));
      },
    );
    return fromReal(total.re);
  };
}

function overlapAdd(builder: KernelBuilder, step: Extract<Reduction, { kind: "overlapAdd" }>, view: View): View {
  const { graph } = builder;
  const { frames, samples, time, hop, padding } = step;
  const mostFrames = Math.ceil(samples.size / hop);

  /** The real part is the sample, and the imaginary part the squared window. */
  function termAt(at: Position, frame: Index, position: Index): Complex {
    const sample = least(position, samples.size - 1);
    const weight = plainWeight(builder, step.window, sample);
    return {
      re: view({ ...at, [frames.name]: frame, [samples.name]: sample }).re,
      im: real(graph.call("real_mul", weight, weight)),
    };
  }

  function normalized(total: Complex, covered: Condition): Complex {
    const ratio = graph.call("real_div", graph.node(total.re), graph.node(total.im));
    return fromReal(graph.select(covered, real(ratio), ZERO));
  }

  // The lanes of a CPU would each take a loop alone, as its count may differ between them.
  if (builder.settings.device.processor && mostFrames <= LONGEST_FOLD)
    return (at) => {
      const [latest, inHop] = divide(sum(at[time.name], padding), hop);
      const frameCount = builder.size(frames.size);
      const terms = range(mostFrames).map((back) => {
        const [frame, sample] = [difference(latest, back), sum(inHop, back * hop)];
        const reaches = all(within(frame, frameCount), within(sample, samples.size));
        // A clamp would give neighbouring lanes one address, where this keeps them neighbours.
        const inFrame = choose(within(sample, samples.size), sample, least(inHop, samples.size - 1), samples.size - 1);
        const term = reaches && termAt(at, least(frame, difference(frameCount, 1)), inFrame);
        return term ? select(graph, reaches, term, COMPLEX_ZERO) : COMPLEX_ZERO;
      });
      const total = combineAll(new PlainArithmetic(graph, builder.settings.double), "sum", "complex", terms);
      const end = sum(product(frameCount, hop), samples.size - hop);
      return normalized(total, all(within(sum(at[time.name], padding), end), within(inHop, samples.size)));
    };
  return (at) => {
    const padded = sum(at[time.name], padding);
    const early = within(padded, samples.size);
    const first = choose(early, index(0), quotient(least(difference(padded, samples.size - hop), 2 ** 31), hop));
    const end = least(sum(quotient(padded, hop), 1), builder.size(frames.size));
    const covered = within(first, end);
    const count = choose(covered, difference(end, first), index(0), mostFrames);
    const total = sumOver(builder, count, (later) => {
      const frame = sum(first, later);
      return termAt(at, frame, difference(padded, product(frame, hop)));
    });
    return normalized(total, covered);
  };
}

type Fold = Extract<Reduction, { kind: "fold" }>;

/** Whether a reduction is written out, and so may read its values from other invocations. */
export const isUnrolled = (step: Reduction): boolean =>
  step.kind === "fold" &&
  typeof step.over.size === "number" &&
  (step.over.size <= LONGEST_FOLD || step.window !== undefined);

function fold(builder: KernelBuilder, step: Fold, view: View): View {
  const { graph, settings } = builder;
  const plain = new PlainArithmetic(graph, settings.double);
  const { name, type, over } = step;
  const count = builder.size(over.size);
  return (at) => {
    const term = (position: Index): Complex => view({ ...at, [over.name]: position });
    if (isUnrolled(step)) {
      const terms = range(count.constant).map((position) => term(index(position)));
      // On a GPU, a running total makes each term one fused multiply-add.
      const isRunning = step.window && !settings.device.processor;
      return isRunning
        ? terms.reduce((a, b) => combine(plain, name, type, a, b))
        : combineAll(plain, name, type, terms);
    }
    // A maximum may take its first value twice.
    const first = name === "sum" ? COMPLEX_ZERO : term(index(0));
    const total = loopOver(builder, count, first, term, (a, b) => combine(plain, name, type, a, b));
    return type === "real" ? fromReal(total.re) : total;
  };
}

export function reduce(builder: KernelBuilder, step: Reduction, view: View): View {
  if (step.kind === "filterbank") return filterbank(builder, step, view);
  return step.kind === "overlapAdd" ? overlapAdd(builder, step, view) : fold(builder, step, view);
}
