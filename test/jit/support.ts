import { expect } from "vitest";
import type { NdArray } from "../../compiler/jit/arrays/signal.ts";
import { type Job, reference, sizeOf, type Tensor, zeros } from "../../compiler/reference/index.ts";
import { seededRandom } from "../../compiler/reference/random.ts";

export function noise(shape: number[], complex = false, seed = 1): NdArray<Float32Array> {
  const random = seededRandom(seed);
  return { data: new Float32Array(sizeOf(shape) * (complex ? 2 : 1)).map(() => random() - 0.5), shape, complex };
}

function tensorOf({ data, shape, complex }: NdArray): Tensor {
  const tensor = zeros(shape);
  data.forEach((value, index) => {
    (complex && index % 2 ? tensor.im : tensor.re)[complex ? index >> 1 : index] = value;
  });
  return tensor;
}

/** The reference's answer, with each value as re, im if `complex`. */
export function expected(job: Omit<Job, "shape">, input: NdArray, complex: boolean, kernel?: NdArray): NdArray {
  const sizes = { shape: input.shape, kernelShape: kernel?.shape };
  const { re, im, shape } = reference({ ...job, ...sizes } as Job, tensorOf(input), {
    kernel: kernel && tensorOf(kernel),
  });
  return {
    data: complex ? Float64Array.from([...re].flatMap((value, index) => [value, im[index]])) : re,
    shape,
    complex,
  };
}

export function expectClose(actual: ArrayLike<number>, wanted: ArrayLike<number>, tolerance = 1e-6): void {
  expect(actual.length).toBe(wanted.length);
  const differences = Array.from(wanted, (value, index) => value - actual[index]);
  expect(Math.hypot(...differences) / Math.hypot(...Array.from(wanted))).toBeLessThan(tolerance);
}

export function expectSame(actual: NdArray, wanted: NdArray<ArrayLike<number>>, tolerance?: number): void {
  expect(actual).toMatchObject({ shape: wanted.shape, complex: wanted.complex });
  expectClose(actual.data, wanted.data, tolerance);
}
