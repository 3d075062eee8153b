/**
 * The integers of the invocations in one vector. As far as it can be, a u32 is a single index with a term for the lane,
 * which shows what an access needs: with no such term a splat, with the weight 1 a whole vector, and so on.
 *
 * A clamp, a comparison or a division may treat the lanes differently, though it seldom does: at the edge of an array,
 * or in a last tile. So the fast form of a phase assumes that it does not, and notes a guard for that. In the general
 * form, the result has an index for each lane.
 */
import { type Condition, equal, not, within } from "../../ir/condition.ts";
import {
  difference,
  divide,
  fromTerms,
  type Index,
  index,
  isConstant,
  least,
  product,
  sum,
  variable,
} from "../../ir/integer.ts";
import type { BinaryKind, Comparator } from "../../ir/kernel.ts";
import { range } from "../../math/number-theory.ts";
import type { Block, FunctionBuilder, Node } from "../code/function.ts";
import type { Conditions } from "./conditions.ts";
import { Scalars } from "./scalars.ts";

/** One index for all lanes, or one for each. A bool is 0 or 1. */
export interface Integer {
  lanes: readonly Index[];
}

const LANE = "lane";

export const inAllLanes = (value: Index): Integer => ({ lanes: [value] });

const truth = (holds: boolean): Index => index(Number(holds));

/** What it grows by from each lane to the next. */
export const stepOf = ({ terms }: Index): number => terms.find(([{ key }]) => key === LANE)?.[1] ?? 0;

export function inLane(value: Index, lane: number): Index {
  const step = stepOf(value);
  if (step === 0) return value;
  const terms = value.terms.filter(([{ key }]) => key !== LANE);
  return fromTerms(terms, value.constant + step * lane);
}

/** Whether the lane is at most a term of its own, and no operand of another. */
const isLinear = ({ terms }: Index): boolean => terms.every(([{ key }]) => key === LANE || !key.includes(LANE));

const INDEX_OPERATIONS: Partial<Record<BinaryKind, (a: Index, b: Index) => Index>> = {
  add: sum,
  sub: difference,
  mul: product,
  div: (a, b) => divide(a, b)[0],
  remainder: (a, b) => divide(a, b)[1],
  min: least,
};

/** A division is assumed to treat the lanes alike if the divisor is so many times their span. */
const RARE_CARRY = 2;

/** A bound has no likelier side if at least this share of an index's range lies on each. */
const LEAST_SHARE = 1 / 8;

function splitsRange({ min, max }: Index, bound: Index): boolean {
  const share = (bound.constant - min) / (max - min + 1);
  return isConstant(bound) && min >= 0 && share >= LEAST_SHARE && share <= 1 - LEAST_SHARE;
}

export class Integers {
  readonly scalars: Scalars;
  /** The number of the lane. */
  readonly lane: Index;
  /** The lanes that run: all, or one at a time. */
  active: readonly number[];
  /** While the fast form is written: its block, and what must hold for it to run. */
  guard?: { block: Block; conditions: Conditions };
  readonly #code: FunctionBuilder;
  readonly #width: number;

  constructor(code: FunctionBuilder, width: number) {
    this.scalars = new Scalars(code);
    this.lane = variable(LANE, width - 1);
    this.active = range(width);
    this.#code = code;
    this.#width = width;
  }

  /** Its value in each active lane, or just one if it is the same in all. */
  each({ lanes }: Integer): Index[] {
    if (lanes.length > 1) {
      const values = this.active.map((lane) => lanes[lane]);
      return values.every(({ key }) => key === values[0].key) ? [values[0]] : values;
    }
    return stepOf(lanes[0]) === 0 ? [lanes[0]] : this.active.map((lane) => inLane(lanes[0], lane));
  }

  laneByLane(operands: readonly Integer[], compute: (...values: Index[]) => Index): Integer {
    const columns = operands.map((operand) => this.each(operand));
    const count = Math.max(...columns.map(({ length }) => length));
    return { lanes: range(count).map((lane) => compute(...columns.map((column) => column[lane] ?? column[0]))) };
  }

