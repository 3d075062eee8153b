/** What one-shot and streaming convolution share: the way to a spectrum and back, for the signal and the kernel. */
import { broadcastAxesOf, type Problem, type Task } from "../../../descriptor/problem.ts";
import { affine, whole } from "../../../recipe/maps.ts";
import { axisName } from "../../../recipe/shape.ts";
import type { IndexMap, Memory } from "../../../recipe/steps.ts";
import { gathering, surround, type Work } from "../../algorithms/axis-algorithm.ts";
import { complexAlgorithms } from "../../algorithms/complex.ts";
import { type DigitAlgorithm, smoothAlgorithms, type TileBudget, unsplit } from "../../algorithms/cooley-tukey.ts";
import { roughPart } from "../../algorithms/lengths.ts";
import { realAlgorithms } from "../../algorithms/real.ts";
import { packedMemory, workingFormat } from "../boundary.ts";
import { resultsOf, scratchFor } from "../buffers.ts";
import { type OperandLift, rescaleOnLoad, rescaleOnStore } from "../headroom.ts";
import { joinAxisPasses, type PassPartition } from "../partition.ts";
import type { UntiledPass } from "../untiled-pass.ts";
import type { Setting } from "./setting.ts";

export type ConvolutionTask = Extract<Task, { kind: "convolution" }>;

/** One axis's transform length, and how the signal, the kernel and the result lie in it. */
export interface Framing {
  length: number;
  signal: IndexMap[];
  kernel: IndexMap[];
  result: IndexMap[];
}

/** A hook is promised the bins of a real transform up to the middle one, so for it those must be put in order. */
export function spectralAlgorithms(
  dim: string,
  length: number,
  real: boolean,
  hooked: boolean,
  budget: TileBudget,
): DigitAlgorithm[] {
  if (real)
    return realAlgorithms(dim, length, budget, hooked).map((route) =>
      hooked ? unsplit(route, dim, (length >> 1) + 1) : route,
    );
  if (roughPart(length, budget) === 1) return smoothAlgorithms(dim, length, budget, false);
  return complexAlgorithms(dim, length, budget).map((route) => unsplit(route, dim, length));
}

/** The passes that take one of the three arrays to its spectrum. */
export const towardSpectrum = (
  cut: PassPartition<DigitAlgorithm>,
  framings: Framing[],
  array: "signal" | "kernel" | "result",
): Work[] =>
  joinAxisPasses(
    cut,
    cut.routes.map((route, place) => surround(route, framings[place][array].map(gathering), [])),
  );

/** The signal's passes, with its one line repeated for each kernel along the axes that are broadcast. */
export function broadcastSignal(problem: Problem, works: Work[]): Work[] {
  const repeats = broadcastAxesOf(problem).map((axis) => {
    const dim = axisName(axis);
    return gathering(affine(dim, 1, whole(dim, problem.output.shape[axis] as number, 0)));
  });
  return works.with(0, { ...works[0], load: [...repeats, ...works[0].load] });
}

/** The set-up passes, and the spectrum that they leave. */
export function kernelSetup(
  { problem }: Setting,
  { kernelShape, correlate }: ConvolutionTask,
  toSpectrum: Work[],
  lift: OperandLift,
): { setup: UntiledPass[]; spectrum?: Memory } {
  if (!kernelShape) return { setup: [] };
  // The set-up runs once, so it can afford to keep subnormal taps.
  const works = rescaleOnStore(rescaleOnLoad(toSpectrum, lift.samples, true), lift.spectrum - lift.samples);
  const shape = kernelShape.map((size, axis) => ({ name: axisName(axis), size }));
  const source: Memory = {
    ...packedMemory("kernel", shape, problem.input.complex, problem.precision),
    offset: "kernelOffset",
  };
  const drafts: UntiledPass[] = works.with(0, {
    ...works[0],
    load: [...(correlate ? [{ kind: "conjugate" } as const] : []), ...works[0].load],
  });
  drafts[0].source = source;
  const spectrum = scratchFor(
    "spectrum",
    { shape: resultsOf(drafts)[drafts.length - 1].shape, complex: true },
    workingFormat(problem),
    drafts.length > 1,
  );
  return { setup: drafts.with(-1, { ...drafts[drafts.length - 1], sink: spectrum }), spectrum };
}
