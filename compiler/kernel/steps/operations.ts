/** What one work item of a stage reads, computes and writes along one dimension. */

import {
  add,
  COMPLEX_ZERO,
  type Complex,
  conjugate,
  multiply,
  select,
  subtract,
  times,
  timesI,
} from "../../ir/complex.ts";
import { ALWAYS, all, type Condition, equal, not } from "../../ir/condition.ts";
import { ZERO } from "../../ir/graph.ts";
import { difference, divide, type Index, index, product, remainder, sum } from "../../ir/integer.ts";
import { range } from "../../math/number-theory.ts";
import { roots } from "../../recipe/formulas.ts";
import type { Butterfly, Operation } from "../../recipe/steps.ts";
import type { KernelBuilder, Position } from "../builder.ts";
import { tableEntry } from "../tables.ts";
import { twiddledDft } from "./twiddles.ts";

export interface Item {
  reads: Index[];
  compute: (values: Complex[]) => Complex[];
  writes: { position: Index; valid: Condition }[];
}

/**
 * Rader's element 0 is the last of `values`. Where `first` holds, the first is the sum of all other elements. Their total
 * becomes the result's bin 0, and element 0 is added to that sum so that the convolution adds it to every other bin.
 */
function foldSpare({ graph }: KernelBuilder, prime: number, values: Complex[], first: Condition): Complex[] {
  const [total, spare] = [values[0], values[values.length - 1]];
  // The filter's bin 0 is -1 / (prime - 1), and is multiplied in next.
  const lifted = select(graph, first, subtract(graph, total, times(spare, prime - 1)), total);
  return [lifted, ...values.slice(1, -1), select(graph, first, add(graph, total, spare), COMPLEX_ZERO)];
}

function butterfly(builder: KernelBuilder, operation: Butterfly, item: Index, at: Position): Item {
  const { size, radix, span, transposed } = operation;
  // Item 0 carries Rader's spare element. An item that cannot be that one must not ask an exchange for it.
  const isFirst = equal(item, 0);
  const spare = isFirst ? operation.spare : undefined;
  const [group, bin] = divide(item, span);
  const strided = range(radix).map((leg) => sum(item, (leg * size) / radix));
  const sorted = range(radix).map((leg) => sum(product(group, span * radix), bin, leg * span));
  const [reads, writes] = transposed ? [sorted, strided] : [strided, sorted];
  return {
    reads: spare ? [...reads, index(size)] : reads,
    compute: (values) => {
      const result = [...twiddledDft(builder, operation, bin, at, values.slice(0, radix)), ...values.slice(radix)];
      const reachesSpectrum = !transposed && span * radix === size;
      if (!spare || !reachesSpectrum) return result;
      const holdsBinZero = all(isFirst, ...operation.earlier.map(({ name }) => equal(at[name], 0)));
      return foldSpare(builder, spare, result, holdsBinZero);
    },
    writes: [
      ...writes.map((position) => ({ position, valid: ALWAYS })),
      ...(spare ? [{ position: index(size), valid: isFirst }] : []),
    ],
  };
}

/** Between the FFT of packed pairs of reals and their spectrum. Bins k and size - k come from the same two values. */
function realPostprocess(
  builder: KernelBuilder,
  { size, inverse }: Extract<Operation, { kind: "realPostprocess" }>,
  item: Index,
): Item {
  const { graph } = builder;
  const opposite = difference(size, item);
  const edge = equal(item, 0);
  const centre = size % 2 === 0 && equal(item, size / 2);
  const root = builder.prefetch(tableEntry(builder, roots(2 * size, Math.floor(size / 2) + 1), item), false);
  return {
    reads: [item, inverse ? opposite : remainder(opposite, size)],
    compute: (values) => {
      // The first and last bins of a real signal are real, whatever the input holds.
      const [low, high] = inverse ? values.map(({ re, im }) => ({ re, im: graph.select(edge, ZERO, im) })) : values;
      const even = add(graph, low, conjugate(high));
      const odd = multiply(
        graph,
        subtract(graph, low, conjugate(high)),
        inverse ? timesI(conjugate(root)) : timesI(times(root, -1)),
      );
      return [add(graph, even, odd), conjugate(subtract(graph, even, odd))].map((value) =>
        times(value, inverse ? 1 : 0.5),
      );
    },
    writes: [
      { position: item, valid: ALWAYS },
      {
        position: inverse ? remainder(opposite, size) : opposite,
        valid: all(not(centre), inverse ? not(edge) : ALWAYS),
      },
    ],
  };
}

/** `at` gives the item's number in the operation's dimension, and its position in the others. */
export function workItem(builder: KernelBuilder, operation: Operation, at: Position): Item {
  const item = at[operation.dim];
  return operation.kind === "realPostprocess"
    ? realPostprocess(builder, operation, item)
    : butterfly(builder, operation, item, at);
}
