/** The scalar functions of `templates/math`, against JavaScript's. Both Node and Deno load this. */

import { f64Prelude } from "../../compiler/api/f64-prelude.ts";
import type { Accuracy } from "../../compiler/descriptor/schema.ts";
import { seededRandom } from "../../compiler/reference/random.ts";
import { linkFor } from "../../compiler/wgsl/link.ts";
import type { ArithmeticName } from "../../runtime/program.ts";
import { SINGLE_LIBRARY } from "../../templates/index.ts";
import { type Case, checkCases } from "./cases.ts";
import { asKernel } from "./shader.ts";

interface Format {
  /** The relative error allowed, and the absolute error allowed near underflow. */
  error: number;
  floor: number;
  /** The largest exponent that is drawn. */
  octaves: number;
  edges: number[];
  round: (value: number) => number;
  /** Up to here, sines have the relative error above. */
  largestAngle: number;
  /** The further relative error of a power, for each octave of the result. */
  errorPerOctave: number;
}

const EDGES = [
  0,
  1,
  2,
  3,
  0.5,
  2.5,
  0.1,
  10,
  1000,
  Math.PI,
  Math.PI / 2,
  88.5,
  252.89820861816406,
  1e-10,
  1e-30,
  3e38,
  Infinity,
  NaN,
];
export const SINGLE: Format = {
  error: 2 ** -21,
  floor: 2 ** -125,
  octaves: 100,
  edges: [...EDGES, 1 - 2 ** -24, 1 + 2 ** -23, 2 ** 24 - 1],
  round: Math.fround,
  largestAngle: 1e5,
  errorPerOctave: 0,
};
/** The last is the double that lies nearest to a multiple of pi / 2. */
const DOUBLE_EDGES = [
  ...EDGES,
  1 - 2 ** -53,
  1 + 2 ** -52,
  2 ** 53 - 1,
  709.5,
  1e-200,
  1e308,
  6381956970095103 * 2 ** 797,
];
export const NATIVE: Format = {
  error: 2 ** -50,
  floor: 2 ** -1021,
  octaves: 900,
  edges: DOUBLE_EDGES,
  round: Number,
  largestAngle: Infinity,
  errorPerOctave: 2 ** -51,
};
const EMULATED: Format = {
  ...NATIVE,
  error: 2 ** -45,
  floor: 2 ** -1069,
  errorPerOctave: 2 ** -46,
  edges: [...DOUBLE_EDGES, 2 ** -1030, 3 * 2 ** -1060],
};
const FULL: Format = { ...NATIVE, floor: 2 ** -1074, edges: EMULATED.edges };

/** Every pair of the edges, then random pairs: of any size, of ordinary sizes, whole, and near where functions vanish. */
export function rowsOf({ edges, octaves }: Format): number[] {
  const signed = edges.flatMap((edge) => [edge, -edge]);
  const next = seededRandom(2);
  const uniform = () => 2 * next() - 1 + next() * 2 ** -32;
  const sized = (range: number) => uniform() * 2 ** Math.round(uniform() * range);
  const random = Array.from({ length: 400 }, () => [
    [sized(octaves), sized(octaves)],
    [sized(3), sized(3)],
    [uniform() * octaves, sized(4)],
    [uniform() * 1e5, sized(8)],
    [Math.round(uniform() * 2 ** 24), Math.round(uniform() * 20)],
    [1 + uniform() / 2, uniform() * 2 * octaves],
    [Math.sign(uniform()) + sized(10) * 2 ** -12, sized(20)],
    [(Math.round(uniform() * 6e4) * Math.PI) / 2, uniform()],
  ]);
  return [...signed.flatMap((x) => signed.map((y) => [x, y])), ...random.flat()].flatMap(([x, y]) => [x, 0, y, 0]);
}

/** NumPy's `divmod`. JavaScript's `%` is exact. */
function divmod(a: number, b: number): number[] {
  if (b === 0) return [a / b, NaN];
  const rest = a % b;
  const wraps = rest !== 0 && rest < 0 !== b < 0;
  const whole = Math.round((a - rest) / b) - Number(wraps);
  return [whole === 0 ? 0 * (a / b) : whole, wraps ? rest + b : rest === 0 ? 0 * Math.sign(b) : rest];
}

/** JavaScript gives NaN for these two. */
const pow = (x: number, y: number) => (x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y);

