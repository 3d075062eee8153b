/** The eight DCTs and DSTs with SciPy's scaling, each as maps and twiddles around one FFT. */
import { roots } from "../../recipe/formulas.ts";
import { affine, reversal, slice, whole } from "../../recipe/maps.ts";
import type { DraftStep, IndexMap } from "../../recipe/steps.ts";
import { gathering, invert, isolate, type Route, scattering, surround, transposeSteps } from "./axis-algorithm.ts";
import { complexRoutes } from "./complex.ts";
import type { Room } from "./cooley-tukey.ts";
import { binsOf, realRoutes } from "./real.ts";

export interface Trigonometric {
  family: "dct" | "dst";
  type: 1 | 2 | 3 | 4;
  orthogonal: boolean;
}

const around = (routes: Route[], before: DraftStep[], after: DraftStep[]): Route[] =>
  routes.map((route) => surround(route, before, after));

const twiddle = (dim: string, order: number, count: number, start = 0, step = 1): DraftStep => ({
  kind: "multiply",
  by: roots(order, count, start, step),
  at: whole(dim, count),
  conjugate: false,
});

const weigh = (dim: string, factor: number, positions: number[]): DraftStep[] =>
  positions.map((position) => ({ kind: "scale", factor, only: { dim, position } }));

const evenOdd = (name: string, size: number): IndexMap => ({
  kind: "evenOdd",
  outer: { name, size },
  inner: whole(name, size),
});

const DOUBLE: DraftStep = { kind: "scale", factor: 2 };

/** The spectrum of the signal and its mirror image. */
function cosine1(dim: string, n: number, orthogonal: boolean, room: Room): Route[] {
  const length = 2 * (n - 1);
  const ends = orthogonal ? [0, n - 1] : [];
  const before = [...weigh(dim, Math.SQRT2, ends), gathering(affine(dim, n, whole(dim, length), 0, "reflect"))];
  return around(realRoutes(dim, length, room), before, [{ kind: "realPart" }, ...weigh(dim, Math.SQRT1_2, ends)]);
}

/** The imaginary part of the spectrum of the padded signal. */
function sine1(dim: string, n: number, room: Room): Route[] {
  const length = 2 * (n + 1);
  const after: DraftStep[] = [
    { kind: "imaginaryPart" },
    { kind: "scale", factor: -2 },
    ...slice(dim, n, n + 2, -1).map(scattering),
  ];
  return around(realRoutes(dim, length, room), slice(dim, n, length, -1).map(gathering), after);
}

/** Makhoul's: each bin of the reordered signal, turned a little, holds outputs k and n - k. */
function cosine23(dim: string, n: number, type: 2 | 3, orthogonal: boolean, room: Room): Route[] {
  const unpair = scattering({
    kind: "pair",
    outer: { name: dim, size: n },
    inner: whole(dim, binsOf(n)),
    second: { offset: n, weight: -1 },
  });
  const routes = around(
    realRoutes(dim, n, room),
    [gathering(evenOdd(dim, n))],
    [twiddle(dim, 4 * n, binsOf(n)), { kind: "conjugate" }, unpair],
  );
  const first = orthogonal ? [0] : [];
  if (type === 2) return around(routes, [], [DOUBLE, ...weigh(dim, Math.SQRT1_2, first)]);
  return around(
    routes.map((route) => ({ ...route, segments: invert(route.segments) })),
    weigh(dim, Math.SQRT2, first),
    [],
  );
}

function cosine4(dim: string, n: number, room: Room): Route[] {
  if (n % 2 === 1) {
    const before: DraftStep[] = [{ kind: "alternate", dim }, gathering(evenOdd(dim, n)), twiddle(dim, 2 * n, n)];
    return around(complexRoutes(dim, n, room), before, [twiddle(dim, 8 * n, n, 1, 2), { kind: "realPart" }, DOUBLE]);
  }
  const half = n / 2;
  const pair = gathering({
    kind: "pair",
    outer: { name: dim, size: n },
    inner: whole(dim, half, 2),
    second: { offset: n - 1, weight: -2 },
  });
  const after: DraftStep[] = [twiddle(dim, 2 * n, half), { kind: "conjugate" }, DOUBLE, ...transposeSteps([pair])];
  return around(complexRoutes(dim, half, room), [pair, twiddle(dim, 8 * n, half, 1, 4)], after);
}

function routesOf(dim: string, n: number, { family, type, orthogonal }: Trigonometric, room: Room): Route[] {
  if (type === 1) return family === "dct" ? cosine1(dim, n, orthogonal, room) : sine1(dim, n, room);
  const cosine = type === 4 ? cosine4(dim, n, room) : cosine23(dim, n, type, orthogonal, room);
  if (family === "dct") return cosine;
  // A DST is the DCT with one side reversed, and the other's signs alternating.
  const alternate: DraftStep = { kind: "alternate", dim };
  return type === 2
    ? around(cosine, [alternate], [scattering(reversal(dim, n))])
    : around(cosine, [gathering(reversal(dim, n))], [alternate]);
}

export const trigonometricRoutes = (dim: string, n: number, transform: Trigonometric, room: Room): Route[] =>
  routesOf(dim, n, transform, { ...room, shared: false }).map((route) =>
    isolate({ ...route, name: `${transform.family.toUpperCase()}-${transform.type} by ${route.name}` }),
  );
