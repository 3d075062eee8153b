/** Seeded input, the reference's answer to it as flat numbers, and the distance from that. */
import { expect } from "vitest";
import { type ReferenceTask, reference, sizeOf, type Tensor, zeros } from "../../compiler/reference/index.ts";
import { seededRandom } from "../../compiler/reference/random.ts";

export function doubleNoise(length: number, seed = 1) {
  const random = seededRandom(seed);
  return new Float64Array(length).map(() => 2 * random() - 1);
}

export const noise = (length: number, seed = 1) => Float32Array.from(doubleNoise(length, seed));

/** Complex if there are two values for each element. */
export function tensor(shape: number[], values: ArrayLike<number>): Tensor {
  const parts = values.length / sizeOf(shape);
  const result = zeros(shape);
  for (let at = 0; at < values.length; at++) result[at % parts ? "im" : "re"][Math.floor(at / parts)] = values[at];
  return result;
}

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
