import { expect } from "vitest";
import type { NdArray } from "../../compiler/api/arrays/signal.ts";
import { type ReferenceTask, sizeOf } from "../../compiler/reference/index.ts";
import { expectedValues, noise as flatNoise, relativeError, tensor } from "../support/numbers.ts";

export const noise = (shape: number[], complex = false, seed = 1): NdArray<Float32Array> => ({
  data: flatNoise(sizeOf(shape) * (complex ? 2 : 1), seed),
  shape,
  complex,
});

/** The reference's answer, with each value as re, im if `complex`. */
export function expected(
  job: Omit<ReferenceTask, "shape">,
  input: NdArray,
  complex: boolean,
  kernel?: NdArray,
): NdArray {
  const [signal, taps] = [input, kernel].map((array) => array && tensor(array.shape, array.data));
  const values = expectedValues({ ...job, kernelShape: kernel?.shape }, signal, taps);
  return { data: Float64Array.from(complex ? values.complex : values.real), shape: values.shape, complex };
}

export function expectClose(actual: ArrayLike<number>, wanted: ArrayLike<number>, tolerance = 1e-6): void {
  expect(relativeError(actual, wanted)).toBeLessThan(tolerance);
}

export function expectSame(actual: NdArray, wanted: NdArray<ArrayLike<number>>, tolerance?: number): void {
  expect(actual).toMatchObject({ shape: wanted.shape, complex: wanted.complex });
  expectClose(actual.data, wanted.data, tolerance);
}
