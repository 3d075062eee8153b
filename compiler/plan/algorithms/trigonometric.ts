/** The eight DCTs and DSTs with SciPy's scaling, each as maps and twiddles around one FFT. */
import { roots } from "../../recipe/formulas.ts";
import { affine, reversal, slice, whole } from "../../recipe/maps.ts";
import type { IndexMap, UntiledStep } from "../../recipe/steps.ts";
import type { TileBudget } from "../budget.ts";
import {
  type AxisAlgorithm,
  gathering,
  invert,
  isolate,
  scattering,
  surround,
  transposeSteps,
} from "./axis-algorithm.ts";
import { complexAlgorithms } from "./complex.ts";
import { binsOf, realAlgorithms } from "./real.ts";

export interface Trigonometric {
  family: "dct" | "dst";
  type: 1 | 2 | 3 | 4;
  orthogonal: boolean;
}

const around = (algorithms: AxisAlgorithm[], before: UntiledStep[], after: UntiledStep[]): AxisAlgorithm[] =>
  algorithms.map((algorithm) => surround(algorithm, before, after));

const twiddle = (dim: string, order: number, count: number, start = 0, step = 1): UntiledStep => ({
  kind: "multiply",
  by: roots(order, count, start, step),
  at: whole(dim, count),
  conjugate: false,
});

const weigh = (dim: string, factor: number, positions: number[]): UntiledStep[] =>
  positions.map((position) => ({ kind: "scale", factor, only: { dim, position } }));

const evenOdd = (name: string, size: number): IndexMap => ({
  kind: "evenOdd",
  outer: { name, size },
  inner: whole(name, size),
});

const TIMES_TWO: UntiledStep = { kind: "scale", factor: 2 };

/** DCT-I: the real part of the spectrum of the signal followed by its mirror image. */
function cosine1(dim: string, n: number, orthogonal: boolean, budget: TileBudget): AxisAlgorithm[] {
  const length = 2 * (n - 1);
  const ends = orthogonal ? [0, n - 1] : [];
  const before = [...weigh(dim, Math.SQRT2, ends), gathering(affine(dim, n, whole(dim, length), 0, "reflect"))];
  return around(realAlgorithms(dim, length, budget), before, [{ kind: "realPart" }, ...weigh(dim, Math.SQRT1_2, ends)]);
}

/** DST-I: the imaginary part of the spectrum of the zero-padded signal. */
function sine1(dim: string, n: number, budget: TileBudget): AxisAlgorithm[] {
  const length = 2 * (n + 1);
  const after: UntiledStep[] = [
    { kind: "imaginaryPart" },
    { kind: "scale", factor: -2 },
    ...slice(dim, n, n + 2, -1).map(scattering),
  ];
  return around(realAlgorithms(dim, length, budget), slice(dim, n, length, -1).map(gathering), after);
}

/**
 * Makhoul's algorithm: bin k of the reordered signal, times a twiddle, holds the outputs k and n - k. Type 3 runs it
 * backwards.
 */
function cosine23(dim: string, n: number, type: 2 | 3, orthogonal: boolean, budget: TileBudget): AxisAlgorithm[] {
  const unpair = scattering({
    kind: "pair",
    outer: { name: dim, size: n },
    inner: whole(dim, binsOf(n)),
    second: { offset: n, weight: -1 },
  });
  const algorithms = around(
    realAlgorithms(dim, n, budget),
    [gathering(evenOdd(dim, n))],
    [twiddle(dim, 4 * n, binsOf(n)), { kind: "conjugate" }, unpair],
  );
  const first = orthogonal ? [0] : [];
  if (type === 2) return around(algorithms, [], [TIMES_TWO, ...weigh(dim, Math.SQRT1_2, first)]);
  return around(
    algorithms.map((algorithm) => ({ ...algorithm, axisPasses: invert(algorithm.axisPasses) })),
    weigh(dim, Math.SQRT2, first),
    [],
  );
}

function cosine4(dim: string, n: number, budget: TileBudget): AxisAlgorithm[] {
  if (n % 2 === 1) {
    const before: UntiledStep[] = [{ kind: "alternate", dim }, gathering(evenOdd(dim, n)), twiddle(dim, 2 * n, n)];
    return around(complexAlgorithms(dim, n, budget), before, [
      twiddle(dim, 8 * n, n, 1, 2),
      { kind: "realPart" },
      TIMES_TWO,
    ]);
  }
  const half = n / 2;
  const pair = gathering({
    kind: "pair",
    outer: { name: dim, size: n },
    inner: whole(dim, half, 2),
    second: { offset: n - 1, weight: -2 },
  });
  const after: UntiledStep[] = [twiddle(dim, 2 * n, half), { kind: "conjugate" }, TIMES_TWO, ...transposeSteps([pair])];
  return around(complexAlgorithms(dim, half, budget), [pair, twiddle(dim, 8 * n, half, 1, 4)], after);
}

function algorithmsOf(
  dim: string,
  n: number,
  { family, type, orthogonal }: Trigonometric,
  budget: TileBudget,
): AxisAlgorithm[] {
  if (type === 1) return family === "dct" ? cosine1(dim, n, orthogonal, budget) : sine1(dim, n, budget);
  const cosine = type === 4 ? cosine4(dim, n, budget) : cosine23(dim, n, type, orthogonal, budget);
  if (family === "dct") return cosine;
  // A DST is the DCT with one side reversed, and the other's signs alternating.
  const alternate: UntiledStep = { kind: "alternate", dim };
  return type === 2
    ? around(cosine, [alternate], [scattering(reversal(dim, n))])
    : around(cosine, [gathering(reversal(dim, n))], [alternate]);
}

export const trigonometricAlgorithms = (
  dim: string,
  n: number,
  transform: Trigonometric,
  budget: TileBudget,
): AxisAlgorithm[] =>
  algorithmsOf(dim, n, transform, { ...budget, shared: false }).map((algorithm) =>
    isolate({ ...algorithm, name: `${transform.family.toUpperCase()}-${transform.type} by ${algorithm.name}` }),
  );
