import { f64Prelude } from "../../compiler/api/f64-prelude.ts";
import type { Accuracy } from "../../compiler/descriptor/schema.ts";
import type { ArithmeticName } from "../../runtime/program.ts";
import { type Case, checkCases, decibels, ifFinite, quotient, rowsFor } from "./cases.ts";
import { asKernel } from "./shader.ts";

const TINY = Number.MIN_VALUE;
/** Emulated, subnormals are as far apart as the smallest normal numbers are at 48 bits. */
const QUANTUM = 32 * TINY;
const EDGES = [
  0,
  1,
  3,
  1 - 2 ** -40,
  1 + 2 ** -24,
  1 + 2 ** -45,
  2 ** 31,
  1e-15,
  1e-42,
  3.5e38,
  1e-200,
  1e200,
  1.5e308,
];
const SUBNORMALS = [TINY, 7 * TINY, 1e-315, 1e-310, 2 ** -1022];

/** The stated bound on one operation, relative to its result or, for a sum, its larger operand. */
const EMULATED = { error: 2 ** -45, floor: QUANTUM, rows: rowsFor([...EDGES, ...SUBNORMALS, Infinity, NaN], 1020) };
/** A driver may flush its own subnormals, such as both terms of a sum. */
const NATIVE = { error: 2 ** -50, floor: 2 ** -1021, rows: rowsFor([...EDGES, Infinity, NaN], 940) };
const FULL = { ...EMULATED, error: NATIVE.error, floor: TINY };
type Promised = typeof EMULATED;

const largest = (...values: number[]) => Math.max(...values.map(Math.abs));
/** The relative error of subnormal operands: their last place, and a quantum unless the low word holds them. */
const coarseness = (...factors: number[]) =>
  Math.max(...factors.map((size) => (size ? TINY / Math.abs(size) + Math.min(QUANTUM / Math.abs(size), 2 ** -22) : 0)));
const inRange = (parts: number[]) => (parts.every(Number.isFinite) ? parts : undefined);

function publicCases({ error, floor }: Promised): Case[] {
  const relative = (size: number) => error * size + floor;
  const ofSum: Case["bound"] = (_, p, _q, r) => relative(largest(p, r));
  const ofSums: Case["bound"] = (_, ...row) => relative(largest(...row));
  const ofProduct: Case["bound"] = (size, p, _, r) => relative(size) + size * coarseness(p, r);
  const ofProducts: Case["bound"] = (size, p, q, r, s) =>
    2 * (relative(size) + size * coarseness(largest(p, q), largest(r, s)));
  const real: Case[] = [
    { wgsl: "real_add(x, y)", expected: (p, _, r) => ifFinite([p, r], p + r), bound: ofSum },
    { wgsl: "real_sub(x, y)", expected: (p, _, r) => ifFinite([p, r], p - r), bound: ofSum },
    {
      wgsl: "real_mul(x, y)",
      expected: (p, _, r) => ifFinite([p, r], p * r),
      bound: ofProduct,
    },
    { wgsl: "real_div(x, y)", expected: (p, _, r) => ifFinite([p, r], p / r), bound: ofProduct },
    {
      wgsl: "real_sqrt(x)",
      expected: (p) => ifFinite([p], Math.sqrt(p)),
      bound: (size, p) => relative(size) + size * coarseness(p),
    },
    { wgsl: "real_div(x, real_from_i32(7))", expected: (p) => ifFinite([p], p / 7), bound: relative },
    { wgsl: "real_div(real_from_i32(1), real_from_i32(3))", expected: () => 1 / 3, bound: relative },
    { wgsl: "real_neg(x)", expected: (p) => -p },
    { wgsl: "complex_im(a)", expected: (_, q) => q },
    { wgsl: "real_from_double(real_to_double(x))", expected: (p) => p },
    { wgsl: "real_from_f32(real_to_f32(x))", expected: (p) => Math.fround(p) },
    {
      wgsl: "real_from_i32(i32(real_to_double(x).y))",
      expected: (p) => (Number.isNaN(p) ? undefined : new Int32Array(Float64Array.of(p).buffer)[1]),
    },
  ];
  const complex: Case[] = [
    { wgsl: "complex_conj(a)", expected: (p, q) => [p, -q] },
    { wgsl: "complex_add(a, b)", expected: (p, q, r, s) => inRange([p + r, q + s]), bound: ofSums },
    { wgsl: "complex_sub(a, b)", expected: (p, q, r, s) => inRange([p - r, q - s]), bound: ofSums },
    {
      wgsl: "complex_scale(a, y)",
      expected: (p, q, r) => inRange([p * r, q * r]),
      bound: (size, p, q, r) => relative(size) + size * coarseness(largest(p, q), r),
    },
    {
      wgsl: "complex_mul(a, b)",
      expected: (p, q, r, s) => ifFinite([p, q, r, s], inRange([p * r - q * s, p * s + q * r])),
      bound: ofProducts,
    },
    {
      wgsl: "complex_div(a, b)",
      expected: (...row) => ifFinite(row, inRange(quotient(...row))),
      bound: ofProducts,
    },
  ];
  return [...real, ...complex.map((entry) => ({ ...entry, complex: true }))];
}

