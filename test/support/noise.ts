/** Seeded input, as flat numbers and as the reference takes it. */
import { sizeOf, type Tensor, zeros } from "../../compiler/reference/index.ts";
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
