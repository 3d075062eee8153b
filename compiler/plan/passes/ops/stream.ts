/**
 * Partitioned convolution. The state holds the spectra of the latest blocks, newest first. The block of each age meets
 * the two blocks' worth of the kernel that can carry it into the present one.
 */
import { plus, times } from "../../../math/sizes.ts";
import { affine, reversal, slice, whole } from "../../../recipe/maps.ts";
import { axisName } from "../../../recipe/shape.ts";
import type { Memory, UntiledStep } from "../../../recipe/steps.ts";
import { gathering, invert } from "../../algorithms/axis-algorithm.ts";
import { fastLengths } from "../../algorithms/lengths.ts";
import { attachEnds, packedMemory, scaling, workingFormat } from "../boundary.ts";
import { resultsOf } from "../buffers.ts";
import { convolutionLifts, rescaleOnLoad, rescaleOnStore, rescaling } from "../headroom.ts";
import { partitionIntoPasses } from "../partition.ts";
import { type CandidatePlan, emptyPass, type UntiledPass } from "../untiled-pass.ts";
import type { Setting } from "./setting.ts";
import {
  broadcastSignal,
  type ConvolutionTask,
  type Framing,
  kernelSetup,
  spectralAlgorithms,
  towardSpectrum,
} from "./spectral.ts";

const AGE = "age";

/** `count` ages of the history, from `first` on. */
function ages(history: Memory, first: number, count: number): Memory {
  const [entry, age, ...bins] = history.dims;
  const offset = plus(times("firstEntry", entry.stride), times(age.stride, first));
  return { ...history, dims: [entry, { ...age, size: count }, ...bins], offset };
}

export function streamPlans(setting: Setting, task: ConvolutionTask): CandidatePlan[] {
  const { problem, boundary, budget } = setting;
  const [{ axis }] = task.axes;
  const dim = axisName(axis);
  const block = problem.input.shape[axis] as number;
  const taps = task.kernelShape?.[axis] ?? 1;
  const count = Math.floor((taps + block - 2) / block) + 1;
  const [length] = fastLengths(2 * block, 1, 2);
  const partitions = affine(dim, taps, [{ name: AGE, size: count, weight: block }, ...whole(dim, 2 * block)], -block);
  const framing: Framing = {
    length,
    signal: slice(dim, block, length),
    kernel: [...(task.correlate ? [reversal(dim, taps)] : []), partitions, ...slice(dim, 2 * block, length)],
    result: slice(dim, block, length, -block),
  };
  // The sum over ages takes two passes, which keeps both its loops short and its error small.
  const inner = { name: `${AGE}_1`, size: Math.ceil(Math.sqrt(count)), weight: 1 };
  const outer = { name: `${AGE}_0`, size: Math.ceil(count / inner.size), weight: inner.size };

  const { signal, kernel } = convolutionLifts(problem, length, taps);
  const finishing = [...scaling(1 / length), ...rescaling(-signal.spectrum - kernel.spectrum)];

  const routes = spectralAlgorithms(dim, length, !problem.input.complex, false, budget);
  return partitionIntoPasses([{ routes, innermost: true }], budget).map((cut) => {
    const { setup, spectrum } = kernelSetup(setting, task, towardSpectrum(cut, [framing], "kernel"), kernel);
    const toSpectrum = broadcastSignal(problem, towardSpectrum(cut, [framing], "signal"));
    const there: UntiledPass[] = rescaleOnStore(
      rescaleOnLoad(toSpectrum, signal.samples),
      signal.spectrum - signal.samples,
    );
    const back: UntiledPass[] = invert(towardSpectrum(cut, [framing], "result"));
    const { shape } = resultsOf(there.with(0, { ...there[0], source: boundary.input }))[there.length - 1];
    const [entry, ...bins] = shape;
    const history = packedMemory("state", [entry, { name: AGE, size: count }, ...bins], true, workingFormat(problem));
    const products: UntiledStep[] = [
      { kind: "product", spectrum },
      gathering(affine(AGE, count, [outer, inner])),
      { kind: "sum", over: inner },
    ];
    const drafts: UntiledPass[] = [
      ...there.with(-1, { ...there[there.length - 1], sink: ages(history, 0, 1) }),
      { ...emptyPass(), source: ages(history, 0, count), prologue: products },
      ...back.with(0, { ...back[0], prologue: [{ kind: "sum", over: outer }] }),
    ];
    const ageing = [
      { ...emptyPass(), source: ages(history, 0, count - 1) },
      { ...emptyPass(), sink: ages(history, 1, count - 1) },
    ];
    return {
      algorithms: [`${count} partitions of ${cut.routes[0].name}`],
      estimate: cut.estimate,
      drafts: [...attachEnds(drafts, problem, boundary, budget, finishing), ...(count > 1 ? ageing : [])],
      setup,
    };
  });
}