function kernelCases({ error, floor }: Promised): Case[] {
  const relative = (size: number) => error * size + floor;
  const line = "fft_complex_exponent(a)";
  return [
    {
      wgsl: `fft_restore_exponent(fft_normalize_exponent(x, ${line}), ${line})`,
      expected: (p, q) => (Number.isFinite(q) ? ifFinite([p], p) : undefined),
      bound: (size, _, q) => relative(size) + Math.abs(q) * 2 ** -90,
    },
    {
      wgsl: `fft_restore_exponent(fft_mul_exact(fft_neg(fft_normalize_exponent(x, fft_exponent(x))), 0x1p40f), fft_exponent(x))`,
      expected: (p) => ifFinite([p], p * -(2 ** 40)),
      bound: (size, p) => relative(size) + size * coarseness(p),
    },
    {
      wgsl: `fft_restore_exponent(fft_mul_exact(fft_normalize_exponent(x, fft_exponent(x)), -0x1p-40f), fft_exponent(x))`,
      expected: (p) => ifFinite([p], p * -(2 ** -40)),
      bound: relative,
    },
    { wgsl: "fft_power(a)", expected: (p, q) => ifFinite([p, q], p * p + q * q), bound: relative },
    { wgsl: "fft_magnitude(a)", expected: (p, q) => ifFinite([p, q], Math.hypot(p, q)), bound: relative },
    {
      wgsl: "fft_decibels(a)",
      expected: (p, q) => ifFinite([p, q], largest(p, q) > 1e308 ? undefined : decibels(p, q)),
      bound: (size) => error * (size + 10),
    },
    {
      wgsl: "fft_phase(a)",
      expected: (p, q) => ifFinite([p, q], Math.atan2(q + 0, p + 0)),
      bound: (_, p, q) => 2 * error + coarseness(largest(p, q)),
    },
  ];
}

function pairCases(): Case[] {
  const asPair = (p: number) => Float32Array.of(p, p - Math.fround(p));
  const fitsPair = (p: number) => p === 0 || (Math.abs(p) > 1e-20 && Math.abs(p) < 3e38);
  return [
    {
      wgsl: "fft_from_pair(fft_to_pair(x))",
      expected: (p) => ifFinite([Math.fround(p)], fitsPair(p) ? p : undefined),
      bound: (size) => size * 2 ** -46,
    },
    {
      wgsl: "fft_to_pair(x)",
      expected: (p) => (p && fitsPair(p) && asPair(p)[1] ? new Float64Array(asPair(p).buffer)[0] : undefined),
    },
  ];
}

const promiseOf = (arithmetic: ArithmeticName, accuracy: Accuracy): Promised =>
  arithmetic === "native" ? NATIVE : accuracy === "full" ? FULL : EMULATED;

/** The functions of `f64Prelude`, as a user's kernel has them: with no call to start the guard. */
export async function checkPublicDoubles(device: GPUDevice, arithmetic: ArithmeticName, accuracy: Accuracy = "fast") {
  const prelude = await f64Prelude(device, { arithmetic, accuracy });
  const promised = promiseOf(arithmetic, accuracy);
  await checkCases(device, (code) => prelude + code, publicCases(promised), Float64Array.from(promised.rows));
}

export async function checkKernelDoubles(device: GPUDevice, arithmetic: ArithmeticName, accuracy: Accuracy = "fast") {
  const promised = promiseOf(arithmetic, accuracy);
  const cases = [...kernelCases(promised), ...(arithmetic === "native" ? [] : pairCases())];
  await checkCases(device, await asKernel(device, arithmetic, accuracy), cases, Float64Array.from(promised.rows));
}
