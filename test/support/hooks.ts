/** Hooks that depend on every coordinate, in WGSL for any precision and rank, with their twins in JavaScript. */
import type { HookTwins, Value } from "../../compiler/reference/index.ts";

const STEPS = [1, 2, 3, 4, 6, 5, 1];

const factorAt = (at: readonly number[]) => (4 + (at.reduce((sum, j, axis) => sum + j * STEPS[axis % 7], 0) % 7)) / 8;

function factorCode(rank: number) {
  const sum = Array.from({ length: rank }, (_, axis) => `at[${axis}] * ${STEPS[axis % 7]}u`).join(" + ");
  return `real_from_f32(f32(4u + (${sum}) % 7u) * 0.125)`;
}

/** Scales by position and conjugates. */
export function elementHook(name: "load" | "store", rank: number, complex: boolean) {
  const type = complex ? "Complex" : "Real";
  const body = `${complex ? "complex_scale(complex_conj(value), " : "real_mul(value, "}${factorCode(rank)})`;
  return `fn ${name}(value: ${type}, at: array<u32, ${rank}>) -> ${type} { return ${body}; }`;
}

/** Halves the product: a hook that gives the same result at any padded length. */
export const productHook = (rank: number) =>
  `fn product(a: Complex, b: Complex, at: array<u32, ${rank}>) -> Complex {
  return complex_scale(complex_mul(a, b), real_from_f32(0.5));
}`;

const elementTwin = ([re, im]: Value, at: readonly number[]): Value => [re * factorAt(at), -im * factorAt(at)];

export const twinsOf = (descriptor: { load?: string; product?: string; store?: string }): HookTwins => ({
  load: descriptor.load ? elementTwin : undefined,
  product: descriptor.product ? ([a, b], [c, d]) => [(a * c - b * d) / 2, (a * d + b * c) / 2] : undefined,
  store: descriptor.store ? elementTwin : undefined,
});
