/** Between the FFT of packed pairs of reals and their spectrum. Bins k and size - k come from the same two values. */
import { add, type Complex, conjugate, multiply, select, subtract, times, timesI } from "../../ir/complex.ts";
import { ALWAYS, all, type Condition, choose, equal, not } from "../../ir/condition.ts";
import { type Graph, ZERO } from "../../ir/graph.ts";
import { difference, type Index, index, remainder, sum } from "../../ir/integer.ts";
import { range } from "../../math/number-theory.ts";
import { roots } from "../../recipe/formulas.ts";
import type { Butterfly, RealPostprocess } from "../../recipe/steps.ts";
import type { KernelBuilder, Position } from "../builder.ts";
import { tableEntry } from "../tables.ts";
import { butterfly, type Item } from "./butterflies.ts";

const rootOf = (builder: KernelBuilder, { size }: RealPostprocess, bin: Index): Complex =>
  builder.prefetch(tableEntry(builder, roots(2 * size, Math.floor(size / 2) + 1), bin), false);

function untangleParts(graph: Graph, [a, b]: Complex[], turn: Complex): Complex[] {
  const even = add(graph, a, b);
  const odd = multiply(graph, subtract(graph, a, b), turn);
  return [add(graph, even, odd), subtract(graph, even, odd)];
}

/** The values at a bin and at its opposite, from those on the other side of the post-processing. */
function untangle(
  { graph, settings }: KernelBuilder,
  inverse: boolean,
  bin: Index,
  root: Complex,
  values: Complex[],
): Complex[] {
  // The first and last bins of a real signal are real, whatever the input holds.
  const [low, high] = inverse
    ? values.map(({ re, im }) => ({ re, im: graph.select(equal(bin, 0), ZERO, im) }))
    : values;
  const turn = inverse ? timesI(conjugate(root)) : timesI(times(root, -1));
  const legs = [low, conjugate(high)];
  const [lower, upper] = (settings.fullAccuracy?.untangle ?? untangleParts)(graph, legs, turn);
  return [lower, conjugate(upper)].map((value) => times(value, inverse ? 1 : 0.5));
}

function alone(builder: KernelBuilder, operation: RealPostprocess, bin: Index): Item {
  const { size, inverse } = operation;
  const opposite = difference(size, bin);
  const centre = size % 2 === 0 && equal(bin, size / 2);
  const root = rootOf(builder, operation, bin);
  return {
    reads: [bin, inverse ? opposite : remainder(opposite, size)],
    compute: (values) => untangle(builder, inverse, bin, root, values),
    writes: [
      { position: bin, valid: ALWAYS },
      {
        position: inverse ? remainder(opposite, size) : opposite,
        valid: all(not(centre), inverse ? not(equal(bin, 0)) : ALWAYS),
      },
    ],
  };
}

/** A bin in the lower half, and where it and its opposite lie among the values of two butterflies. */
interface BinPair {
  bin: Index;
  root: Complex;
  valid: Condition;
  low: number;
  high: number;
  highInFirst: number;
}

/**
 * Of `count` butterflies, numbers j and count - j have opposite bins, so an item that does both needs no exchange. Item
 * 0 does those that are their own opposites: number 0, and count / 2 if there is one. It also has the centre bin.
 */
function withButterflies(
  builder: KernelBuilder,
  operation: RealPostprocess,
  paired: Butterfly,
  item: Index,
  at: Position,
): Item {
  const { graph, settings } = builder;
  const { size, inverse } = operation;
  const { radix } = paired;
  const count = size / radix;
  const isFirst = equal(item, 0);
  const otherNumber =
    count % 2 === 0
      ? difference(count - 1, remainder(sum(item, count / 2 - 1), count / 2))
      : remainder(difference(count, item), count);
  const numbers = [item, otherNumber];
  const butterflies = numbers.map((number) => butterfly(builder, paired, number, at));
  const exist = [ALWAYS, count % 2 === 0 ? ALWAYS : not(isFirst)];

  const pairs = numbers.flatMap((number, side) =>
    range(side === 0 ? Math.ceil(radix / 2) : Math.floor(radix / 2)).map((leg): BinPair => {
      const bin = sum(number, leg * count);
      // In f32 a product costs less than a load.
      const root = settings.double
        ? rootOf(builder, operation, bin)
        : multiply(graph, rootOf(builder, operation, number), rootOf(builder, operation, index(leg * count)));
      const high = (2 - side) * radix - 1 - leg;
      const highInFirst = side === 0 ? (radix - leg) % radix : count % 2 === 0 ? high + radix : high;
      return { bin, root, valid: exist[side], low: side * radix + leg, high, highInFirst };
    }),
  );
  const centreSlot = (radix % 2) * radix + Math.floor(radix / 2);
  const hasCentre = size % 2 === 0 && isFirst !== false;
  const centre = index(size / 2);
  const atCentre = (value: Complex): Complex =>
    untangle(builder, inverse, centre, rootOf(builder, operation, centre), [value, value])[0];
  const bins = [
    ...pairs.flatMap(({ bin, valid }) => [bin, difference(size, bin)].map((position) => ({ position, valid }))),
    // Were its position a constant, every invocation would seem to hold it.
    ...(hasCentre ? [{ position: choose(isFirst, centre, index(0)), valid: isFirst }] : []),
  ];
  const transform = (values: Complex[]): Complex[] =>
    butterflies.flatMap(({ compute }, side) => compute(values.slice(side * radix, (side + 1) * radix)));

  function toBins(inputs: Complex[]): Complex[] {
    const values = transform(inputs);
    const results = pairs.flatMap(({ bin, root, low, high, highInFirst }) =>
      untangle(builder, false, bin, root, [values[low], select(graph, isFirst, values[highInFirst], values[high])]),
    );
    return hasCentre ? [...results, atCentre(values[centreSlot])] : results;
  }

  function fromBins(inputs: Complex[]): Complex[] {
    const [usual, inFirst]: Complex[][] = [[], []];
    for (const [place, { bin, root, low, high, highInFirst }] of pairs.entries()) {
      const [lower, upper] = untangle(builder, true, bin, root, inputs.slice(2 * place, 2 * place + 2));
      if (highInFirst !== low && highInFirst !== high) inFirst[highInFirst] = upper;
      [usual[low], usual[high]] = [lower, upper];
    }
    if (hasCentre) inFirst[centreSlot] = atCentre(inputs[2 * radix]);
    return transform(usual.map((value, slot) => select(graph, isFirst, inFirst[slot] ?? value, value)));
  }

  if (!inverse) return { reads: butterflies.flatMap(({ reads }) => reads), compute: toBins, writes: bins };
  const writes = butterflies.flatMap((each, side) =>
    each.writes.map(({ position }) => ({ position, valid: exist[side] })),
  );
  return { reads: bins.map(({ position }) => position), compute: fromBins, writes };
}

export const realPostprocess = (builder: KernelBuilder, operation: RealPostprocess, item: Index, at: Position): Item =>
  operation.paired ? withButterflies(builder, operation, operation.paired, item, at) : alone(builder, operation, item);