  /** An operation that the index arithmetic does not know. */
  opaque(operands: readonly Integer[], compute: (...values: Node[]) => Node, max?: number): Integer {
    const { scalars } = this;
    return this.laneByLane(operands, (...values) =>
      scalars.opaque(compute(...values.map((value) => scalars.node(value))), max),
    );
  }

  /** Adds to the guard, unless that is too late: the conditions must be known before the fast form begins. */
  assume(...conditions: Condition[]): boolean {
    const { guard } = this;
    if (guard?.block !== this.#code.block || conditions.includes(false)) return false;
    const comparisons = conditions.flatMap((condition) => condition || []);
    const nodes = comparisons.map((each) => this.scalars.holds(each));
    if (nodes.some(({ block }) => block === guard.block)) return false;
    for (const [place, node] of nodes.entries()) guard.conditions.add(comparisons[place], node);
    return true;
  }

  /**
   * Assumes that a branch is taken, if the phase has a general form anyway. Nothing can be assumed inside a branch, and
   * stores on both sides of one are not gathered.
   */
  assumeTaken({ lanes }: Integer): true | undefined {
    const isWorthwhile = lanes.length === 1 && (this.guard?.conditions.size ?? 0) > 0;
    return (isWorthwhile && this.assume(not(equal(lanes[0], 0)))) || undefined;
  }

  /** Its least and its largest value among the lanes. */
  #ends(value: Index): [Index, Index] {
    const [first, last] = [inLane(value, 0), inLane(value, this.#width - 1)];
    return stepOf(value) > 0 ? [first, last] : [last, first];
  }

  /** Assumes that all lanes are on the likelier side of a bound, and tells whether that is below it. */
  #assumeSide(value: Index, bound: Index): boolean | undefined {
    const [low, high] = this.#ends(value);
    // An index below zero counts as large, so one that may be has two ways to be outside.
    const mayBeNegative = value.min < 0;
    const middle = (value.min + value.max) / 2;
    const isBelow = !isConstant(bound) || value.max - value.min > 2 ** 30 || (middle >= 0 && middle < bound.max);
    const conditions = isBelow
      ? (mayBeNegative ? [low, high] : [high]).map((end) => within(end, bound))
      : (mayBeNegative ? this.each(inAllLanes(value)) : [low]).map((end) => not(within(end, bound)));
    return this.assume(...conditions) ? isBelow : undefined;
  }

  #assumeAlike(kind: BinaryKind, a: Index, b: Index): Index | undefined {
    if (kind === "min") {
      const isBelow = this.#assumeSide(a, sum(b, 1));
      return isBelow === undefined ? undefined : isBelow ? a : b;
    }
    if (kind !== "div" && kind !== "remainder") return undefined;
    const [low, high] = this.#ends(a);
    const span = difference(high, low).constant;
    const [quotient, remainder] = divide(low, b);
    if (b.max <= RARE_CARRY * span || !this.assume(within(sum(remainder, span), b))) return undefined;
    return kind === "div" ? quotient : sum(remainder, difference(a, low));
  }

