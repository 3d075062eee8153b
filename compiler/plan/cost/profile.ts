/** Follows a pass's steps to the work in each of its stages, whatever the size of its workgroup. */
import { productOf } from "../../math/number-theory.ts";
import { complexAfter, type Shape, shapeAfter } from "../../recipe/shape.ts";
import { type Dim, isReturning, type Memory, type Operation, type Pass, type Step } from "../../recipe/steps.ts";
import { sizeForCost } from "../../recipe/strides.ts";
import { addStep, profileOf, type StageProfile } from "./stage-work.ts";

/** A step whose stage, if it is one, has no lanes yet. */
export type ScheduledStep = Exclude<Step, { kind: "stage" }> | { kind: "stage"; operations: Operation[] };

/** Whether the second stage undoes the first, and so finds its values in the same registers. */
const undoes = (a: Operation[], b: Operation[]): boolean =>
  a.length > 0 &&
  a.length === b.length &&
  a.every((first, place) => {
    const second = b[place];
    if (first.dim !== second.dim) return false;
    if (first.kind === "realPostprocess") return second.kind === "realPostprocess" && !first.inverse && second.inverse;
    return second.kind === "butterfly" && !first.transposed && second.transposed && first.radix === second.radix;
  });

export function profileStages(
  source: Memory,
  steps: ScheduledStep[],
  lineDims: Dim[],
  double: boolean,
): StageProfile[] {
  const profiles: StageProfile[] = [];
  let shape: Shape = source.dims;
  let complex = source.complex;
  let previous: Operation[] = [];
  let hasForwardStage = false;
  /** The steps whose work falls to the next stage. */
  const waiting: Exclude<Step, { kind: "stage" }>[] = [];
  const tileSizes = (): Record<string, number> => {
    const sizes: Record<string, number> = {};
    for (const { name, size } of shape) if (!lineDims.some((dim) => dim.name === name)) sizes[name] = sizeForCost(size);
    return sizes;
  };
  /** An exchange lies before the first gather or filterbank that follows a stage. */
  let exchange: { sizes: Record<string, number>; complex: boolean } | undefined;
  /** Since the last stage. On the way back from a spectrum, each gather undoes a scatter. */
  let scattersLessGathers = 0;
  for (const step of steps) {
    const last = profiles.at(-1);
    const feedsNext = step.kind === "gather" || step.kind === "filterbank";
    if (feedsNext) exchange ??= { sizes: tileSizes(), complex };
    if (step.kind === "stage") {
      const stage = profileOf(step.operations, tileSizes(), complex, double);
      stage.exchanged = productOf(Object.values(exchange?.sizes ?? stage.sizes));
      stage.exchangedParts = (exchange?.complex ?? complex) ? 2 : 1;
      exchange = undefined;
      stage.inRegisters = scattersLessGathers === 0 && undoes(previous, step.operations);
      scattersLessGathers = 0;
      stage.returning = hasForwardStage && step.operations.some(isReturning);
      if (stage.returning) stage.rereads = stage.tableReads;
      hasForwardStage ||= step.operations.some((operation) => operation.kind === "butterfly" && !operation.transposed);
      for (const earlier of waiting.splice(0)) addStep(stage, earlier, double);
      profiles.push(stage);
      previous = step.operations;
    } else {
      if ("map" in step) scattersLessGathers += step.kind === "scatter" ? 1 : -1;
      if (last && !feedsNext) addStep(last, step, double);
      else waiting.push(step);
    }
    shape = shapeAfter(shape, step as Step);
    complex = complexAfter(complex, step as Step);
  }
  return profiles;
}

/** Real additions and multiplications in the butterflies of one line. */
export const flopsPerLine = ({ source, steps, lineDims }: Pass, double: boolean): number =>
  profileStages(source, steps, lineDims, double).reduce((total, { items, flops }) => total + items * flops, 0);
