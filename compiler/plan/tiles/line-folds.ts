/** Finds the folds that together reduce all of a line, which a tile can do without moving its values first. */
import { productOf } from "../../math/number-theory.ts";
import { sizeForCost } from "../../math/sizes.ts";
import { whole } from "../../recipe/maps.ts";
import { complexAfter, type Shape, shapeAfter } from "../../recipe/shape.ts";
import { type Dim, type IndexMap, LONGEST_FOLD, type Step } from "../../recipe/steps.ts";
import type { ScheduledStep } from "../cost/profile.ts";
import { REDISTRIBUTE } from "./stages.ts";

/** Whether a step only writes a position as digits, with at most some padding at the end that a fold of `name` ignores. */
function splitsFor(step: ScheduledStep, name: string): boolean {
  if (step.kind !== "gather" || step.map.kind !== "affine") return false;
  const { inner, outer, offset, edge } = step.map;
  const [high, low] = inner;
  if (inner.length !== 2 || offset !== 0 || low.weight !== 1 || high.weight !== low.size) return false;
  const padding = (high.size as number) * high.weight - (outer.size as number);
  return padding === 0 || (padding > 0 && edge === (name === "sum" ? "zero" : "edge"));
}

const inPairs = ({ name, size }: Dim): IndexMap => ({
  kind: "pair",
  outer: { name, size },
  inner: whole(name, (size as number) / 2, 2),
  second: { offset: 1, weight: 2 },
});

export interface ChainStart {
  dims: Shape;
  complex: boolean;
}

/** With `packsReals`, reals come from memory two to an invocation, so that a real transform can use the same loads. */
export function withLineFolds(
  steps: ScheduledStep[],
  start: ChainStart,
  lineDims: Dim[],
  packsReals: boolean,
): ScheduledStep[] {
  const after = (count: number): Step[] => steps.slice(0, count) as Step[];
  const tileAfter = (count: number): Dim[] =>
    after(count)
      .reduce(shapeAfter, start.dims)
      .filter(({ name, size }) => size !== 1 && !lineDims.some((dim) => dim.name === name));
  const last = steps.findIndex((step, place) => step.kind === "fold" && tileAfter(place + 1).length === 0);
  const fold = steps[last];
  if (fold?.kind !== "fold" || fold.type === "integer") return steps;
  const isInTile = (step: ScheduledStep, place: number): boolean =>
    step.kind === "gather" &&
    tileAfter(place).some(({ name }) => name === step.map.outer.name) &&
    step.map.inner.every(({ name }) => !lineDims.some((dim) => dim.name === name));
  const belongs = (step: ScheduledStep, place: number): boolean =>
    step.kind === "fold" ? step.name === fold.name : splitsFor(step, fold.name) && isInTile(step, place);
  const first = steps.slice(0, last).findLastIndex((step, place) => !belongs(step, place)) + 1;
  const over = tileAfter(first);
  const isKnown = over.every(({ size }) => typeof size === "number");
  const folds = steps.slice(first, last + 1).filter(({ kind }) => kind === "fold");
  if (!isKnown || folds.length < 2 || productOf(over.map(({ size }) => sizeForCost(size))) <= LONGEST_FOLD)
    return steps;

  const comesFromMemory = !after(first).some(({ kind }) => kind === "stage");
  const isReal = !after(first).reduce(complexAfter, start.complex);
  const pairs = packsReals && comesFromMemory && isReal && over.length === 1 && (over[0].size as number) % 2 === 0;
  const loading: ScheduledStep[] = pairs
    ? [{ kind: "gather", map: inPairs(over[0]) }, REDISTRIBUTE, { kind: "scatter", map: inPairs(over[0]) }]
    : [];
  return steps.toSpliced(first, last + 1 - first, ...loading, {
    kind: "foldLine",
    name: fold.name,
    type: fold.type,
    over,
  });
}
