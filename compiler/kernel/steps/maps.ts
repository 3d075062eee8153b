/** Index maps, which a gather reads through and a scatter writes through. */
import type { Powers } from "../../../runtime/program.ts";
import { COMPLEX_ZERO, type Complex, conjugate, fromReal, select, times } from "../../ir/complex.ts";
import { ALWAYS, all, type Condition, choose, either, equal, not, within } from "../../ir/condition.ts";
import { ZERO } from "../../ir/graph.ts";
import {
  difference,
  digitsOf,
  divide,
  type Index,
  index,
  isConstant,
  least,
  product,
  remainder,
  sum,
} from "../../ir/integer.ts";
import { powerModulo } from "../../math/number-theory.ts";
import type { Digit, Dim, IndexMap } from "../../recipe/steps.ts";
import { coordinate, type Held, type KernelBuilder, type Position, type View } from "../builder.ts";
import { indexEntry } from "../tables.ts";
import { extended, extendedRepeatedly } from "./edges.ts";

export const weighted = (digits: readonly Omit<Digit, "size">[], at: Position): Index =>
  sum(...digits.map(({ name, weight }) => product(coordinate(at, name), weight)));

/** The outer position that an inner one maps to. It does not exist where the inner one is padding. */
interface Image {
  position: Index;
  exists: Condition;
}

/**
 * Rader's permutation: the generator to the power `flat`, modulo the prime. The powers for a butterfly's legs differ by
 * constant factors, so one table load serves them all.
 */
function powerAt(
  builder: KernelBuilder,
  { outer, generator, exponents }: Extract<IndexMap, { kind: "rader" }>,
  flat: Index,
): Index {
  const prime = outer.size as number;
  const powers: Powers = { kind: "powers", prime, generator };
  if (!exponents) return indexEntry(builder, powers, flat, prime - 1);
  const entry = (digits: typeof exponents, at: Index): Index =>
    indexEntry(builder, { kind: "permuted", of: powers, digits }, at, prime - 1);
  const [[radix, weight], ...later] = exponents;
  const [leg, item] = divide(flat, (prime - 1) / radix);
  if (!isConstant(leg)) return entry(exponents, flat);
  const first = later.length > 0 ? entry(later, item) : index(1);
  return remainder(product(first, powerModulo(generator, leg.constant * weight, prime)), prime);
}

function imageOf(builder: KernelBuilder, map: IndexMap, at: Position): Image {
  const size = builder.size(map.outer.size);
  const flat = weighted(map.inner, at);
  switch (map.kind) {
    case "affine": {
      const position = sum(flat, map.offset);
      const { assumptions } = builder;
      if (assumptions?.insideOf.includes(map) && assumptions.within(position, size))
        return { position, exists: ALWAYS };
      if (map.edge === "zero") return { position, exists: within(position, size) };
      if (map.repeats)
        return { position: extendedRepeatedly(builder, position, map.outer.size, map.edge), exists: ALWAYS };
      return { position: extended(position, size, map.edge), exists: ALWAYS };
    }
    case "rader": {
      const last = map.inner[map.inner.length - 1];
      const ordinary = within(at[last.name], last.size - 1);
      const power = ordinary ? powerAt(builder, map, least(flat, size.constant - 2)) : index(0);
      return { position: choose(ordinary, power, index(0)), exists: either(ordinary, within(flat, last.size)) };
    }
    case "hermitian": {
      if (map.oneSided) return { position: flat, exists: within(flat, size) };
      const mirrored = difference(map.inner[0].size, flat);
      return { position: choose(within(flat, size), flat, mirrored, size.max - 1), exists: ALWAYS };
    }
    case "evenOdd": {
      const [even, odd] = [product(flat, 2), difference(2 * size.constant - 1, product(flat, 2))];
      return { position: choose(within(even, size), even, odd, size.max - 1), exists: ALWAYS };
    }
    case "pair":
      return { position: flat, exists: ALWAYS };
  }
}