/** Deno's `Math.atan2` loses the sign of a result that underflows. */
const arctan2 = (y: number, x: number) => (y < 0 ? -Math.atan2(-y, x) : Math.atan2(y, x));

export function casesOf({ error, floor, round, largestAngle, errorPerOctave }: Format): Case[] {
  const relative = (size: number) => error * size + floor;
  const of = (wgsl: string, expected: (x: number, y: number) => number | undefined, bound?: Case["bound"]): Case => ({
    wgsl,
    expected: (x, _, y) => {
      const value = expected(x, y);
      return value === undefined ? undefined : round(value);
    },
    bound,
    strict: true,
  });
  const predicate = (wgsl: string, holds: (x: number, y: number) => boolean) =>
    of(`fft_real_of_u32(u32(${wgsl}))`, (x, y) => Number(holds(x, y)));
  const ofAngle: Case["bound"] = (size, x) =>
    relative(size) + (Math.abs(x) > largestAngle ? Math.min(error * Math.abs(x), 2) : 0);
  const unlessBothZero = (pick: typeof Math.max) => (x: number, y: number) =>
    x === 0 && y === 0 ? undefined : pick(x, y);
  return [
    ...(["exp", "log", "log10", "log1p", "tanh", "sqrt"] as const).map((name) =>
      of(`fft_${name}(x)`, Math[name], relative),
    ),
    of("fft_sin(x)", Math.sin, ofAngle),
    of("fft_cos(x)", Math.cos, ofAngle),
    of("fft_arctan2(x, y)", arctan2, relative),
    of("fft_hypot(x, y)", Math.hypot, relative),
    of("fft_quotient(x, y)", (x, y) => x / y, relative),
    of("fft_pow(x, y)", pow, (size) => relative(size) + (size && size * (errorPerOctave * Math.abs(Math.log2(size))))),
    of(
      "fft_floor_divide(x, y)",
      (x, y) => divmod(x, y)[0],
      (size) => (size < 2 ** 24 ? 0 : relative(size)),
    ),
    of(
      "fft_remainder(x, y)",
      (x, y) => divmod(x, y)[1],
      (_, x, __, y) => (x < 0 === y < 0 ? floor : relative(Math.abs(y))),
    ),
    of("fft_floor(x)", Math.floor),
    of("fft_abs(x)", Math.abs),
    of("fft_sign(x)", (x) => Math.sign(x) + 0),
    of("fft_maximum(x, y)", unlessBothZero(Math.max)),
    of("fft_minimum(x, y)", unlessBothZero(Math.min)),
    of("fft_real_of_u32(0xfffffff0u)", () => 0xfffffff0),
    predicate("fft_less(x, y)", (x, y) => x < y),
    predicate("fft_less_equal(x, y)", (x, y) => x <= y),
    predicate("fft_equal(x, y)", (x, y) => x === y),
    predicate("fft_is_nan(x)", Number.isNaN),
    {
      wgsl: "fft_cis_turns(x)",
      expected: (x) => [Math.cos, Math.sin].map((part) => part(2 * Math.PI * (x - Math.round(x)))),
      bound: () => error,
      complex: true,
    },
  ];
}

export async function checkSingleMath(device: GPUDevice): Promise<void> {
  await checkCases(
    device,
    (code) => linkFor(code, SINGLE_LIBRARY) + code,
    casesOf(SINGLE),
    Float32Array.from(rowsOf(SINGLE)),
  );
}

export async function checkDoubleMath(device: GPUDevice, arithmetic: ArithmeticName, accuracy: Accuracy = "fast") {
  const format = arithmetic === "native" ? NATIVE : accuracy === "full" ? FULL : EMULATED;
  const shader = await asKernel(device, arithmetic, accuracy);
  await checkCases(device, shader, casesOf(format), Float64Array.from(rowsOf(format)));
}

/** The functions that hooks and users' own kernels share with pipelines. */
export async function checkPublicMath(device: GPUDevice, accuracy: Accuracy) {
  const prelude = await f64Prelude(device, { accuracy });
  const format = accuracy === "full" ? FULL : EMULATED;
  const cases = casesOf(format)
    .filter(({ wgsl }) => /^fft_(sin|cos|exp|log|arctan2)\(/.test(wgsl))
    .map((each) => ({ ...each, wgsl: each.wgsl.replace("fft_", "real_").replace("arctan2", "atan2") }));
  await checkCases(device, (code) => prelude + code, cases, Float64Array.from(rowsOf(format)));
}
