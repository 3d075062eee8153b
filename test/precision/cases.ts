/** Runs a table of WGSL expressions against the same in JavaScript's doubles. */
import assert from "node:assert/strict";
import { seededRandom } from "../../compiler/reference/random.ts";
import { evaluate } from "./shader.ts";

export type Row = [aRe: number, aIm: number, bRe: number, bIm: number];

export interface Case {
  /** On the Complex `a` and `b`, whose real parts are `x` and `y`. */
  wgsl: string;
  /** A number for a Real, two for a Complex, or nothing where no result is promised. */
  expected(...row: Row): number | number[] | undefined;
  /** The largest error allowed; none by default. */
  bound?(size: number, ...row: Row): number;
  complex?: boolean;
  /** Whether NaN must be NaN, and a zero must have its sign, even within the bound. */
  strict?: boolean;
}

/** Every pair of the edges, then random rows: of like sizes, of any sizes, and nearly cancelling. */
export function rowsFor(edges: number[], octaves: number): number[] {
  const signed = edges.flatMap((edge) => [edge, -edge]);
  const next = seededRandom(1);
  const uniform = () => 2 * next() - 1;
  const power = (range: number) => 2 ** Math.round(uniform() * range);
  const random = Array.from({ length: 600 }, () => {
    const [near, far, x] = [power(octaves), power(octaves), uniform()];
    return [
      [uniform(), uniform(), uniform(), uniform()],
      [near * uniform(), near * uniform(), far * uniform(), far * uniform()],
      [near * x, near * uniform() * Math.min(power(60), 1), near * (uniform() * 2 ** -25 * power(25) - x), 0],
    ];
  });
  return [...signed.flatMap((p) => signed.flatMap((q) => [p, q, q, p / 3])), ...random.flat(2)];
}

/** Where the expected value is NaN or the operands are not finite, a result need only be not finite. */
export async function checkCases(
  device: GPUDevice,
  complete: (code: string) => string,
  cases: Case[],
  rows: Float64Array | Float32Array,
): Promise<void> {
  const expressions = cases.map(({ wgsl, complex }) => (complex ? wgsl : `Complex(${wgsl}, Real())`));
  const columns = await evaluate(device, complete, expressions, rows);
  const results = columns.map((column) => new (rows instanceof Float64Array ? Float64Array : Float32Array)(column));
  checkResults(cases, rows, (at, row) => [...results[at].subarray(2 * row, 2 * row + 2)]);
}

/** `resultOf` gives the parts of a case's result in one row. */
export function checkResults(
  cases: Case[],
  rows: Float64Array | Float32Array,
  resultOf: (at: number, row: number) => number[],
): void {
  const failures = cases.flatMap(({ wgsl, expected, bound, strict }, at) => {
    const wrong: string[] = [];
    for (let j = 0; j < rows.length / 4; j++) {
      const row = [...rows.subarray(4 * j, 4 * j + 4)] as Row;
      const wanted = [expected(...row) ?? []].flat();
      const got = resultOf(at, j).slice(0, wanted.length);
      const size = Math.max(...wanted.map(Math.abs));
      const right = wanted.every((value, part) => {
        const isSpecial = Number.isNaN(value) || (value === 0 && got[part] === 0);
        if (!bound || (strict && isSpecial)) return Object.is(value, got[part]);
        if (Number.isNaN(value)) return !Number.isFinite(got[part]);
        return value === got[part] || (Number.isFinite(value) && Math.abs(value - got[part]) <= bound(size, ...row));
      });
      if (!right) wrong.push(`${wgsl} of ${row} gave ${got}, not ${wanted}`);
    }
    return wrong.length ? [`${wrong.length} rows, such as ${wrong[0]} and ${wrong.at(-1)}`] : [];
  });
  assert.ok(failures.length === 0, failures.join("\n"));
}

/** NaN unless the operands are finite. */
export const ifFinite = <T>(operands: number[], value: T): T | number[] =>
  operands.every(Number.isFinite) ? value : [value].flat().map(() => Number.NaN);

/** A complex quotient with the divisor scaled first, so that its square stays in range. */
export function quotient(p: number, q: number, r: number, s: number): number[] {
  const [above, below] = [Math.max(Math.abs(p), Math.abs(q)) || 1, Math.max(Math.abs(r), Math.abs(s))];
  const [a, b, c, d] = [p / above, q / above, r / below, s / below];
  return [a * c + b * d, b * c - a * d].map((part) => (part / (c * c + d * d)) * (above / below));
}

export const decibels = (re: number, im: number): number => Math.max(20 * Math.log10(Math.hypot(re, im)), -300);
