/**
 * Chooses the finest grid on which no limb of a linear function can overflow, whatever its legs are. The bounds follow
 * from the triangle inequality, and are magnitudes of complex values. `templates/f64/full/limbs.ts` has the arithmetic.
 */
import { ROOT_BITS } from "../../../templates/f64/full/grids.ts";
import type { Expression, FunctionDefinition } from "../../ir/kernel.ts";
import type { ArrayType } from "../../ir/types.ts";
import { range } from "../../math/number-theory.ts";

export interface Term {
  of: Expression;
  factor: number;
}

/** A sum with its parentheses undone. The products by constants are added up first, in one pair of rounders. */
export interface Terms {
  products: Term[];
  /** Each with a factor of 1 or -1. */
  others: Term[];
}

const isPowerOfTwo = (factor: number): boolean => Number.isInteger(Math.log2(Math.abs(factor)));

function termsIn(expression: Expression, sign: number, terms: Terms): Terms {
  const { op, operands } = expression;
  if (op.kind === "add" || op.kind === "sub")
    return termsIn(operands[1], op.kind === "add" ? sign : -sign, termsIn(operands[0], sign, terms));
  if (op.kind === "scale" && !isPowerOfTwo(op.factor))
    terms.products.push({ of: operands[0], factor: sign * op.factor });
  else terms.others.push({ of: expression, factor: sign });
  return terms;
}

/** Nothing, if the expression is neither a product by a constant nor a sum that has one. */
export function productSumOf(expression: Expression): Terms | undefined {
  const terms = termsIn(expression, 1, { products: [], others: [] });
  return terms.products.length > 0 ? terms : undefined;
}

export interface GridPlan {
  /** The most that the sum of the legs' extents takes on the grid. */
  bits: number;
  /** For each leg, whether it is multiplied by a root first. */
  twiddled: boolean[];
  /** The factors whose second limb has grown so far that it is first carried into the first. */
  carried: Set<Expression>;
}

interface Bound {
  /** Of the first limb, as a multiple of each leg's extent. */
  high: number[];
  /** Of the second limb's share from the second limbs of factors: the same, in half steps of the roots' grid. */
  low: number[];
  /** Of its share from roundings of first limbs, in steps of the grid. */
  roundings: number;
}

/** A sum is exact up to 24 bits. A rounder takes 22, and a little is left for the error of the extents themselves. */
const ROOM = { sum: 0.99 * 2 ** 24, product: 0.99 * 2 ** 22 };
const MOST_BITS = 21;
/** Rather than let one product make the grid coarser than this, its factor is carried. */
const FEWEST_BITS = 19;
/** In each part: half a step, and the error of the rough value that was rounded. */
const LEG_ROUNDING = 0.625 * Math.SQRT2;

const sumOf = (a: Bound, b: Bound): Bound => ({
  high: a.high.map((share, leg) => share + b.high[leg]),
  low: a.low.map((share, leg) => share + b.low[leg]),
  roundings: a.roundings + b.roundings,
});

/** Each part of the result takes `terms` real products. */
const productOf = ({ high, low, roundings }: Bound, size: number, terms: number): Bound => ({
  high: high.map((share) => share * size),
  low: low.map((share, leg) => share * size + high[leg] * Math.sqrt(terms)),
  roundings: roundings * size + terms * Math.SQRT1_2,
});

/** The bits of the extents' sum at which both limbs still fit. */
function bitsFor({ high, low, roundings }: Bound, room: number): number {
  const forLow = 2 * (room - roundings * 2 ** ROOT_BITS);
  return Math.floor(
    Math.log2(Math.min(room / Math.max(...high), Math.max(forLow, 0) / Math.max(...low, Number.MIN_VALUE))),
  );
}

export function planGrid({ name, parameters, body }: FunctionDefinition): GridPlan {
  const legs = range((parameters[0].type as ArrayType).length);
  const plan = { bits: MOST_BITS, twiddled: legs.map(() => false), carried: new Set<Expression>() };
  const named = new Map<string, Bound>();
  const fitted = (bound: Bound, room: number): Bound => {
    plan.bits = Math.min(plan.bits, bitsFor(bound, room));
    return bound;
  };

  function boundOfFactor(factor: Expression): Bound {
    const bound = boundOf(factor);
    if (bitsFor(productOf(bound, 1, 2), ROOM.product) >= FEWEST_BITS) return bound;
    plan.carried.add(factor);
    // Carrying rounds the first limb too.
    return fitted({ high: bound.high, low: legs.map(() => 0), roundings: LEG_ROUNDING }, ROOM.product);
  }

  function boundOfSum({ products, others }: Terms): Bound {
    const open = products.map(({ of, factor }) => productOf(boundOfFactor(of), Math.abs(factor), 1)).reduce(sumOf);
    return fitted(others.map(({ of }) => boundOf(of)).reduce(sumOf, fitted(open, ROOM.product)), ROOM.sum);
  }

  function boundOf(expression: Expression): Bound {
    const { op, operands } = expression;
    const terms = productSumOf(expression);
    if (terms) return boundOfSum(terms);
    if (op.kind === "variable") return named.get(op.name) as Bound;
    if (op.kind === "part")
      return { high: legs.map((leg) => Number(leg === op.place)), low: legs.map(() => 0), roundings: LEG_ROUNDING };
    const [first, second] = operands;
    if (op.kind === "add" || op.kind === "sub") return fitted(sumOf(boundOf(first), boundOf(second)), ROOM.sum);
    if (op.kind === "scale" && op.factor !== -1)
      return fitted(productOf(boundOfFactor(first), Math.abs(op.factor), 1), ROOM.product);
    // What is left but products is changes of sign and quarter turns.
    if (op.kind !== "library" || op.name !== "fft_cmul") return boundOf(first);
    if (first.op.kind === "part") plan.twiddled[first.op.place] = true;
    return fitted(productOf(boundOfFactor(first), 1, 2), ROOM.product);
  }

  for (const statement of body) {
    if (statement.kind === "define") named.set(statement.name, boundOf(statement.value));
    if (statement.kind === "return") for (const bin of statement.value?.operands ?? []) boundOf(bin);
  }
  if (!(plan.bits > ROOT_BITS)) throw new Error(`fftgen has a bug: ${name} fits no grid`);
  return plan;
}
