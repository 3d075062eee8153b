/** An algorithm for one axis, given as the steps that it adds to each pass, and helpers that rearrange such steps. */
import type { IndexMap, MapStep, UntiledStep } from "../../recipe/steps.ts";

/** The steps that a transform does in one pass. */
export interface Work {
  /** Steps that may read any position of the array. They come before the pass's butterflies. */
  load: UntiledStep[];
  /** Steps that stay within the tile. */
  body: UntiledStep[];
  /** Steps that may write any position of the array. They come after the pass's butterflies. */
  store: UntiledStep[];
}

export interface AxisPass extends Work {
  /** The complex values of this axis that a tile must hold at once. */
  size: number;
  /** Whether those lie side by side along the axis, both before and after. */
  contiguous: boolean;
  /** Whether it needs a pass to itself, because its loads or stores do not commute with other axes' transforms. */
  alone: boolean;
}

export interface AxisAlgorithm {
  name: string;
  axisPasses: AxisPass[];
  /** Rough instructions for each element of the axis, to rank algorithms before they are tiled. */
  effort: number;
  /** Algorithms that differ in this are too unlike for `effort` to rank. */
  approach?: string;
  /** Whether it leaves junk in the bins that were not asked for. */
  isPartial?: boolean;
}

export const gathering = (map: IndexMap): MapStep => ({ kind: "gather", map });
export const scattering = (map: IndexMap): MapStep => ({ kind: "scatter", map });

export const inOneTile = (name: string, size: number, effort: number, body: UntiledStep[]): AxisAlgorithm => ({
  name,
  effort,
  axisPasses: [{ load: [], body, store: [], size, contiguous: true, alone: false }],
});

const splitsDimension = (step: UntiledStep): boolean =>
  "map" in step && step.map.inner.some(({ name }) => name !== step.map.outer.name);

/** Adds steps at both ends. They go in the body where they can, so that other axes never transform this one's padding. */
export function surround(
  algorithm: AxisAlgorithm,
  before: UntiledStep[],
  after: UntiledStep[],
  name = algorithm.name,
): AxisAlgorithm {
  const axisPasses = algorithm.axisPasses.map((axisPass) => ({ ...axisPass }));
  const [first, last] = [axisPasses[0], axisPasses[axisPasses.length - 1]];
  if (first.load.length > 0 || before.some(splitsDimension)) first.load = [...before, ...first.load];
  else first.body = [...before, ...first.body];
  if (last.store.length > 0) last.store = [...last.store, ...after];
  else last.body = [...last.body, ...after];
  return { ...algorithm, name, axisPasses };
}

/** Keeps an algorithm of several passes from sharing them with other axes. */
export const isolate = (algorithm: AxisAlgorithm): AxisAlgorithm =>
  algorithm.axisPasses.length === 1
    ? algorithm
    : { ...algorithm, axisPasses: algorithm.axisPasses.map((axisPass) => ({ ...axisPass, alone: true })) };

function transposeStep(step: UntiledStep): UntiledStep {
  if (step.kind === "gather") return scattering(step.map);
  if (step.kind === "scatter") return gathering(step.map);
  if (step.kind === "realPostprocess") return { ...step, inverse: !step.inverse };
  if (step.kind !== "dft") return step;
  return { ...step, transposed: !step.transposed };
}

/** The transposed linear map: the steps from last to first, with gathers and scatters swapped. */
export const transposeSteps = (steps: UntiledStep[]): UntiledStep[] => steps.map(transposeStep).reverse();

const transpose = <W extends Work>(work: W): W => ({
  ...work,
  load: transposeSteps(work.store),
  body: transposeSteps(work.body),
  store: transposeSteps(work.load),
});

function conjugateStep(step: UntiledStep): UntiledStep {
  if (step.kind === "dft") return { ...step, inverse: !step.inverse };
  return step.kind === "multiply" ? { ...step, conjugate: !step.conjugate } : step;
}

/** The same steps, with the sign of every exponent changed. */
export const conjugateWork = <W extends Work>(work: W): W => ({
  ...work,
  load: work.load.map(conjugateStep),
  body: work.body.map(conjugateStep),
  store: work.store.map(conjugateStep),
});

/** The same transform with its passes and steps in reverse order. This works because the DFT matrix is symmetric. */
export const reverse = <W extends Work>(works: W[]): W[] => works.map(transpose).reverse();

/** The inverse transform, not normalised. It starts from the positions where `works` leaves the bins. */
export const invert = <W extends Work>(works: W[]): W[] => reverse(works).map(conjugateWork);

/**
 * A transform, some steps on its spectrum, and a second transform. The last pass of the first and the first pass of the
 * second become one, unless the first ends by reordering its result.
 */
export function thereAndBack<W extends Work>(there: W[], onSpectrum: UntiledStep[], back: W[]): W[] {
  const [last, first] = [there[there.length - 1], back[0]];
  const middle =
    last.store.length === 0
      ? [{ ...last, body: [...last.body, ...onSpectrum, ...first.body], store: first.store }]
      : [{ ...last, store: [...last.store, ...onSpectrum] }, first];
  return [...there.slice(0, -1), ...middle, ...back.slice(1)];
}

/** With more steps before the first load and after the last store. */
export function withSteps(works: Work[], before: UntiledStep[], after: UntiledStep[]): Work[] {
  const loading = works.with(0, { ...works[0], load: [...before, ...works[0].load] });
  const last = loading[loading.length - 1];
  return loading.with(-1, { ...last, store: [...last.store, ...after] });
}

/** The dimensions that a tile must hold whole to run these steps. */
export function tileDims(body: UntiledStep[]): Set<string> {
  const names = body.flatMap((step) => {
    if ("map" in step) return [step.map.outer, ...step.map.inner].map(({ name }) => name);
    return step.kind === "dft" || step.kind === "realPostprocess" ? [step.dim] : [];
  });
  return new Set(names);
}
