/** Sines, cosines and arctangents. */
import type { Node } from "../../code/function.ts";
import { factorial, type Reals } from "./reals.ts";

/** Parts of pi / 2. All but the last have so few bits that their products with the quarter turns are exact. */
const QUARTER_TURN = {
  single: [201 * 2 ** -7, 127 * 2 ** -18, -43 * 2 ** -26, 17 * 2 ** -34, 2.56334415e-12],
  double: [1.5707963267341256, 6.077100506303966e-11, 2.0222662487111665e-21, 8.4784276603689e-32],
};
/** That holds up to here. */
const LARGEST_ANGLE = 1e5;

export function cis(r: Reals, angle: Node): Node[] {
  const size = r.abs(angle);
  // The sum rounds, and leaves the count of quarter turns in its last bits.
  const counted = r.add(r.mul(size, 2 / Math.PI), 2 ** r.fractionBits);
  const quarters = r.sub(counted, 2 ** r.fractionBits);
  const x = QUARTER_TURN[r.double ? "double" : "single"].reduce(
    (left, part) => r.sub(left, r.mul(quarters, part)),
    size,
  );
  const square = r.mul(x, x);
  const tail = (first: number, terms: [number, number]): Node =>
    r.mul(
      square,
      r.series(square, terms, (power) => (-1) ** (power + 1) / factorial(2 * power + first)),
    );
  const [cos, sin] = [r.add(tail(2, [5, 8]), 1), r.add(x, r.mul(x, tail(3, [4, 8])))];

  const asSign = (bit: number): Node => r.signOf(r.shifted(counted, 8 * r.vectors.realBytes - 1 - bit));
  const [odd, halfTurn] = [asSign(0), asSign(1)];
  const swaps = r.less(r.or(odd, 1), 0);
  const turned = [
    r.xor(r.select(swaps, sin, cos), r.xor(halfTurn, odd)),
    r.xor(r.select(swaps, cos, sin), r.xor(halfTurn, r.signOf(angle))),
  ];
  return r.except(turned, r.less(LARGEST_ANGLE, size), () => ["cos", "sin"].map((name) => r.vectors.math(name, angle)));
}

export function arctan2(r: Reals, y: Node, x: Node): Node {
  const [rise, run] = [r.abs(y), r.abs(x)];
  const isSteep = r.less(run, rise);
  const quotient = r.div(r.select(isSteep, run, rise), r.select(isSteep, rise, run));
  // Two zeros lie on the axis, and two infinities on the diagonal.
  const slope = r.select(r.equal(rise, run), r.and(r.less(0, run), 1), quotient);
  const isTurned = r.less(Math.tan(Math.PI / 8), slope);
  const t = r.select(isTurned, r.div(r.sub(slope, 1), r.add(slope, 1)), slope);
  const square = r.mul(t, t);
  const tail = r.mul(
    square,
    r.series(square, [8, 19], (power) => (-1) ** (power + 1) / (2 * power + 3)),
  );
  const inOctant = r.add(r.add(t, r.mul(t, tail)), r.and(isTurned, Math.PI / 4));
  const inQuadrant = r.select(isSteep, r.sub(Math.PI / 2, inOctant), inOctant);
  const isLeft = r.less(r.or(r.signOf(x), 1), 0);
  return r.or(r.select(isLeft, r.sub(Math.PI, inQuadrant), inQuadrant), r.signOf(y));
}