/** Where the imaginary part of a pair lies. */
function secondImage(builder: KernelBuilder, map: Extract<IndexMap, { kind: "pair" }>, at: Position): Image {
  const position = sum(product(at[map.inner[0].name], map.second.weight), map.second.offset);
  return { position, exists: within(position, builder.size(map.outer.size)) };
}

export function gather(builder: KernelBuilder, map: IndexMap, view: View): View {
  const { graph } = builder;
  const size = builder.size(map.outer.size);
  const read = (at: Position, { position, exists }: Image): Complex => {
    if (!exists) return COMPLEX_ZERO;
    const safe = exists.length > 0 ? least(position, sum(size, -1)) : position;
    return select(
      graph,
      exists,
      builder.neededOnly(exists, () => view({ ...at, [map.outer.name]: safe })),
      COMPLEX_ZERO,
    );
  };
  return (at) => {
    const value = read(at, imageOf(builder, map, at));
    if (map.kind === "pair") return { re: value.re, im: read(at, secondImage(builder, map, at)).re };
    if (map.kind !== "hermitian") return value;
    const bin = weighted(map.inner, at);
    // A bin that is its own mirror image is real, whatever the input holds.
    const real = either(equal(bin, 0), map.inner[0].size % 2 === 0 && equal(bin, map.inner[0].size / 2));
    if (map.oneSided) return select(graph, real, fromReal(value.re), times(value, 2));
    const { im } = select(graph, within(bin, size), value, conjugate(value));
    return { re: value.re, im: graph.select(real, ZERO, im) };
  };
}

export function scatter(builder: KernelBuilder, map: IndexMap, held: Held): Held[] {
  const { at, value } = held;
  const place = ({ position, exists }: Image, placed: Complex, unique = ALWAYS): Held[] => {
    const valid = all(held.valid, exists, unique);
    // Later steps may read tables at this position, even where the value is not valid.
    const safe = exists && exists.length > 0 ? least(position, sum(builder.size(map.outer.size), -1)) : position;
    // Rader's spare element has a constant position, but only one invocation has it.
    const isSpare = map.kind === "rader" && isConstant(position);
    const junkUnless = all(held.junkUnless ?? ALWAYS, exists, isSpare ? held.valid : ALWAYS) || [];
    return valid ? [{ ...held, at: { ...at, [map.outer.name]: safe }, value: placed, valid, junkUnless }] : [];
  };
  const image = imageOf(builder, map, at);
  if (map.kind === "pair") {
    const second = secondImage(builder, map, at);
    const mayMeet = map.second.weight === -1;
    const distinct = mayMeet ? not(equal(second.position, image.position)) : ALWAYS;
    return [...place(image, fromReal(value.re)), ...place(second, fromReal(value.im), distinct)];
  }
  if (map.kind !== "hermitian") return place(image, value);
  const bin = weighted(map.inner, at);
  const lower = within(bin, builder.size(map.outer.size));
  if (map.period === 1) return place({ position: bin, exists: lower }, value);
  // Where the digit is its own mirror image, a bin and its conjugate are both held. Only the lower one is written.
  const digit = remainder(bin, map.period);
  const twice = either(equal(digit, 0), map.period % 2 === 0 && equal(digit, map.period / 2));
  return place(image, select(builder.graph, lower, value, conjugate(value)), either(lower, not(twice)));
}

/** The position in the dimensions `to` of the element that lies at `at` in the dimensions `from`. */
export function reshaped(builder: KernelBuilder, from: Dim[], to: Dim[], at: Position): Position {
  const flat = from.reduce(
    (above, { name, size }) => sum(product(above, builder.size(size)), coordinate(at, name)),
    sum(),
  );
  const fastestFirst = to.toReversed();
  const digits = digitsOf(
    flat,
    fastestFirst.map(({ size }) => builder.size(size)),
  );
  return { ...at, ...Object.fromEntries(fastestFirst.map(({ name }, place) => [name, digits[place]])) };
}
