/** Follows a pass's steps to the work in each of its stages, whatever the size of its workgroup. */
import { productOf } from "../../math/number-theory.ts";
import { sizeForCost } from "../../math/sizes.ts";
import { fieldsReadBy } from "../../recipe/chains.ts";
import type { Chain, Pass } from "../../recipe/pass.ts";
import { complexAfter, type Shape, shapeAfter } from "../../recipe/shape.ts";
import {
  butterfliesIn,
  butterflyOf,
  type Dim,
  isField,
  isReturning,
  isWindowSum,
  type Operation,
  type Step,
} from "../../recipe/steps.ts";
import { addStep, addWindowSum, profileOf, type StageProfile } from "./stage-work.ts";

/** A step whose stage, if it is one, has no lanes yet. */
export type ScheduledStep = Exclude<Step, { kind: "stage" }> | { kind: "stage"; operations: Operation[] };

/** Whether the second stage runs the first one's last butterflies the other way, and so finds its values in the same registers. */
const undoes = (a: Operation[], b: Operation[]): boolean =>
  a.length > 0 &&
  a.length === b.length &&
  a.every((first, place) => {
    const second = b[place];
    if (first.dim !== second.dim) return false;
    const [there, back] = [first, second].map(butterflyOf);
    if (first.kind === "collect" || first.kind !== second.kind || there?.radix !== back?.radix) return false;
    return first.kind === "realPostprocess" ? !first.inverse && second.inverse : there?.transposed !== back?.transposed;
  });

/** What a chain leaves in a field: the stage that holds it, and that stage's operations. */
interface Made {
  stage: StageProfile;
  operations: Operation[];
  numbers: number;
}

function tileSizes(shape: Shape, lineDims: Dim[]): Record<string, number> {
  const sizes: Record<string, number> = {};
  for (const { name, size } of shape) if (!lineDims.some((dim) => dim.name === name)) sizes[name] = sizeForCost(size);
  return sizes;
}

function profileChain(
  { source, steps, sink }: Chain<ScheduledStep>,
  from: Made | undefined,
  lineDims: Dim[],
  double: boolean,
): { profiles: StageProfile[]; made: Made; carried: number } {
  const profiles: StageProfile[] = [];
  let shape: Shape = source.dims;
  let complex = source.complex;
  let last = from?.stage;
  let previous = from?.operations ?? [];
  let hasForwardStage = false;
  const folds = steps.some(({ kind }) => kind === "fold" || kind === "foldLine" || kind === "accumulate");
  /** The steps whose work falls to the next stage. */
  const waiting: Exclude<Step, { kind: "stage" }>[] = [];
  /** An exchange lies before the first step after a stage that reads other positions. */
  let exchange: { sizes: Record<string, number>; complex: boolean } | undefined;
  /** Since the last stage. On the way back from a spectrum, each gather undoes a scatter. */
  let scattersLessGathers = 0;
  let carried = 0;
  const windowSumAt = steps.findIndex(isWindowSum);
  for (const [place, step] of steps.entries()) {
    const isInWindow = place < windowSumAt && waiting.length > 0 && step.kind !== "stage";
    const feedsNext = isInWindow || step.kind === "gather" || step.kind === "filterbank" || step.kind === "fold";
    if (feedsNext) exchange ??= { sizes: tileSizes(shape, lineDims), complex };
    if (step.kind === "stage") {
      const stage = profileOf(step.operations, tileSizes(shape, lineDims), complex, double);
      stage.loads = !last;
      stage.mayCrossLines = !folds;
      stage.exchanged = productOf(Object.values(exchange?.sizes ?? stage.sizes));
      stage.exchangedParts = (exchange?.complex ?? complex) ? 2 : 1;
      stage.resident = last !== undefined && waiting.some(({ kind }) => kind === "filterbank");
      exchange = undefined;
      stage.inRegisters = scattersLessGathers === 0 && undoes(previous, step.operations);
      scattersLessGathers = 0;
      stage.returning = hasForwardStage && step.operations.some(isReturning);
      if (stage.returning) stage.rereads = stage.tableReads;
      hasForwardStage ||= butterfliesIn(step).some(({ transposed }) => !transposed);
      const windowSum = waiting.splice(0, waiting.findIndex(isWindowSum) + 1);
      if (windowSum.length > 0) addWindowSum(stage, windowSum, double);
      for (const earlier of waiting.splice(0)) addStep(stage, earlier, double);
      profiles.push(stage);
      [last, previous] = [stage, step.operations];
    } else {
      if (step.kind === "accumulate")
        carried += productOf(Object.values(tileSizes(shape, lineDims))) * (complex ? 2 : 1);
      if ("map" in step) scattersLessGathers += step.kind === "scatter" ? 1 : -1;
      if (last && !feedsNext) addStep(last, step, double);
      else waiting.push(step);
    }
    shape = shapeAfter(shape, step as Step);
    complex = complexAfter(complex, step as Step);
  }
  const stage = last as StageProfile;
  stage.stores ||= !isField(sink);
  return {
    profiles,
    carried,
    made: { stage, operations: previous, numbers: stage.items * stage.values * stage.partsOut },
  };
}

/** The stages of all chains, in order. */
export function profileStages(chains: Chain<ScheduledStep>[], lineDims: Dim[], double: boolean): StageProfile[] {
  const fields = new Map<string, Made>();
  /** Running totals wait in registers throughout. */
  let allCarried = 0;
  const stages = chains.flatMap((chain, place) => {
    const { source, sink } = chain;
    const { profiles, made, carried } = profileChain(
      chain,
      isField(source) ? fields.get(source.field) : undefined,
      lineDims,
      double,
    );
    allCarried += carried;
    if (chains.length === 1) return profiles;
    const needed = new Set([
      ...fieldsReadBy(chain).slice(Number(isField(source))),
      ...chains.slice(place + 1).flatMap(fieldsReadBy),
    ]);
    const waiting = [...needed].reduce((total, field) => total + (fields.get(field)?.numbers ?? 0), 0);
    for (const stage of profiles) Object.assign(stage, { waiting, mayCrossLines: false });
    if (isField(sink)) fields.set(sink.field, made);
    return profiles;
  });
  for (const stage of stages) stage.waiting += allCarried;
  return stages;
}

/** Real additions and multiplications in the butterflies of one line. */
export const flopsPerLine = ({ chains, lineDims }: Pass, double: boolean): number =>
  profileStages(chains, lineDims, double).reduce((total, { items, flops }) => total + items * flops, 0);
