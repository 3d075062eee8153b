import assert from "node:assert/strict";
import { linkFor } from "../../compiler/wgsl/link.ts";
import { SINGLE_LIBRARY } from "../../templates/index.ts";
import { type Case, checkCases, decibels, ifFinite, quotient, rowsFor } from "./cases.ts";
import { evaluate, RUN_TIME_ZERO } from "./shader.ts";

const linked = (code: string) => linkFor(code, SINGLE_LIBRARY) + code;

/** WGSL may flush subnormals, and leaves overflow open. */
const LEAST = 2 ** -126;
const inRange = (...parts: number[]) => (parts.every((part) => Math.abs(part) < 1e38) ? parts : undefined);
const relative = (size: number) => 2 ** -21 * size + LEAST;

const REAL: Case[] = [
  { wgsl: "real_add(x, y)", expected: (p, _, r) => inRange(p + r), bound: relative },
  { wgsl: "real_sub(x, y)", expected: (p, _, r) => inRange(p - r), bound: relative },
  { wgsl: "real_mul(x, y)", expected: (p, _, r) => inRange(p * r), bound: relative },
  { wgsl: "real_div(x, y)", expected: (p, _, r) => inRange(r) && inRange(p / r), bound: relative },
  { wgsl: "real_sqrt(real_neg(x))", expected: (p) => inRange(Math.sqrt(-p)), bound: relative },
  { wgsl: "real_from_f32(real_to_f32(complex_im(a)))", expected: (_, q) => q },
  { wgsl: "real_from_i32(-7)", expected: () => -7 },
  { wgsl: "real_from_double(real_to_double(x))", expected: (p) => p },
  { wgsl: "real_from_double(vec2u(0x54442d18u, 0x400921fbu))", expected: () => Math.fround(Math.PI) },
  { wgsl: "fft_power(a)", expected: (p, q) => ifFinite([p, q], inRange(p * p + q * q)), bound: relative },
  { wgsl: "fft_magnitude(a)", expected: (p, q) => ifFinite([p, q], Math.hypot(p, q)), bound: relative },
  {
    wgsl: "fft_decibels(a)",
    expected: (p, q) => ifFinite([p, q], decibels(p, q)),
    bound: (size) => 4e-6 + 2e-7 * size,
  },
  { wgsl: "fft_phase(a)", expected: (p, q) => ifFinite([p, q], Math.atan2(q + 0, p + 0)), bound: () => 5e-7 },
];

const COMPLEX: Case[] = [
  { wgsl: "complex_add(a, b)", expected: (p, q, r, s) => inRange(p + r, q + s), bound: relative },
  { wgsl: "complex_sub(a, complex_conj(b))", expected: (p, q, r, s) => inRange(p - r, q + s), bound: relative },
  { wgsl: "complex_scale(a, y)", expected: (p, q, r) => inRange(p * r, q * r), bound: relative },
  {
    wgsl: "complex_mul(a, b)",
    expected: (p, q, r, s) => inRange(p * r - q * s, p * s + q * r),
    bound: (size) => 2 * relative(size),
  },
  {
    wgsl: "complex_div(a, b)",
    expected: (...row) => ifFinite(row, inRange(...row) && inRange(...quotient(...row))),
    bound: (size) => 2 * relative(size),
  },
];

export async function checkSingles(device: GPUDevice): Promise<void> {
  const rows = Float32Array.from(rowsFor([0, 1, 3, 1e-15, 1e-30, 1e30, 2e38, Infinity, NaN], 60));
  await checkCases(device, linked, [...REAL, ...COMPLEX.map((entry) => ({ ...entry, complex: true }))], rows);
}

/** Counts 0x7c00 as 65536, so that its midpoint with the largest half is where overflow starts. */
const halfValue = (bits: number) => (bits < 1024 ? bits * 2 ** -24 : (1024 + (bits & 1023)) * 2 ** ((bits >> 10) - 25));

/** Every half, every midpoint between two, and the f32 on each side of it. */
export async function checkHalves(device: GPUDevice): Promise<void> {
  for (const pack of ["fft_pack_half", "fft_round_half"]) await checkPacking(device, `${pack}(a)`);
}

async function checkPacking(device: GPUDevice, word: string): Promise<void> {
  const pairs = [
    [1e-40, 0],
    [1e30, 0x7c00],
    [Infinity, 0x7c00],
    [NaN, 0x7e00],
  ];
  for (let bits = 0; bits < 0x7c00; bits++) {
    const middle = (halfValue(bits) + halfValue(bits + 1)) / 2;
    pairs.push([halfValue(bits), bits], [middle, bits + (bits & 1)]);
    pairs.push([middle * (1 - 2 ** -23), bits], [middle * (1 + 2 ** -23), bits + 1]);
  }
  const rows = Float32Array.from(pairs.flatMap(([value]) => [value, -value, 0, 0]));
  const words = `vec2f(vec2u(${word} & 0xffffu, ${word} >> 16u))`;
  const probed = (code: string) => linked(code.replace("let a =", `fft_probe_half(${RUN_TIME_ZERO});\n  let a =`));
  const columns = await evaluate(device, probed, [words, `fft_unpack_half(${word})`], rows);
  const [packed, unpacked] = columns.map((column) => new Float32Array(column));
  for (const [j, [value, bits]] of pairs.entries()) {
    if (!Number.isNaN(value)) assert.deepEqual([packed[2 * j], packed[2 * j + 1]], [bits, bits | 0x8000], `${value}`);
    const back = bits > 0x7c00 ? NaN : bits === 0x7c00 ? Infinity : halfValue(bits);
    assert.equal(unpacked[2 * j], back, `unpacking ${bits}`);
    assert.equal(unpacked[2 * j + 1], -back, `unpacking ${bits | 0x8000}`);
  }
}
