/** What one butterfly reads, computes and writes. */

import { add, COMPLEX_ZERO, type Complex, select, subtract, times } from "../../ir/complex.ts";
import { ALWAYS, all, type Condition, equal } from "../../ir/condition.ts";
import { divide, type Index, index, product, sum } from "../../ir/integer.ts";
import { range } from "../../math/number-theory.ts";
import type { Butterfly } from "../../recipe/steps.ts";
import type { KernelBuilder, Position } from "../builder.ts";
import { twiddledDft } from "./twiddles.ts";

/** One invocation's share of an operation, along its dimension. */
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

export function butterfly(builder: KernelBuilder, operation: Butterfly, item: Index, at: Position): Item {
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