  /** Whether the first varies with the lane as a single index, and the second is the same in all lanes. */
  #isLaneAgainstBound(a: Integer, b: Integer): boolean {
    return a.lanes.length === 1 && b.lanes.length === 1 && stepOf(a.lanes[0]) !== 0 && stepOf(b.lanes[0]) === 0;
  }

  binary(kind: BinaryKind, a: Integer, b: Integer, isSigned: boolean): Integer {
    const operation = isSigned ? undefined : INDEX_OPERATIONS[kind];
    if (!operation) return this.opaque([a, b], (x, y) => this.scalars.binary(kind, x, y, isSigned));
    if (a.lanes.length === 1 && b.lanes.length === 1) {
      const result = operation(a.lanes[0], b.lanes[0]);
      if (kind === "add" || isLinear(result)) return inAllLanes(result);
      const assumed = this.#isLaneAgainstBound(a, b) && this.#assumeAlike(kind, a.lanes[0], b.lanes[0]);
      if (assumed) return inAllLanes(assumed);
    }
    return this.laneByLane([a, b], operation);
  }

  #bool(condition: Condition): Index {
    if (!condition || condition.length === 0) return truth(condition !== false);
    return this.scalars.opaque(this.scalars.holds(condition[0]), 1);
  }

  /** Assumes that no lane has the other's value. */
  #assumeUnequal(value: Index, other: Index): false | undefined {
    const [low, high] = this.#ends(value);
    return this.assume(not(within(difference(other, low), sum(difference(high, low), 1)))) ? false : undefined;
  }

  compare(a: Integer, comparator: Comparator, b: Integer, isSigned: boolean): Integer {
    if (isSigned) return this.opaque([a, b], (x, y) => this.scalars.compare(x, comparator, y, true), 1);
    const isOrder = comparator === "<" || comparator === ">=";
    const isNegated = comparator === ">=" || comparator === "!=";
    const test = (x: Index, y: Index): Condition => {
      const condition = isOrder ? within(x, y) : equal(x, y);
      return isNegated ? not(condition) : condition;
    };
    if (this.#isLaneAgainstBound(a, b)) {
      const [x, y] = [a.lanes[0], b.lanes[0]];
      const condition = test(x, y);
      if (!condition || condition.length === 0) return inAllLanes(this.#bool(condition));
      if (isOrder && splitsRange(x, y)) {
        const [low, high] = this.#ends(x).map((end) => this.#bool(within(end, y)));
        if (this.assume(equal(low, high))) return inAllLanes(isNegated ? difference(1, high) : high);
      }
      const assumed = isOrder ? this.#assumeSide(x, y) : this.#assumeUnequal(x, y);
      if (assumed !== undefined) return inAllLanes(truth(assumed !== isNegated));
    }
    return this.laneByLane([a, b], (x, y) => this.#bool(test(x, y)));
  }

  select(when: Integer, yes: Integer, no: Integer): Integer {
    const decided = decision(when);
    if (decided !== undefined) return decided ? yes : no;
    const { scalars } = this;
    const step = stepOf(yes.lanes[0]);
    const moveAlike = [yes, no].every(
      ({ lanes }) => lanes.length === 1 && lanes[0].min >= 0 && stepOf(lanes[0]) === step,
    );
    if (step > 0 && moveAlike && this.each(when).length === 1) {
      const [first, second] = [yes, no].map(({ lanes }) => inAllLanes(inLane(lanes[0], 0)));
      return inAllLanes(sum(this.select(when, first, second).lanes[0], product(this.lane, step)));
    }
    return this.laneByLane([when, yes, no], (bool, a, b) => {
      if (isConstant(bool)) return bool.constant ? a : b;
      const chosen = this.#code.op("select", scalars.node(a), scalars.node(b), scalars.node(bool));
      return scalars.opaque(chosen, Math.min(a.min, b.min) < 0 ? undefined : Math.max(a.max, b.max));
    });
  }

  /** As a vector of i32, with the invocations in its first lanes. */
  toVector(value: Integer): Node {
    const step = value.lanes.length === 1 && this.active.length > 1 ? stepOf(value.lanes[0]) : 0;
    if (step !== 0) {
      const steps = new Uint8Array(Int32Array.from(range(4), (lane) => lane * step).buffer);
      const start = this.toVector(inAllLanes(inLane(value.lanes[0], 0)));
      return this.#code.op("i32x4.add", start, this.#code.pure("v128.const", [], [...steps]));
    }
    const [first, ...others] = this.each(value).map((each) => this.scalars.node(each));
    return others.reduce(
      (vector, other, place) => this.#code.pure("i32x4.replace_lane", [vector, other], [place + 1]),
      this.#code.op("i32x4.splat", first),
    );
  }

  fromVector(vector: Node): Integer {
    const extract = (lane: number): Node => this.#code.pure("i32x4.extract_lane", [vector], [lane]);
    return { lanes: this.active.map((lane) => this.scalars.opaque(extract(lane))) };
  }
}

/** The value of a bool that is known at compile time. */
export const decision = ({ lanes }: Integer): boolean | undefined =>
  lanes.length === 1 && isConstant(lanes[0]) ? lanes[0].constant !== 0 : undefined;
