/** Exponentials and logarithms. Each reduces its argument to near zero, and sums a Taylor series there. */
import type { Node } from "../../code/function.ts";
import { Vectors } from "../../lower/vectors.ts";
import { factorial, Reals } from "./reals.ts";

/** A head of few bits, whose product with any exponent is exact, and the rest. */
const LN2 = [0.693359375, -2.1219444005469057e-4];
const LOG10_2 = [0.30078125, 2.487456639811952e-4];

/** From here on, tanh is 1 even in a double. */
const TANH_SATURATES = 20;

/** exp(x) - 1, for an x within half of ln 2 from zero. */
function growthOf(r: Reals, x: Node): Node {
  const tail = r.series(x, [6, 12], (power) => 1 / factorial(power + 2));
  return r.add(x, r.mul(r.mul(x, x), tail));
}

/** The k and the rest for which x is k ln 2 + rest. */
function inOctaves(r: Reals, x: Node): [k: Node, rest: Node] {
  const k = r.nearest(r.mul(x, Math.LOG2E));
  return [k, LN2.reduce((left, part) => r.sub(left, r.mul(k, part)), x)];
}

/** 2^k exp(rest). Two factors also reach the subnormals and infinity. */
function fromOctaves(r: Reals, [k, rest]: Node[]): Node {
  const half = r.floor(r.mul(k, 0.5));
  return r.mul(r.mul(r.add(growthOf(r, rest), 1), r.powerOfTwo(half)), r.powerOfTwo(r.sub(k, half)));
}

const clamped = (r: Reals, x: Node, most: number): Node => r.atMost(r.atLeast(x, -most), most);

export const exp = (r: Reals, x: Node): Node => fromOctaves(r, inOctaves(r, clamped(r, x, r.bias)));

export function tanh(r: Reals, x: Node): Node {
  const [k, rest] = inOctaves(r, r.mul(r.atMost(r.abs(x), TANH_SATURATES), 2));
  const scale = r.powerOfTwo(k);
  const growth = r.add(r.mul(scale, growthOf(r, rest)), r.sub(scale, 1));
  return r.or(r.div(growth, r.add(growth, 2)), r.signOf(x));
}

/** Of a positive normal x: the k, and the f near 0, for which x is 2^k (1 + f). */
function binadeOf(r: Reals, x: Node): [k: Node, f: Node] {
  const fraction = r.or(r.andNot(x, Number.NEGATIVE_INFINITY), 1);
  const isLarge = r.less(Math.SQRT2, fraction);
  return [r.add(r.exponentOf(x), r.and(isLarge, 1)), r.sub(r.select(isLarge, r.mul(fraction, 0.5), fraction), 1)];
}

/** The same, where x may be subnormal. */
function anyBinadeOf(r: Reals, x: Node): [k: Node, f: Node] {
  const isSubnormal = r.less(x, 2 ** (1 - r.bias));
  const [lifted, f] = binadeOf(r, r.mul(x, r.select(isSubnormal, 2 ** r.fractionBits, 1)));
  return [r.sub(lifted, r.and(isSubnormal, r.fractionBits)), f];
}

/** ln(1 + f) is 2 atanh(s). Since 2 s = f - s f, the error of s touches only a small term. */
function logNearOne(r: Reals, f: Node, terms: [single: number, double: number] = [4, 10]): Node {
  const s = r.div(f, r.add(f, 2));
  const square = r.mul(s, s);
  const series = r.series(square, terms, (power) => 2 / (2 * power + 3));
  return r.sub(f, r.mul(s, r.sub(f, r.mul(square, series))));
}

/** Of a positive normal x: the k, and the logarithm of the m near 1, for which x is 2^k m. */
export function logarithmParts(r: Reals, x: Node): [k: Node, log: Node] {
  const [k, f] = binadeOf(r, x);
  return [k, logNearOne(r, f)];
}

/** `ordinary` where x is positive and finite, and elsewhere the logarithm of x in any base. */
function withSpecialLogs(r: Reals, x: Node, ordinary: Node): Node {
  // A mask of ones is a NaN.
  const special = r.select(r.equal(x, 0), Number.NEGATIVE_INFINITY, r.or(x, r.less(x, 0)));
  return r.select(r.and(r.less(0, x), r.isFinite(x)), ordinary, special);
}

/** In the base in which the logarithm of 2 is `ofTwo`, in parts, and that of e is `ofE`. */
function logarithm(r: Reals, x: Node, [head, tail]: number[], ofE: number): Node {
  const [k, f] = anyBinadeOf(r, x);
  const log = logNearOne(r, f);
  return withSpecialLogs(r, x, r.add(r.mul(k, head), r.add(r.mul(k, tail), ofE === 1 ? log : r.mul(log, ofE))));
}

export const log = (r: Reals, x: Node): Node => logarithm(r, x, LN2, 1);

export const log10 = (r: Reals, x: Node): Node => logarithm(r, x, LOG10_2, Math.LOG10E);

export function log1p(r: Reals, x: Node): Node {
  const sum = r.add(x, 1);
  const lost = r.div(r.sub(x, r.sub(sum, 1)), sum);
  return r.select(r.equal(sum, 1), x, r.add(log(r, sum), r.and(lost, r.isFinite(lost))));
}

/** Of f32. The product of y and the logarithm needs about 32 bits, so that part alone is taken in doubles. */
function powerOfSingles(r: Reals, base: Node, y: Node): Node {
  const { vectors } = r;
  const wide = new Reals(new Vectors(vectors.code, true));
  const [k, f] = anyBinadeOf(r, base);
  const [low, high] = [0, 2].map((lane) => {
    const [octaves, fraction, exponent] = [withSpecialLogs(r, base, k), f, y].map((each) =>
      vectors.code.op("f64x2.promote_low_f32x4", vectors.shuffle(each, each, [lane, lane + 1, lane, lane + 1])),
    );
    const log = wide.add(wide.mul(octaves, Math.LN2), logNearOne(wide, fraction, [5, 5]));
    const parts = inOctaves(wide, clamped(wide, wide.mul(exponent, log), r.bias));
    return parts.map((part) => vectors.code.op("f32x4.demote_f64x2_zero", part));
  });
  return fromOctaves(
    r,
    low.map((part, place) => vectors.shuffle(part, high[place], [0, 1, 4, 5])),
  );
}

export function pow(r: Reals, x: Node, y: Node): Node {
  const base = r.abs(x);
  const size = r.double ? r.vectors.math("pow", base, y) : powerOfSingles(r, base, y);
  const isOne = r.or(r.equal(y, 0), r.and(r.equal(base, 1), r.equal(y, y)));
  const isWhole = (value: Node): Node => r.equal(r.floor(value), value);
  const isOdd = r.andNot(isWhole(y), isWhole(r.mul(y, 0.5)));
  const isInvalid = r.andNot(r.and(r.less(x, 0), r.isFinite(x)), isWhole(y));
  const power = r.or(r.select(isOne, 1, size), r.and(isOdd, r.signOf(x)));
  return r.select(r.equal(x, 1), 1, r.or(power, isInvalid));
}
