/** Whole quotients and their remainders, exactly, as NumPy has them. */
import type { Node } from "../../code/function.ts";
import type { Reals } from "./reals.ts";

/** Of magnitudes. */
function modulo(r: Reals, a: Node, b: Node): Node {
  // With half of the bits in the quotient and half in each part of b, nothing rounds.
  const halfBits = Math.floor((r.fractionBits + 1) / 2);
  const step = 2 ** (1 - r.bias - r.fractionBits) * 2 ** halfBits;
  const above = r.integers("add", r.shifted(r.shifted(b, -halfBits), halfBits), step);
  const quotient = r.floor(r.div(a, b));
  const left = r.sub(r.sub(a, r.mul(quotient, above)), r.mul(quotient, r.sub(b, above)));
  // The quotient may have been rounded up to a whole number.
  const rest = r.add(left, r.and(r.less(left, 0), b));
  const isExact = r.and(r.less(quotient, 2 ** halfBits), r.isFinite(left));
  const isDefined = r.and(r.less(0, b), r.isFinite(a));
  return r.except([rest], r.andNot(isDefined, isExact), () => [r.vectors.math("fmod", a, b)])[0];
}

/** Whether the quotient is negative and has a fraction, so that its floor is farther from zero. */
const wraps = (r: Reals, a: Node, b: Node, rest: Node): Node =>
  r.and(r.less(r.or(r.signOf(r.xor(a, b)), 1), 0), r.less(0, rest));

export function remainder(r: Reals, a: Node, b: Node): Node {
  const rest = modulo(r, r.abs(a), r.abs(b));
  return r.or(r.select(wraps(r, a, b, rest), r.sub(r.abs(b), rest), rest), r.signOf(b));
}

export function floorDivide(r: Reals, a: Node, b: Node): Node {
  const [dividend, divisor] = [r.abs(a), r.abs(b)];
  const rest = modulo(r, dividend, divisor);
  const quotient = r.div(dividend, divisor);
  const wasRoundedUp = r.and(r.equal(r.floor(quotient), quotient), r.less(r.sub(divisor, rest), rest));
  const whole = r.add(r.floor(quotient), r.sub(r.and(wraps(r, a, b, rest), 1), r.and(wasRoundedUp, 1)));
  const isInvalid = r.andNot(r.differs(b, 0), r.isFinite(a));
  return r.or(r.or(whole, isInvalid), r.signOf(r.xor(a, b)));
}
