/** Seeded input, the reference's answer to it as flat numbers, and the distance from that. */
import { expect } from "vitest";
import { type ReferenceTask, reference, type Tensor } from "../../compiler/reference/index.ts";

export { doubleNoise, noise, tensor } from "./noise.ts";

export function expectedValues(job: Omit<ReferenceTask, "shape">, input: Tensor, kernel?: Tensor) {
  const { re, im, shape } = reference({ ...job, shape: input.shape }, input, { kernel });
  return { shape, real: re, complex: [...re].flatMap((value, at) => [value, im[at]]) };
}

export function relativeError(actual: ArrayLike<number>, expected: ArrayLike<number>): number {
  expect(actual.length).toBe(expected.length);
  let [difference, size] = [0, 0];
  for (let index = 0; index < expected.length; index++) {
    difference += (actual[index] - expected[index]) ** 2;
    size += expected[index] ** 2;
  }
  return Math.sqrt(difference / size);
}
