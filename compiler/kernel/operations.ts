/** What one work item of a stage reads, computes and writes along one dimension. */
import type { Formula } from "../../runtime/program.ts";
import { range } from "../codelet/number-theory.ts";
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
} from "../ir/complex.ts";
import { ALWAYS, all, type Condition, equal, not } from "../ir/condition.ts";
import { ZERO } from "../ir/graph.ts";
import { difference, divide, type Index, index, isConstant, product, remainder, sum } from "../ir/integer.ts";
import { roots } from "../plan/formulas.ts";
import type { Operation } from "../plan/steps.ts";
import { loadedPowers, twiddleStep } from "../plan/twiddles.ts";
import { complexProduct, smallDft } from "./arithmetic.ts";
import type { Kernel, Position } from "./context.ts";
import { tableEntry } from "./tables.ts";

export interface Item {
  reads: Index[];
  compute: (values: Complex[]) => Complex[];
  writes: { position: Index; valid: Condition }[];
}

type Butterfly = Extract<Operation, { kind: "butterfly" }>;

/**
 * Multiplies each leg by its power of the root for the bin found so far. That bin has one digit from each earlier pass
 * and one from this, and each digit has its own small table.
 */
function twiddled(kernel: Kernel, operation: Butterfly, bin: Index, at: Position, legs: Complex[]): Complex[] {
  const { radix, span, earlier, earlierBins, inverse } = operation;
  const order = earlierBins * span * radix;
  const digits = [
    { value: bin, count: span, step: earlierBins },
    ...earlier.map(({ name, size, weight }) => ({ value: at[name], count: size, step: weight })),
  ];
  const loadsAll = digits.every(({ value }) => isConstant(value)) || (kernel.settings.double && earlier.length === 0);
  const multipliers = loadedPowers(radix, loadsAll);
  const tables = digits.map(
    ({ count, step }): Formula => ({ kind: "roots", order, multipliers, count, start: 0, step }),
  );
  const loaded = multipliers.map((_, row) =>
    digits
      .map(({ value, count }, place) =>
        kernel.prefetch(tableEntry(kernel, tables[place], sum(value, row * count)), earlier.length > 0),
      )
      .reduce((a, b) => complexProduct(kernel, a, b)),
  );
  const power = (exponent: number): Complex => {
    const row = multipliers.findLastIndex((multiplier) => multiplier <= exponent);
    const rest = exponent - multipliers[row];
    return rest === 0 ? loaded[row] : complexProduct(kernel, loaded[row], power(rest));
  };
  const step = twiddleStep(radix, loadsAll);
  return legs.map((value, leg) =>
    [leg % step, leg - (leg % step)]
      .filter((exponent) => exponent > 0)
      .reduce((turned, exponent) => complexProduct(kernel, turned, power(exponent), inverse), value),
  );
}

/** Rader: the sum of all elements is bin 0 of the result, and element 0 is added to every other bin. */
function foldSpare({ graph }: Kernel, prime: number, values: Complex[], first: Condition): Complex[] {
  const [total, spare] = [values[0], values[values.length - 1]];
  // The filter's bin 0 is -1 / (prime - 1), and is multiplied in next.
  const lifted = select(graph, first, subtract(graph, total, times(spare, prime - 1)), total);
  return [lifted, ...values.slice(1, -1), select(graph, first, add(graph, total, spare), COMPLEX_ZERO)];
}

function butterfly(kernel: Kernel, operation: Butterfly, item: Index, at: Position): Item {
  const { size, radix, span, inverse, transposed, spare } = operation;
  const [group, bin] = divide(item, span);
  const strided = range(radix).map((leg) => sum(item, (leg * size) / radix));
  const sorted = range(radix).map((leg) => sum(product(group, span * radix), bin, leg * span));
  const [reads, writes] = transposed ? [sorted, strided] : [strided, sorted];
  const twiddle = (legs: Complex[]): Complex[] => twiddled(kernel, operation, bin, at, legs);
  return {
    reads: spare ? [...reads, index(size)] : reads,
    compute: (values) => {
      const legs = values.slice(0, radix);
      const result = [
        ...(transposed ? twiddle(smallDft(kernel, legs, inverse)) : smallDft(kernel, twiddle(legs), inverse)),
        ...values.slice(radix),
      ];
      if (!spare || transposed || span * radix < size) return result;
      return foldSpare(
        kernel,
        spare,
        result,
        all(equal(item, 0), ...operation.earlier.map(({ name }) => equal(at[name], 0))),
      );
    },
    writes: [
      ...writes.map((position) => ({ position, valid: ALWAYS })),
      ...(spare ? [{ position: index(size), valid: equal(item, 0) }] : []),
    ],
  };
}

/** Bins k and size - k come from the same two values, in either direction. */
function mirror(kernel: Kernel, { size, inverse }: Extract<Operation, { kind: "mirror" }>, item: Index): Item {
  const { graph } = kernel;
  const opposite = difference(size, item);
  const edge = equal(item, 0);
  const centre = size % 2 === 0 && equal(item, size / 2);
  const root = tableEntry(kernel, roots(2 * size, Math.floor(size / 2) + 1), item);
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

/** The item is the one at `at` in the operation's dimension. */
export function workItem(kernel: Kernel, operation: Operation, at: Position): Item {
  const item = at[operation.dim];
  return operation.kind === "mirror" ? mirror(kernel, operation, item) : butterfly(kernel, operation, item, at);
}
