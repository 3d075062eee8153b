/** Convolution: to the spectrum, the product and back, turning around inside one tile. */

import type { ConvolvedAxis } from "../../../descriptor/problem.ts";
import { productOf } from "../../../math/number-theory.ts";
import { affine, arrange, reversal, slice, whole } from "../../../recipe/maps.ts";
import { axisName } from "../../../recipe/shape.ts";
import type { UntiledStep } from "../../../recipe/steps.ts";
import { type AxisAlgorithm, invert, turnAround } from "../../algorithms/axis-algorithm.ts";
import { fastLengths, roughPart } from "../../algorithms/lengths.ts";
import { attachEnds, scaling } from "../boundary.ts";
import { convolutionLifts, rescaleOnLoad, rescaling } from "../headroom.ts";
import { type PassPartition, partitionIntoPasses } from "../partition.ts";
import type { CandidatePlan } from "../untiled-pass.ts";
import { inMemoryOrder, type Setting } from "./setting.ts";
import {
  broadcastSignal,
  type ConvolutionTask,
  type Framing,
  kernelSetup,
  spectralAlgorithms,
  towardSpectrum,
} from "./spectral.ts";

/** With the work that it takes, over that of the result alone. */
type CostedFraming = Framing & { overhead: number };

/** The whole axis in one transform, then overlap-save with blocks of a few times the kernel's length. */
function framingsOf(
  { problem, budget }: Setting,
  task: ConvolutionTask,
  { axis, start }: ConvolvedAxis,
  real: boolean,
): CostedFraming[] {
  const dim = axisName(axis);
  const [size, results] = [problem.input.shape[axis], problem.output.shape[axis]] as number[];
  const taps = task.kernelShape?.[axis] ?? 1;
  const circular = task.mode === "circular";
  const [unshift, reshift] = [
    arrange(dim, size, size, problem.input.shift),
    arrange(dim, results, results, problem.output.shift),
  ];
  const kernelIn = (length: number): Framing["kernel"] => [
    ...(task.correlate ? [reversal(dim, taps)] : []),
    ...slice(dim, taps, length),
  ];
  const lengthFrom = (least: number): number =>
    least === 1 ? 1 : fastLengths(least, 1, real && least > 32 ? 2 : 1)[0];

  const blocks = (length: number): CostedFraming => {
    const hop = Math.min(results, length - taps + 1);
    const count = Math.ceil(results / hop);
    const framed = (positions: number) => [
      { name: `${dim}_block`, size: count, weight: hop },
      ...whole(dim, positions),
    ];
    const offset = start - (taps - 1) + (circular ? size : 0);
    return {
      length,
      signal: [...unshift, affine(dim, size, framed(length), offset, circular ? "wrap" : "zero")],
      kernel: kernelIn(length),
      result: [...reshift, affine(dim, results, framed(hop)), ...slice(dim, hop, length, 1 - taps)],
      overhead: (count * length) / results,
    };
  };

  let single: CostedFraming;
  if (!circular) {
    // What wraps around may land on results that are not kept.
    const length = lengthFrom(Math.max(start + results, size + taps - 1 - start, taps, size));
    const result = slice(dim, results, length, -start);
    single = { length, signal: slice(dim, size, length), kernel: kernelIn(length), result, overhead: length / results };
  } else if (roughPart(size, budget) === 1 || problem.hooks.product) {
    const flip = task.correlate ? [affine(dim, size, whole(dim, size, -1), size, "wrap")] : [];
    single = {
      length: size,
      signal: unshift,
      kernel: [...slice(dim, taps, size), ...flip],
      result: reshift,
      overhead: 1,
    };
  } else single = blocks(lengthFrom(size + taps - 1));

  if (problem.hooks.product) return [single];
  const lengths = [2, 4, 8, 32, 128].map((factor) => 2 ** Math.ceil(Math.log2(Math.max(factor * taps, 16))));
  return [single, ...lengths.map((length) => (2 * length <= single.length ? blocks(length) : single))];
}

/** Over the work on the result alone. Padding that only the middle pass adds and drops costs the others nothing. */
function overheadOf({ routes, passes }: PassPartition<AxisAlgorithm>, framings: CostedFraming[]): number {
  const staysInTile = (axis: number): boolean =>
    routes[axis].axisPasses.length === 1 && framings[axis].signal.every(({ inner }) => inner.length === 1);
  const late = (passes.at(-1) ?? []).flatMap(([axis]) => (staysInTile(axis) ? [framings[axis]] : []));
  const [all, inTile] = [framings, late].map((each) => productOf(each.map(({ overhead }) => overhead)));
  const trips = Math.max(1, 2 * passes.length - 1);
  return (all * (1 + (trips - 1) / inTile)) / trips;
}

export function convolutionPlans(setting: Setting, task: ConvolutionTask): CandidatePlan[] {
  const { problem, boundary } = setting;
  const budget = { ...setting.budget, shared: task.axes.length > 1 };
  const hooked = problem.hooks.product !== undefined;
  const axes = inMemoryOrder(setting, task.axes, hooked && !problem.input.complex ? task.axes.at(-1) : undefined);
  const taps = productOf(task.axes.map(({ axis }) => task.kernelShape?.[axis] ?? 1));
  const isReal = (place: number): boolean => place === 0 && !problem.input.complex;
  const options = axes.map((axis, place) => framingsOf(setting, task, axis, isReal(place)));
  const combinations = (options[0] ?? [undefined]).map((_, choice) => options.map((framings) => framings[choice]));
  const distinct = new Map(combinations.map((framings) => [framings.map(({ length }) => length).join(), framings]));

  return [...distinct.values()].flatMap((framings) => {
    const choices = axes.map(({ axis, innermost }, place) => ({
      routes: spectralAlgorithms(axisName(axis), framings[place].length, isReal(place), hooked, budget),
      innermost,
    }));
    const points = productOf(framings.map(({ length }) => length));
    const { signal, kernel } = convolutionLifts(problem, points, taps);
    const finishing = [...scaling(1 / points), ...rescaling(-signal.spectrum - kernel.spectrum)];
    return partitionIntoPasses(choices, budget).map((cut): CandidatePlan => {
      const { setup, spectrum } = kernelSetup(setting, task, towardSpectrum(cut, framings, "kernel"), kernel);
      const binsOf = (name: string) =>
        cut.routes[axes.findIndex(({ axis }) => axisName(axis) === name)]?.bins ?? whole(name, 0);
      const product: UntiledStep = {
        kind: "product",
        spectrum,
        ...(hooked && { at: boundary.inputNames.map(binsOf) }),
      };
      const there = broadcastSignal(problem, towardSpectrum(cut, framings, "signal"));
      const back = invert(towardSpectrum(cut, framings, "result"));
      const turn: UntiledStep[] = [
        ...rescaling(signal.spectrum - signal.samples),
        { kind: "restoreExponent" },
        product,
        { kind: "normalizeExponent" },
      ];
      const works = turnAround(rescaleOnLoad(there, signal.samples), turn, back);
      return {
        algorithms: cut.routes.map(({ name }, place) =>
          framings[place] === options[place][0] ? name : `overlap-save ${name}`,
        ),
        estimate: (2 * cut.estimate - 0.7) * overheadOf(cut, framings),
        drafts: attachEnds(works, problem, boundary, budget, finishing),
        setup,
      };
    });
  });
}
