/** The functions of `compiler/wasm/library`, through pipelines, against JavaScript's. */
import { test } from "vitest";
import { planSync } from "../../compiler/api/index.ts";
import { type Case, checkResults, decibels, ifFinite, quotient } from "./cases.ts";
import { casesOf, NATIVE, rowsOf, SINGLE } from "./math-cases.ts";

const OPERATORS = { fft_quotient: "/", fft_pow: "**", fft_floor_divide: "//", fft_remainder: "%" };
const FUNCTIONS = /^fft_(exp|log|log10|log1p|tanh|sqrt|sin|cos|arctan2|floor|abs|sign|maximum|minimum)\(/;

/** In a pipeline's words, if it has any for the function. */
function sourceOf({ wgsl }: Case): string | undefined {
  const operator = OPERATORS[wgsl.split("(")[0]];
  return operator ? `x ${operator} y` : FUNCTIONS.test(wgsl) ? wgsl.slice("fft_".length) : undefined;
}

function complexCases({ error, floor, round }: typeof SINGLE): Case[] {
  const bound = (size: number) => error * size + floor;
  const ofFinite = (wgsl: string, expected: (x: number, y: number) => number, within = bound): Case => ({
    wgsl,
    expected: (x, _, y) => ifFinite([x, y], round(expected(x, y))),
    bound: within,
  });
  return [
    ofFinite("abs(z)", Math.hypot),
    ofFinite("angle(z)", (x, y) => Math.atan2(y + 0, x + 0)),
    { wgsl: "real(z / abs(z))", expected: (x, _, y) => x / Math.hypot(x, y), bound },
    ofFinite(
      "real((3 + 4j) / z)",
      (x, y) => quotient(3, 4, x, y)[0],
      (_, x, __, y) => bound(5 / Math.hypot(x, y)),
    ),
  ].map((each) => ({ ...each, expected: (...row) => (isInRange(row, round) ? each.expected(...row) : undefined) }));
}

/** Whether neither the size of z nor its reciprocal overflows. */
const isInRange = ([x, , y]: number[], round: (value: number) => number) =>
  !Number.isFinite(x + y - x) || [Math.hypot(x, y), 5 / Math.hypot(x, y)].map(round).every(Number.isFinite);

test.each([
  ["f32", SINGLE, Float32Array],
  ["f64", NATIVE, Float64Array],
] as const)("on the CPU in %s, pointwise functions are right over their whole range", (precision, base, Floats) => {
  const subnormal = precision === "f32" ? 2 ** -140 : 2 ** -1060;
  const format = { ...base, largestAngle: Infinity, errorPerOctave: 0, edges: [...base.edges, 3 * subnormal] };
  const rows = Floats.from(rowsOf(format));
  const [x, y] = [0, 2].map((column) => rows.filter((_, at) => at % 4 === column));
  const z = rows.filter((_, at) => at % 2 === 0);
  const ofReals = casesOf(format).flatMap((each) => (sourceOf(each) ? { ...each, wgsl: sourceOf(each) } : []));
  const cases = [...ofReals, ...complexCases(format)];
  const shape = [x.length];
  using pipeline = planSync({
    op: "pipeline",
    precision,
    source: cases.map(({ wgsl }, place) => `r${place} = ${wgsl}`).join("\n"),
    inputs: { x: { shape }, y: { shape }, z: { shape, complex: true } },
    outputs: Object.fromEntries(cases.map((_, place) => [`r${place}`, {}])),
  });
  const results = Object.values(pipeline.runSync({ x, y, z })).map(({ data }) => data);
  checkResults(cases, rows, (place, row) => [results[place][row]]);

  using levels = planSync({ op: "fft", shape: [x.length, 1], axes: [1], precision, output: { value: "db" } });
  const db = levels.runSync(z);
  const level: Case = {
    wgsl: "db",
    // The oracle's own magnitude would overflow.
    expected: (re, _, im) => (Math.hypot(re, im) > 1e308 ? undefined : ifFinite([re, im], decibels(re, im))),
    bound: (size) => format.error * (size + 4),
  };
  checkResults([level], rows, (_, row) => [db[row]]);
});
