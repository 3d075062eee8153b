import { expect, test } from "vitest";
import type { AnyFormula } from "../../runtime/extension.ts";
import { toPairs } from "../../runtime/extensions/doubles.ts";
import { allExtensions } from "../../runtime/index.ts";
import { evaluateTable } from "../../runtime/tables/evaluate.ts";

const table = (...formulas: AnyFormula[]): number[] => [
  ...evaluateTable(formulas, Object.assign({}, ...allExtensions)),
];

// The reference computes in fixed point with 100 fractional bits.
const ONE = 1n << 100n;
const PI = 0x3243f6a8885a308d313198a2e0n;
type Exact = [re: bigint, im: bigint];

const times = ([a, b]: Exact, [c, d]: Exact): Exact => [(a * c - b * d) >> 100n, (a * d + b * c) >> 100n];

function exactRoot(order: number, k: bigint): Exact {
  const angle = (-2n * PI * (k % BigInt(order))) / BigInt(order);
  let term: Exact = [ONE, 0n];
  let sum = term;
  for (let n = 1n; n < 60n; n++) {
    term = times(term, [0n, angle / n]);
    sum = [sum[0] + term[0], sum[1] + term[1]];
  }
  return sum;
}

const errorsOf = (values: number[], exact: Exact[]): number[] =>
  exact.flat().map((part, index) => Math.abs(Number(BigInt(Math.round(values[index] * 2 ** 100)) - part)) / 2 ** 100);

const indices = (length: number): bigint[] => Array.from({ length }, (_, index) => BigInt(index));

test.each([1, 7, 360, 2 ** 34 - 41, 2 ** 34])("roots of order %i are right to the last bit or so", (order) => {
  const [multipliers, start, step] = [[1, -3, 2 ** 33 + 5], 2 ** 31 + 1, 1_234_567_891];
  const exact = multipliers.flatMap((m) =>
    indices(50).map((j) => exactRoot(order, BigInt(m) * (BigInt(start) + BigInt(step) * j))),
  );
  const values = table({ kind: "roots", order, multipliers, count: 50, start, step });
  expect(Math.max(...errorsOf(values, exact))).toBeLessThan(2e-16);
});

test("chirps and Rader's tables follow their definitions", () => {
  const chirp = indices(5).map((j) => exactRoot(10, j * j));
  const conjugate = chirp.map(([re, im]): Exact => [re, -im]);
  const filter = [...conjugate, ...Array(3).fill([0n, 0n]), ...conjugate.slice(1).reverse()];
  const partial = [...conjugate.slice(0, 3), [0n, 0n], ...conjugate.slice(1).reverse()];
  const rader = [1n, 5n, 4n, 6n, 2n, 3n].map((k) => exactRoot(7, k));
  const values = table(
    { kind: "chirp", n: 5 },
    { kind: "chirpFilter", n: 5, length: 12 },
    { kind: "chirpFilter", n: 5, length: 8, bins: 3 },
    { kind: "raderFilter", prime: 7, generator: 3 },
  );
  expect(values).toHaveLength(2 * 31);
  expect(Math.max(...errorsOf(values, [...chirp, ...filter, ...partial, ...rader]))).toBeLessThan(2e-16);
  expect(table({ kind: "powers", prime: 7, generator: 3 }, { kind: "indices", values: [9] })).toEqual([
    1, 3, 2, 6, 4, 5, 9,
  ]);
});

test("a permuted table takes the entry at the weighted sum of each position's digits", () => {
  const digits: [number, number][] = [
    [2, 3],
    [3, 2],
  ];
  const order = [0, 2, 4, 3, 5, 1];
  const powers = { kind: "powers", prime: 7, generator: 3 } as const;
  expect(table({ kind: "permuted", of: powers, digits })).toEqual(order.map((exponent) => 3 ** exponent % 7));
  const spectrum: AnyFormula = { kind: "dft", of: { kind: "raderFilter", prime: 7, generator: 3 }, digits: [6] };
  const values = table(spectrum);
  expect(table({ kind: "permuted", of: spectrum, digits })).toEqual(
    order.flatMap((at) => values.slice(2 * at, 2 * at + 2)),
  );
});

test.each([[[1]], [[2]], [[16, 8]], [[61, 2]], [[6, 5, 7]], [[9, 4, 8]]])("the DFT in the digit order %j", (digits) => {
  const length = digits.reduce((a, b) => a * b);
  const of: AnyFormula = { kind: "chirpFilter", n: Math.ceil(length / 2), length };
  const flat = table(of).map((value) => BigInt(Math.round(value * 2 ** 100)));
  const unit = indices(length).map((k) => exactRoot(length, k));
  let bins = [0];
  let weight = 1;
  for (const digit of digits) {
    bins = bins.flatMap((bin) => Array.from({ length: digit }, (_, k) => bin + k * weight));
    weight *= digit;
  }
  const exact = bins.map((bin) => {
    const terms = unit.map((_, j) => times([flat[2 * j], flat[2 * j + 1]], unit[(bin * j) % length]));
    return [0, 1].map((part) => terms.reduce((sum, term) => sum + term[part], 0n) / BigInt(length)) as Exact;
  });
  const values = table({ kind: "dft", of, digits });
  expect(Math.hypot(...errorsOf(values, exact)) / Math.hypot(...values)).toBeLessThan(3e-16);
});

test.each([
  ["hann", 6, [0, 0.25, 0.75, 1, 0.75, 0.25]],
  ["hamming", 4, [0.08, 0.54, 1, 0.54]],
  ["blackman", 6, [0, 0.13, 0.63, 1, 0.63, 0.13]],
  ["bartlett", 5, [0, 0.4, 0.8, 0.8, 0.4]],
  ["tukey", 6, [0, 0.75, 1, 1, 1, 0.75]],
  ["hann", 1, [1]],
] as const)("the %s window of %i is SciPy's", (name, length, expected) => {
  expect(table({ kind: "window", name, length })).toEqual(expected.flatMap((value) => [expect.closeTo(value, 14), 0]));
});

test("a pair keeps 48 bits of a double", () => {
  const [high, low] = toPairs(Float64Array.of(Math.PI));
  expect(high).toBe(Math.fround(Math.PI));
  expect(Math.abs(high + low - Math.PI)).toBeLessThan(Math.PI * 2 ** -48);
});
