/** One way to transform one axis, as its share of each pass that it takes; and ways to rearrange such steps. */
import type { IndexMap, Remap, UntiledStep } from "../../recipe/steps.ts";

export interface Work {
  /** May reach across tiles, so they come before any stage of the pass. */
  load: UntiledStep[];
  /** Stay within the tile. */
  body: UntiledStep[];
  /** May reach across tiles, so they come after every stage. */
  store: UntiledStep[];
}

export interface AxisPass extends Work {
  /** The complex values of this axis that a tile must hold at once. */
  size: number;
  /** Whether those lie side by side along the axis, both before and after. */
  contiguous: boolean;
  /** Its loads or stores do not commute with other axes' transforms, so it shares its pass with none. */
  alone: boolean;
}

export interface AxisAlgorithm {
  name: string;
  axisPasses: AxisPass[];
  /** Rough instructions for each element of the axis, to rank algorithms before they are tiled. */
  effort: number;
}

export const gathering = (map: IndexMap): Remap => ({ kind: "gather", map });
export const scattering = (map: IndexMap): Remap => ({ kind: "scatter", map });

export const inOneTile = (name: string, size: number, effort: number, body: UntiledStep[]): AxisAlgorithm => ({
  name,
  effort,
  axisPasses: [{ load: [], body, store: [], size, contiguous: true, alone: false }],
});

const opensDims = (step: UntiledStep): boolean =>
  "map" in step && step.map.inner.some(({ name }) => name !== step.map.outer.name);

/** Adds steps at both ends. They join the body where they can, which spares other axes the work on padding. */
export function surround(
  algorithm: AxisAlgorithm,
  before: UntiledStep[],
  after: UntiledStep[],
  name = algorithm.name,
): AxisAlgorithm {
  const axisPasses = algorithm.axisPasses.map((axisPass) => ({ ...axisPass }));
  const [first, last] = [axisPasses[0], axisPasses[axisPasses.length - 1]];
  if (first.load.length > 0 || before.some(opensDims)) first.load = [...before, ...first.load];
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

/** The same steps, run from the last to the first. */
export const transposeSteps = (steps: UntiledStep[]): UntiledStep[] => steps.map(transposeStep).reverse();

export const transpose = <W extends Work>(work: W): W => ({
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

/** The same transform from its last step to its first, which a DFT's symmetry allows. */
export const reverse = <W extends Work>(works: W[]): W[] => works.map(transpose).reverse();

/** The way back: the inverse transform, not normalised. */
export const invert = <W extends Work>(works: W[]): W[] => reverse(works).map(conjugateWork);

/** There and back, where the last trip out and the first trip back are one if no map stands between them. */
export function turnAround<W extends Work>(there: W[], turn: UntiledStep[], back: W[]): W[] {
  const [last, first] = [there[there.length - 1], back[0]];
  const middle =
    last.store.length === 0
      ? [{ ...last, body: [...last.body, ...turn, ...first.body], store: first.store }]
      : [{ ...last, store: [...last.store, ...turn] }, first];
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
