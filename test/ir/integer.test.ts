import fc from "fast-check";
import { expect, test } from "vitest";
import { all, type Condition, choose, either, equal, not, within } from "../../compiler/ir/condition.ts";
import * as integer from "../../compiler/ir/integer.ts";

const { difference, digitsOf, divide, index, least, magnitude, product, sum, variable } = integer;
type Index = integer.Index;

/** A symbolic value beside the plain one that it must equal. */
type Twin<Symbolic = Index, Plain = number> = [Symbolic, Plain];

const BOUNDS = { a: 7, b: 31, c: 99, d: 1023 };
const RUNS = { seed: 1, numRuns: 3000 };

function evaluate({ terms, constant }: Index, values: Record<string, number>): number {
  const atomValue = (atom: integer.Atom): number => {
    if (atom.kind === "variable") return values[atom.name];
    if (atom.kind === "choice") return evaluate(holds(atom.when, values) ? atom.yes : atom.no, values);
    if (atom.kind === "magnitude") return Math.abs(evaluate(atom.of, values));
    if (atom.kind === "lookup" || atom.kind === "uniform") throw new Error(`no expression here has a ${atom.kind}`);
    // As in WGSL, where every operand is a u32.
    const [left, right] = [atom.left, atom.right].map((side) => evaluate(side, values) >>> 0);
    const results = { quotient: left / right, remainder: left % right, least: Math.min(left, right) };
    return (atom.kind === "product" ? Math.imul(left, right) : results[atom.kind]) >>> 0;
  };
  return terms.reduce((total, [atom, weight]) => total + weight * atomValue(atom), constant);
}

function holds(condition: Condition, values: Record<string, number>): boolean {
  return (
    condition !== false &&
    condition.every(({ left, operator, right }) => {
      const [a, b] = [left, right].map((side) => evaluate(side, values) >>> 0);
      return { "<": a < b, ">=": a >= b, "==": a === b, "!=": a !== b }[operator];
    })
  );
}

/** Each call of `draw(n)` makes one choice below n. */
function expressions(draw: (count: number) => number, values: Record<string, number>) {
  const pick = <T>(choices: T[]): T => choices[draw(choices.length)];
  const small = () => pick([1, 2, 3, 4, 5, 6, 8, 12, 16, 32, 64]);

  /** Division and choice are defined only on values that are not negative. */
  function natural(depth: number): Twin {
    const [value, plain] = any(depth);
    return plain >= 0 ? [value, plain] : [difference(value, value.min), plain - value.min];
  }

  function any(depth: number): Twin {
    const name = pick(Object.keys(BOUNDS));
    const leaf: Twin = [variable(name, BOUNDS[name]), values[name]];
    if (depth === 0) return draw(5) > 0 ? leaf : ((n): Twin => [index(n), n])(draw(40));
    const [[x, p], n, m] = [natural(depth - 1), small(), small()];
    return pick<() => Twin>([
      () => (([y, q]): Twin => [sum(x, y), p + q])(any(depth - 1)),
      () => (([y, q]): Twin => [difference(x, y), p - q])(any(depth - 1)),
      () => [sum(product(x, n), leaf[0]), p * n + leaf[1]],
      () => [divide(x, n)[0], Math.floor(p / n)],
      () => [divide(x, n)[1], p % n],
      () => (([y, q]): Twin => [magnitude(y), Math.abs(q)])(any(depth - 1)),
      () => [divide(x, sum(leaf[0], 1))[0], Math.floor(p / (leaf[1] + 1))],
      () => (([y, q]): Twin => [least(y, n), q < 0 ? n : Math.min(q, n)])(any(depth - 1)),
      () => {
        const [low, middle, high] = digitsOf(x, [n, m, 2 ** 31]);
        return draw(2)
          ? [sum(low, product(middle, n), product(high, n * m)), p]
          : [sum(low, product(middle, n)), p % (n * m)];
      },
      () => (([when, so], [y, q]): Twin => [choose(when, x, y), so ? p : q])(condition(depth - 1), natural(depth - 1)),
    ])();
  }

  function condition(depth: number): Twin<Condition, boolean> {
    const [[x, p], n] = [any(depth), small()];
    const simple: Twin<Condition, boolean> = draw(2) ? [within(x, n), p >= 0 && p < n] : [equal(x, n - 1), p === n - 1];
    if (depth === 0) return simple;
    const [[a, first], [b, second]] = [simple, condition(depth - 1)];
    return pick<Twin<Condition, boolean>>([
      simple,
      [not(b), !second],
      [all(a, b), first && second],
      [either(a, b), first || second],
    ]);
  }

  return { any, condition };
}

const assignments = fc.record(
  Object.fromEntries(Object.entries(BOUNDS).map(([name, max]) => [name, fc.integer({ min: 0, max })])),
);

function forAll(check: (made: ReturnType<typeof expressions>, values: Record<string, number>) => void) {
  const property = fc.property(assignments, fc.infiniteStream(fc.noBias(fc.nat())), (values, choices) =>
    check(
      expressions((count) => choices.next().value % count, values),
      values,
    ),
  );
  fc.assert(property, RUNS);
}

test("a simplified index has the plain value, and lies in its range", () => {
  forAll(({ any }, values) => {
    const [value, plain] = any(3);
    expect(evaluate(value, values) + 0).toBe(plain + 0);
    expect(plain).toBeGreaterThanOrEqual(value.min);
    expect(plain).toBeLessThanOrEqual(value.max);
  });
});

test("a condition holds exactly where the plain one does", () => {
  forAll(({ condition }, values) => {
    const [when, plain] = condition(2);
    expect(holds(when, values)).toBe(plain);
  });
});

test("a product of two indices has the plain value", () => {
  forAll(({ any }, values) => {
    const [[x, p], [y, q]] = [any(1), any(1)];
    expect(evaluate(product(x, y), values) | 0).toBe(Math.imul(p, q));
  });
});

test("a division is right in u32 where only the range of its value reaches far below zero", () => {
  const address = product(sum(variable("position", 1023), -511), variable("stride", 2 ** 31));
  const values = { position: 600, stride: 7 };
  expect(divide(address, 4).map((part) => evaluate(part, values) >>> 0)).toEqual([155, 3]);
});

test("what the ranges decide costs nothing at run time", () => {
  const thread = variable("thread", 31);
  const item = sum(thread, 3 * 32);
  expect(divide(item, 32).map(({ key }) => key)).toEqual([index(3).key, thread.key]);
  expect([within(item, 128), within(item, 96)]).toEqual([[], false]);
  const [high, low] = divide(thread, 5);
  expect(sum(product(high, 5), low).key).toBe(thread.key);
});
